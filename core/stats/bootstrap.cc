#include "core/stats/bootstrap.h"

#include <algorithm>
#include <cmath>

#include "core/stats/quantiles.h"

namespace deme::stats {

const std::vector<uint32_t>& Resampler::Draw(size_t n) {
  indices_.resize(n);
  for (uint32_t& index : indices_) index = random_.Below(static_cast<uint32_t>(n));
  return indices_;
}

Interval PercentileInterval(std::vector<double> resampled) {
  if (std::ranges::any_of(resampled, [](double value) { return std::isnan(value); })) return {};
  return {Quantile(resampled, 0.025), Quantile(resampled, 0.975)};
}

}  // namespace deme::stats
