#include "core/views/json.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"

namespace deme::views {

std::string JsonText(const Json& value) {
  return absl::StrReplaceAll(value.dump(-1, ' ', false, Json::error_handler_t::replace),
                             {{"<", "\\u003c"}});
}

double ToDecimals(double value, int decimals) {
  double scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  return std::round(value * scale) / scale;
}

double ToSignificant(double value, double spread) {
  constexpr int kMaxDecimals = 15;
  // A search's best value can be far smaller than that.
  if (std::abs(value) < 1e-10) return value;
  int decimals = 0;
  for (double size = std::min(std::abs(value), spread); size < 1e4 && decimals < kMaxDecimals;
       size *= 10)
    ++decimals;
  // A double has no more digits to give.
  if (std::abs(value) * std::pow(10, decimals) > 1e15) return value;
  const double rounded = ToDecimals(value, decimals);

  // Only digits that end in 5, 50, 500 and so on would leave a later rounding in doubt.
  double digits = std::abs(rounded);
  for (int i = 0; i < decimals; ++i) digits *= 10;
  digits = std::round(digits);
  while (digits > 0 && std::fmod(digits, 10) == 0) digits /= 10;
  return std::fmod(digits, 10) == 5 ? value : rounded;
}

std::optional<std::string> TextIn(const Json& object, const std::string& key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_string()) return std::nullopt;
  return found->get<std::string>();
}

std::optional<std::string> BytesIn(const Json& object, const std::string& key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_object()) return TextIn(object, key);
  const std::optional<std::string> encoded = TextIn(*found, "base64");
  std::string bytes;
  if (encoded && absl::Base64Unescape(*encoded, &bytes)) return bytes;
  return std::nullopt;
}

}  // namespace deme::views
