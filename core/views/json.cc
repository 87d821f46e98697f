#include "core/views/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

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

double ToSignificant(double value) {
  constexpr int kMaxDecimals = 15;
  // A search's best value can be far smaller than that.
  if (std::abs(value) < 1e-10) return value;
  int decimals = 0;
  for (double size = std::abs(value); size < 1e4 && decimals < kMaxDecimals; size *= 10) ++decimals;
  const double rounded = ToDecimals(value, decimals);

  // Only digits that end in 5, 50, 500 and so on would leave a later rounding in doubt.
  double digits = std::abs(rounded);
  for (int i = 0; i < decimals; ++i) digits *= 10;
  digits = std::round(digits);
  while (digits > 0 && std::fmod(digits, 10) == 0) digits /= 10;
  return std::fmod(digits, 10) == 5 ? value : rounded;
}

}  // namespace deme::views
