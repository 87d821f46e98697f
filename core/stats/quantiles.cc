#include "core/stats/quantiles.h"

#include <algorithm>
#include <cmath>

#include "core/stats/estimate.h"

namespace deme::stats {

double Quantile(std::span<double> values, double probability) {
  return QuantileByRank(std::ssize(values), probability, [values](int64_t rank) {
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
  return QuantileByRank(n_, probability, [this](int64_t rank) { return AtRank(rank); });
}

double Histogram::AtRank(int64_t rank) const {
  for (const auto& [value, count] : counts_) {
    rank -= count;
    if (rank < 0) return value;
  }
  return kMissing;
}

}  // namespace deme::stats
