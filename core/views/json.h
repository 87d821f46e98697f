#pragma once

#include <limits>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

namespace deme::views {

using Json = nlohmann::json;

// Compact, and safe inside a script element. NaN becomes null, and invalid UTF-8 U+FFFD.
std::string JsonText(const Json& value);

// Pictures need few digits, and fewer digits make smaller answers.
double ToDecimals(double value, int decimals);
// To five digits, of itself or of the `spread` of the numbers that it stands among if that is less.
// Rounding the result to fewer digits gives what rounding `value` would.
double ToSignificant(double value, double spread = std::numeric_limits<double>::infinity());

// The member `key` of an object, if that is a text.
std::optional<std::string> TextIn(const Json& object, const std::string& key);
// A file's bytes, which are given as TEXT or as {"base64": TEXT}.
std::optional<std::string> BytesIn(const Json& object, const std::string& key);

}  // namespace deme::views
