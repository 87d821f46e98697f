#pragma once

#include <cstdint>
#include <span>

#include "core/models/creatures/evolution/physics.h"

namespace deme::evolution {

// A new body that trains its brain.
struct Learner {
  // Its genome becomes the best that was tried. Unless its number is 0, the trials of training are
  // numbered from there.
  Trial* trial;
  Random random;
  // Of its training.
  int64_t steps = 0;
};

// Gives each learner exactly `settings.trials()` trials, of which the first is of the brain that it
// came with. They train side by side, to fill the SIMD lanes, but none affects another.
absl::Status Train(const v1::Evolution::Learning& settings, Physics& physics,
                   std::span<Learner> learners, Watch& watch);

}  // namespace deme::evolution
