#pragma once

#include <cstddef>
#include <cstdint>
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

 private:
  Random random_{RunSeed{}, 0};
  std::vector<uint32_t> indices_;
};

// The middle 95% of a statistic's values over resamples; missing if any of them is.
Interval PercentileInterval(std::vector<double> resampled);

}  // namespace deme::stats
