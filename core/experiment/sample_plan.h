#pragma once

#include <cstdint>
#include <vector>

#include "deme/v1/experiment.pb.h"

namespace deme {

// The points of a `sample` in the unit cube, each worked out when asked for. Coordinates are in the
// order of `sample.factors`. Morris and Sobol samples are never combined with other designs, so
// their point i is condition i.
//
// Points come in `sample.size` groups of `group_size()`, for k factors:
//   latin_hypercube  1 point.
//   morris           A trajectory of k + 1 points. Each differs from the one before in one factor,
//                    by plus or minus levels / (2 (levels - 1)).
//   sobol            k + 2 points: A, B, then for each factor i AB_i, which is A with B's i.
class SamplePlan {
 public:
  // `sample` keeps the schema's bounds and has a factor.
  SamplePlan(const v1::Sample& sample, uint64_t seed);

  int64_t group_size() const;
  int64_t points() const { return groups_ * group_size(); }

  std::vector<double> Point(int64_t point) const;

 private:
  std::vector<double> LatinPoint(int64_t point) const;
  std::vector<double> MorrisPoint(int64_t trajectory, int64_t steps) const;
  std::vector<double> SobolPoint(int64_t group, int64_t member) const;

  v1::Sample::Method method_;
  int64_t groups_;
  int factors_;
  uint32_t levels_;
  uint64_t seed_;
  // The keys of a Latin hypercube's shuffles, or a Sobol sequence's shifts and direction numbers.
  std::vector<std::vector<uint32_t>> columns_;
};

}  // namespace deme
