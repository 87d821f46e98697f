#pragma once

// Errors start with the dotted key at fault.

#include "core/base/status.h"
#include "core/math/random.h"
#include "core/math/watch.h"
#include "episode.pb.h"

namespace deme::episode {

struct Score {
  // The sum of the rewards.
  double total = 0;
  int steps = 0;
  // Whether the task's own rule ended the episode.
  bool ended = false;
};

absl::Status Validate(const v1::Episode& settings);

// Validates too. Gives CANCELLED once `watch.Pulse()` is false.
absl::StatusOr<Score> Play(const v1::Episode& settings, RunSeed seed, Watch& watch);

}  // namespace deme::episode
