#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/stats/estimate.h"

namespace deme::stats {

// How a sample differs from a baseline.
struct Comparison {
  struct Side {
    // Of the values that take part.
    int64_t n = 0;
    double mean = kMissing;
    double median = kMissing;
    // All that were given, and those of them that are missing.
    int64_t given = 0;
    int64_t missing = 0;
  };

  Side baseline;
  Side other;
  // Of the means, other minus baseline.
  double difference = kMissing;
  Interval interval;
  // Hedges' g, or for chances Cohen's h. Pairing does not change it.
  double effect_size = kMissing;
  double p_value = kMissing;
  // Other over baseline, with a bootstrap interval. Only for a positive baseline, and not for
  // chances.
  double median_ratio = kMissing;
  Interval median_ratio_interval;
};

struct ComparisonMethod {
  // Values with the same index belong together, and one without a partner is left out.
  bool paired = false;
  // Every value is 0 or 1.
  bool chances = false;
};

struct ComparisonInput {
  std::span<const double> baseline;
  std::span<const double> other;
  ComparisonMethod method;
};

// Missing values are left out.
//              values              chances, with Newcombe's intervals
//   paired     the paired t-test   McNemar's exact test
//   unpaired   Welch's t-test      Fisher's exact test
// Inputs of equal sizes share their resamples, which take most of the time.
std::vector<Comparison> CompareEach(std::span<const ComparisonInput> inputs);

// Holm's step-down correction for making all these tests. Missing p-values stay so, and do not
// count as tests.
std::vector<double> HolmAdjusted(std::span<const double> p_values);

}  // namespace deme::stats
