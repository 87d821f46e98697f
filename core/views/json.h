#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace deme::views {

using Json = nlohmann::json;

// Compact, and safe inside a script element. NaN becomes null, and invalid UTF-8 U+FFFD.
std::string JsonText(const Json& value);

// Pictures need few digits, and fewer digits make smaller answers.
double ToDecimals(double value, int decimals);
double ToSignificant(double value);

}  // namespace deme::views
