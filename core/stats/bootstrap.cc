#include "core/stats/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/stats/quantiles.h"

namespace deme::stats {
namespace {

// Compilers turn a loop of fixed length into vector instructions.
constexpr size_t kChunk = 64;

size_t InWholeChunks(size_t n) { return (n + kChunk - 1) / kChunk * kChunk; }

}  // namespace

const std::vector<uint32_t>& Resampler::Draw(size_t n) {
  indices_.resize(n);
  for (uint32_t& index : indices_) index = random_.Below(static_cast<uint32_t>(n));
  return indices_;
}

void Resampler::Count(size_t n, std::vector<uint8_t>& counts) {
  // A byte is enough: the chance that an index comes up 256 times is below 1e-500.
  counts.assign(InWholeChunks(n), 0);
  for (const uint32_t index : Draw(n)) ++counts[index];
}

ResampledMedian::ResampledMedian(std::span<const double> values)
    : indices_(values.size()), in_lower_half_(InWholeChunks(values.size())) {
  std::iota(indices_.begin(), indices_.end(), 0);
  std::ranges::stable_sort(indices_, {}, [values](uint32_t index) { return values[index]; });
  for (const uint32_t index : indices_) sorted_.push_back(values[index]);
  for (size_t place = 0; place < values.size() / 2; ++place) in_lower_half_[indices_[place]] = 0xff;
}

double ResampledMedian::Of(const std::vector<uint8_t>& counts) const {
  // The number of draws that fall before `place` in `sorted_`.
  int64_t before = 0;
  size_t place = sorted_.size() / 2;
  for (size_t chunk = 0; chunk < counts.size(); chunk += kChunk) {
    uint16_t sum = 0;
    for (size_t i = 0; i < kChunk; ++i) sum += counts[chunk + i] & in_lower_half_[chunk + i];
    before += sum;
  }
  return QuantileByRank(std::ssize(sorted_), 0.5, [&](int64_t rank) {
    while (before > rank) before -= counts[indices_[--place]];
    while (before + counts[indices_[place]] <= rank) before += counts[indices_[place++]];
    return sorted_[place];
  });
}

Interval PercentileInterval(std::vector<double> resampled) {
  if (std::ranges::any_of(resampled, [](double value) { return std::isnan(value); })) return {};
  return {Quantile(resampled, 0.025), Quantile(resampled, 0.975)};
}

}  // namespace deme::stats
