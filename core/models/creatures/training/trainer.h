#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/models/creatures/ppo/moments.h"
#include "core/models/creatures/trial/physics.h"
#include "core/population/headway.h"

namespace deme::evolution {

// A creature that trains its brain.
struct Learner {
  // Its genome becomes the trained one. Unless its number is 0, the trials of training are numbered
  // from there.
  Trial trial;
  Random random;
  // Unless this is null, the training goes on from there and may pause, as its type says.
  population::Headway* headway = nullptr;
  // What its training has cost.
  uint32_t trials = 0;
  uint64_t steps = 0;
  // How its training went, in the trainer's own terms.
  std::vector<float> figures;
  // Of episodes that did not choose it. Its fitness is what these and its trials make sure of.
  ppo::Moments scores;

  // For a training that has random streams of its own.
  RunSeed DrawSeed() {
    const uint64_t high_bits = random.Bits();
    return {high_bits << 32 | random.Bits()};
  }
};

// A way to improve brains for given bodies. It knows nothing of the search that asks for it.
class Trainer {
 public:
  virtual ~Trainer() = default;

  // They may train side by side, but none affects another. CANCELLED once the watch says so.
  virtual absl::Status Train(std::span<Learner> learners, Physics& physics, Watch& watch) const = 0;
};

// Gives each learner exactly `trials`, of which the first is of the brain that it came with, and
// leaves it the best brain that it tried.
std::unique_ptr<Trainer> MakeCmaEsTrainer(uint32_t trials, double step_size);

}  // namespace deme::evolution
