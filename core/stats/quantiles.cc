#include "core/stats/quantiles.h"

#include <algorithm>
#include <cmath>

#include "core/stats/estimate.h"

namespace deme::stats {
namespace {

template <typename AtRank>
double Interpolate(int64_t n, double probability, const AtRank& at_rank) {
  if (n == 0) return kMissing;
  const double position = probability * static_cast<double>(n - 1);
  const auto rank = static_cast<int64_t>(position);
  const double fraction = position - static_cast<double>(rank);
  const double below = at_rank(rank);
  return fraction == 0 ? below : below + fraction * (at_rank(rank + 1) - below);
}

}  // namespace

double Quantile(std::span<double> values, double probability) {
  return Interpolate(std::ssize(values), probability, [values](int64_t rank) {
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values[rank];
  });
}

void Histogram::Add(double value) {
  if (std::isnan(value)) return;
  ++counts_[value];
  ++n_;
}

double Histogram::Quantile(double probability) const {
  return Interpolate(n_, probability, [this](int64_t rank) { return AtRank(rank); });
}

double Histogram::AtRank(int64_t rank) const {
  for (const auto& [value, count] : counts_) {
    rank -= count;
    if (rank < 0) return value;
  }
  return kMissing;
}

}  // namespace deme::stats
