#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace deme::cli {

// Indented, on standard output, with everything outside printable ASCII escaped.
void PrintJson(const nlohmann::ordered_json& value);

// `text` in quotes, escaped likewise.
std::string JsonString(const std::string& text);

}  // namespace deme::cli
