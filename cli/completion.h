#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace deme::cli {

// A script that teaches `shell` (bash, zsh or fish) the commands and their options.
absl::StatusOr<std::string> CompletionScript(const std::string& shell,
                                             const std::vector<Command>& commands);

}  // namespace deme::cli
