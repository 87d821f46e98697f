#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace deme::cli {

// Fills the targets of the command's options from its arguments and the environment.
absl::Status ParseArguments(const Command& command, const std::vector<std::string>& arguments);

}  // namespace deme::cli
