#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/random.h"
#include "core/stats/estimate.h"

namespace deme::stats {

inline constexpr int kResamples = 2000;

// Draws resamples from a fixed stream, so that equal data give equal intervals.
class Resampler {
 public:
  // `n` indices below `n`, with replacement. They last until the next call.
  const std::vector<uint32_t>& Draw(size_t n);
  // The same draw as how often each index came up, with zeros after them up to a whole chunk.
  void Count(size_t n, std::vector<uint8_t>& counts);

 private:
  Random random_{RunSeed{}, 0};
  std::vector<uint32_t> indices_;
};

// Finds the medians of a sample's resamples without sorting them. Each lies near the sample's own.
class ResampledMedian {
 public:
  explicit ResampledMedian(std::span<const double> values);

  // `counts` are from `Resampler::Count`.
  double Of(const std::vector<uint8_t>& counts) const;

 private:
  // Ascending, and each one's index in the sample.
  std::vector<double> sorted_;
  std::vector<uint32_t> indices_;
  // By index: all bits set for the lower half of `sorted_`.
  std::vector<uint8_t> in_lower_half_;
};

// The middle 95% of a statistic's values over resamples; missing if any of them is.
Interval PercentileInterval(std::vector<double> resampled);

}  // namespace deme::stats
