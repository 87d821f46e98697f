#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/base/status.h"

namespace deme::cli {

struct Option {
  using Target = std::variant<bool*, std::string*, int64_t*, double*, std::optional<int64_t>*,
                              std::vector<std::string>*, std::vector<int64_t>*>;

  // "--flag", or a positional argument's name in capitals.
  std::string name;
  // What stands for a flag's value in help, such as "DIR". Completion offers paths for FILE and
  // DIR.
  std::string value_name;
  std::string help;
  // What it holds beforehand is the default.
  Target target;
  bool required = false;
  // An environment variable that stands in for the flag.
  std::string variable;
};

// Flags that have an effect only in some uses of a command. In others they are refused, unless a
// variable has stood in for them.
struct Proviso {
  std::vector<std::string> flags;
  // Asked once all the options have their values.
  std::function<bool()> holds;
  // Follows "has no effect".
  std::string otherwise;
};

// One subcommand as plain data, from which parsing, help, completion and the man page all follow.
struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  std::vector<Proviso> provisos;
  // Owns the options' targets. Its status decides the exit status:
  //   2  INVALID_ARGUMENT, NOT_FOUND, ALREADY_EXISTS, FAILED_PRECONDITION, OUT_OF_RANGE
  //   3  UNAVAILABLE, DEADLINE_EXCEEDED, UNAUTHENTICATED, PERMISSION_DENIED
  //   1  any other error; ABORTED is for a job that did not end well
  std::function<absl::Status()> run;
};

// The commands for one job, as help lists them.
struct CommandGroup {
  std::string heading;
  std::vector<Command> commands;
};

}  // namespace deme::cli
