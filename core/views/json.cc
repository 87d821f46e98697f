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
  int decimals = 0;
  for (double size = std::abs(value); size < 1e4 && decimals < kMaxDecimals; size *= 10) ++decimals;
  return ToDecimals(value, decimals);
}

}  // namespace deme::views
