#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace deme::views {

using Json = nlohmann::json;

// Compact, and safe inside a script element. NaN becomes null, and invalid UTF-8 U+FFFD.
std::string JsonText(const Json& value);

// Pictures need few digits, and fewer digits make smaller answers.
double ToDecimals(double value, int decimals);
// To five digits, for numbers that people may also read. Rounding the result to fewer digits gives
// what rounding `value` would.
double ToSignificant(double value);

}  // namespace deme::views
