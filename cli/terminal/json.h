#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace deme::cli {

// With everything outside printable ASCII escaped.
std::string IndentedJson(const nlohmann::ordered_json& value);
// The same, on standard output.
void PrintJson(const nlohmann::ordered_json& value);

// `text` in quotes, escaped likewise.
std::string JsonString(const std::string& text);

}  // namespace deme::cli
