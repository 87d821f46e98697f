#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace deme::cli {

inline bool IsPositional(const Option& option) { return !option.name.starts_with('-'); }
inline bool IsSwitch(const Option& option) { return std::holds_alternative<bool*>(option.target); }
bool IsRepeatable(const Option& option);

// Such as "--out DIR".
std::string Spelling(const Option& option);
// "; did you mean ...?" if one of `known` is close to `given`, and otherwise nothing.
std::string Suggestion(const std::string& given, const std::vector<std::string>& known);

std::string ProgramHelp(const std::vector<CommandGroup>& groups);
std::string CommandHelp(const Command& command);
// deme(1), in troff.
std::string ManPage(const std::vector<Command>& commands);

}  // namespace deme::cli
