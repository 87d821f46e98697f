#include "core/experiment/sample_plan.h"

#include <algorithm>
#include <boost/random/sobol.hpp>
#include <numeric>

#include "core/math/random.h"

namespace deme {
namespace {

// No run has this replicate number, so samples share no random numbers with runs.
constexpr uint64_t kSampleReplicate = ~uint64_t{0};
enum Purpose : uint64_t { kShuffle, kJitter, kTrajectory, kShift };

constexpr int kShuffleRounds = 48;
// Enough for the largest `sample.size`.
constexpr int kSobolBits = 20;

Random Stream(uint64_t seed, Purpose purpose, int64_t index) {
  return {{seed, kSampleReplicate}, purpose, 0, static_cast<uint64_t>(index)};
}

// A round's pivot and its key, for each round.
std::vector<uint32_t> ShuffleKeys(uint32_t size, Random random) {
  std::vector<uint32_t> keys;
  for (int round = 0; round < kShuffleRounds; ++round) {
    keys.push_back(random.Below(size));
    keys.push_back(random.Bits());
  }
  return keys;
}

// Where the swap-or-not shuffle (Hoang, Morris and Rogaway, 2012) puts one item. It needs no table.
uint32_t Shuffled(uint32_t item, uint32_t size, const std::vector<uint32_t>& keys) {
  for (size_t i = 0; i < keys.size(); i += 2) {
    const uint32_t partner = keys[i] >= item ? keys[i] - item : keys[i] + size - item;
    uint64_t coin = (uint64_t{keys[i + 1]} << 32 | std::max(item, partner)) * 0x9e3779b97f4a7c15;
    coin = (coin ^ coin >> 32) * 0xbf58476d1ce4e5b9;
    if (coin >> 63 != 0) item = partner;
  }
  return item;
}

// For each dimension its direction numbers, and last a random digital shift.
std::vector<std::vector<uint32_t>> SobolColumns(int dimensions, Random random) {
  std::vector<std::vector<uint32_t>> columns(dimensions);
  boost::random::sobol_engine<uint32_t, 32> sequence(dimensions);
  for (int bit = 0; bit < kSobolBits; ++bit) {
    // The engine skips point 0 and goes by Gray code, which has only `bit` set at 2^(bit+1) - 1.
    sequence.seed((uint32_t{2} << bit) - 2);
    for (std::vector<uint32_t>& column : columns) column.push_back(sequence());
  }
  for (std::vector<uint32_t>& column : columns) column.push_back(random.Bits());
  return columns;
}

}  // namespace

SamplePlan::SamplePlan(const v1::Sample& sample, uint64_t seed)
    : method_(sample.method()),
      groups_(sample.size()),
      factors_(sample.factors_size()),
      levels_(sample.levels()),
      seed_(seed) {
  if (method_ == v1::Sample::SOBOL) columns_ = SobolColumns(2 * factors_, Stream(seed, kShift, 0));
  for (int factor = 0; method_ == v1::Sample::LATIN_HYPERCUBE && factor < factors_; ++factor) {
    columns_.push_back(ShuffleKeys(sample.size(), Stream(seed, kShuffle, factor)));
  }
}

int64_t SamplePlan::group_size() const {
  if (method_ == v1::Sample::LATIN_HYPERCUBE) return 1;
  return factors_ + (method_ == v1::Sample::MORRIS ? 1 : 2);
}

std::vector<double> SamplePlan::Point(int64_t point) const {
  if (method_ == v1::Sample::LATIN_HYPERCUBE) return LatinPoint(point);
  const int64_t group = point / group_size();
  const int64_t member = point % group_size();
  return method_ == v1::Sample::MORRIS ? MorrisPoint(group, member) : SobolPoint(group, member);
}

std::vector<double> SamplePlan::LatinPoint(int64_t point) const {
  Random jitter = Stream(seed_, kJitter, point);
  const auto size = static_cast<uint32_t>(groups_);
  std::vector<double> coordinates;
  for (const std::vector<uint32_t>& keys : columns_) {
    coordinates.push_back((Shuffled(static_cast<uint32_t>(point), size, keys) + jitter.Uniform()) /
                          size);
  }
  return coordinates;
}

std::vector<double> SamplePlan::MorrisPoint(int64_t trajectory, int64_t steps) const {
  Random random = Stream(seed_, kTrajectory, trajectory);
  // The step at which each factor moves.
  std::vector<int> turns(factors_);
  std::iota(turns.begin(), turns.end(), 0);
  for (int i = factors_ - 1; i > 0; --i) std::swap(turns[i], turns[random.Below(i + 1)]);
  std::vector<double> coordinates;
  for (const int turn : turns) {
    const uint32_t start = random.Below(levels_);
    const uint32_t level = turn < steps ? (start + levels_ / 2) % levels_ : start;
    coordinates.push_back(level / (levels_ - 1.0));
  }
  return coordinates;
}

std::vector<double> SamplePlan::SobolPoint(int64_t group, int64_t member) const {
  std::vector<double> coordinates;
  for (int factor = 0; factor < factors_; ++factor) {
    const bool from_b = member == 1 || member == factor + 2;
    const std::vector<uint32_t>& column = columns_[from_b ? factors_ + factor : factor];
    uint32_t bits = column.back();
    for (int bit = 0; bit < kSobolBits; ++bit) {
      if ((group >> bit & 1) != 0) bits ^= column[bit];
    }
    coordinates.push_back(bits * 0x1p-32);
  }
  return coordinates;
}

}  // namespace deme
