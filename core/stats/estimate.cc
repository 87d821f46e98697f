#include "core/stats/estimate.h"

#include <algorithm>
#include <cmath>

#include "core/stats/distributions.h"

namespace deme::stats {
namespace {

Estimate WithStudentInterval(Estimate estimate) {
  if (estimate.n < 2) return estimate;
  const auto n = static_cast<double>(estimate.n);
  estimate.interval = StudentInterval(estimate.mean, estimate.sd / std::sqrt(n), n - 1);
  return estimate;
}

}  // namespace

Interval StudentInterval(double centre, double standard_error, double degrees_of_freedom) {
  const double reach = StudentCriticalValue(degrees_of_freedom) * standard_error;
  return {centre - reach, centre + reach};
}

Interval WilsonInterval(int64_t successes, int64_t n) {
  if (n == 0) return {};
  const double z = NormalCriticalValue();
  const auto hits = static_cast<double>(successes);
  const auto trials = static_cast<double>(n);
  const double centre = hits + z * z / 2;
  const double reach = z * std::sqrt(hits * (trials - hits) / trials + z * z / 4);
  const double scale = trials + z * z;
  // Rounding would leave the ends a hair off 0 and 1.
  return {successes == 0 ? 0 : (centre - reach) / scale,
          successes == n ? 1 : (centre + reach) / scale};
}

void Moments::Add(double value) {
  if (std::isnan(value)) return;
  min_ = n_ == 0 ? value : std::min(min_, value);
  max_ = n_ == 0 ? value : std::max(max_, value);
  ++n_;
  sum_ += value;
  const double deviation = value - running_mean_;
  running_mean_ += deviation / static_cast<double>(n_);
  squared_deviations_ += deviation * (value - running_mean_);
}

Estimate Moments::WithoutInterval() const {
  if (n_ == 0) return {};
  // The clamp makes the mean of equal values that very value.
  return {.n = n_,
          .mean = std::clamp(Ratio(sum_, n_), min_, max_),
          .sd = std::sqrt(Ratio(squared_deviations_, n_ - 1))};
}

Estimate Moments::Mean() const { return WithStudentInterval(WithoutInterval()); }

Estimate Moments::Chance() const {
  Estimate estimate = WithoutInterval();
  estimate.interval = WilsonInterval(static_cast<int64_t>(sum_), n_);
  return estimate;
}

Estimate ExactMoments::Mean() const {
  if (n_ == 0) return {};
  const __uint128_t n = n_;
  return WithStudentInterval(
      {.n = n_,
       .mean = Ratio(sum_, n),
       .sd = std::sqrt(Ratio(n * sum_of_squares_ - sum_ * sum_, n * (n - 1)))});
}

}  // namespace deme::stats
