#include "core/results/rounding.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"

namespace deme::results {
namespace {

constexpr char kNone[] = "-";

std::string Range(const stats::Interval& interval, std::string (*text)(double)) {
  return std::isnan(interval.low) ? kNone : text(interval.low) + " to " + text(interval.high);
}

}  // namespace

std::string RoundedText(double value) {
  if (std::isnan(value)) return kNone;
  return std::abs(value) >= 1000 ? absl::StrFormat("%.0f", value) : absl::StrFormat("%.4g", value);
}

std::string RoundedText(double value, double range) {
  const double digits = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(range)) + 5;
  if (!std::isfinite(digits) || digits <= 4 || range >= 1e4) return RoundedText(value);
  return absl::StrFormat("%.*g", static_cast<int>(std::min(digits, 15.0)), value);
}

double FactorRange(const v1::Experiment& experiment, const std::string& key) {
  for (const auto* factors : {&experiment.sample().factors(), &experiment.optimize().factors()}) {
    for (const v1::Sample::Factor& factor : *factors) {
      const std::string whole = factor.has_size() ? key.substr(0, key.rfind('.')) : key;
      if (whole == factor.name()) return std::abs(factor.to() - factor.from());
    }
  }
  return 0;
}

std::string IntervalText(const stats::Interval& interval) { return Range(interval, RoundedText); }

std::string PercentText(double share) {
  return std::isnan(share) ? kNone : absl::StrFormat("%.3g%%", 100 * share);
}

std::string PercentIntervalText(const stats::Interval& interval) {
  return Range(interval, PercentText);
}

}  // namespace deme::results
