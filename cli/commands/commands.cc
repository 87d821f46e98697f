#include "cli/commands/commands.h"

namespace deme::cli {

std::vector<Command> AllCommands() {
  std::vector<Command> commands;
  // On one machine.

  // On result folders.

  // Servers.
  commands.push_back(CredentialsCommand());

  // Clients of a coordinator.
  return commands;
}

}  // namespace deme::cli
