#pragma once

#include <nlohmann/json_fwd.hpp>

namespace deme::cli {

// Indented, on standard output, with everything outside printable ASCII escaped.
void PrintJson(const nlohmann::ordered_json& value);

}  // namespace deme::cli
