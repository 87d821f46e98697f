#pragma once

// Quantiles interpolate linearly between the sorted values, as R and NumPy do by default. Those of
// no values are `kMissing`.

#include <cstdint>
#include <span>

#include "absl/container/btree_map.h"

namespace deme::stats {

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
