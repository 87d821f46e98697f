#pragma once

// Quantiles interpolate linearly between the sorted values, as R and NumPy do by default. Those of
// no values are `kMissing`.

#include <cstdint>
#include <span>

#include "absl/container/btree_map.h"
#include "core/stats/estimate.h"

namespace deme::stats {

// Of `n` values, of which `at_rank` gives the one that has so many before it.
template <typename AtRank>
double QuantileByRank(int64_t n, double probability, const AtRank& at_rank) {
  if (n == 0) return kMissing;
  const double position = probability * static_cast<double>(n - 1);
  const auto rank = static_cast<int64_t>(position);
  const double fraction = position - static_cast<double>(rank);
  const double below = at_rank(rank);
  return fraction == 0 ? below : below + fraction * (at_rank(rank + 1) - below);
}

// Reorders `values`, none of which is missing.
double Quantile(std::span<double> values, double probability);

// Keeps each distinct value once, so that a million head counts take little memory.
class Histogram {
 public:
  // Passes over `kMissing`.
  void Add(double value);
  double Quantile(double probability) const;

 private:
  double AtRank(int64_t rank) const;

  absl::btree_map<double, int64_t> counts_;
  int64_t n_ = 0;
};

}  // namespace deme::stats
