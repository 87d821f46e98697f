#include "core/results/rounding.h"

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

std::string IntervalText(const stats::Interval& interval) { return Range(interval, RoundedText); }

std::string PercentText(double share) {
  return std::isnan(share) ? kNone : absl::StrFormat("%.3g%%", 100 * share);
}

std::string PercentIntervalText(const stats::Interval& interval) {
  return Range(interval, PercentText);
}

}  // namespace deme::results
