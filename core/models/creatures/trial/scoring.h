#pragma once

// A creature's score over several trials.

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/models/creatures/trial/physics.h"

namespace deme::evolution {

// Where trials do not vary, each has the number 0. Otherwise all creatures of a generation meet the
// same trials, so that selection compares like with like, and nobody was selected in the fresh
// ones.
inline uint64_t TrialNumber(uint32_t generation, uint32_t trial) {
  return uint64_t{generation} << 32 | (trial + 1);
}
inline constexpr uint64_t kFirstFinalTrial = uint64_t{1} << 62;
inline constexpr uint64_t kFirstFreshTrial = uint64_t{1} << 63;

struct Score {
  // The first invalid trial's result, or else the first one's with the means of all. Its `reached`
  // is always the mean of all, and its `steps` are their sum.
  TrialResult result;
  // Of what the trials reached; NaN for a single one.
  double sd = 0;
  uint32_t trials = 0;
  uint32_t invalid_trials = 0;
  // The best score of a clean episode, or NaN, and the number of its trial.
  double best_episode = NAN;
  uint64_t best_trial = 0;
};

// Gives each creature `count` trials, numbered from that of its own.
absl::StatusOr<std::vector<Score>> TryRepeatedly(Physics& physics, std::vector<Trial> trials,
                                                 uint32_t count, Watch& watch);

}  // namespace deme::evolution
