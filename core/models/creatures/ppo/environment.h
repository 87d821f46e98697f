#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/models/creatures/ppo/rollout.h"
#include "core/models/creatures/ppo/settings.h"
#include "core/models/creatures/ppo/wiring.h"

namespace deme::ppo {

// What one training is of. The scene must outlive it, and the body must pass `gym::CheckBody`.
struct Course {
  Settings settings;
  const gym::Scene* scene;
  gym::Grid body;
  // Decides the first weights, the exploration, the minibatches and the episodes' starts.
  RunSeed seed;
  // Of the physics and of the networks. Both give the same bits.
  gym::Engine engine = gym::Engine::kTuned;
  // What the network learns to add to. Its wait is passed over.
  Routine routine = Routine::Still(body.cells.size());
};

// One of the episodes that a training has under way, taken a decision at a time.
class Environment {
 public:
  struct Result {
    double reward = 0;
    int steps = 0;
    Sequel sequel = Sequel::kGoesOn;
    // What `Settings::stake` has left out of the reward.
    double forgiven = 0;
  };

  // What it knows beside the episode itself.
  struct Notes {
    uint64_t trial = 0;
    // The score at the last gain, and that step.
    double mark = 0;
    int64_t step_of_mark = 0;
    // Its spread is what rewards are normalised by.
    double discounted_return = 0;
  };

  // The course must outlive this.
  Environment(const Course& course, uint64_t trial);

  void Restart(uint64_t trial);
  // Holds the network's outputs for one decision's steps.
  Result Step(const Wiring& wiring, std::span<const float> outputs);

  const gym::Episode& episode() const { return episode_; }
  // The last ones.
  std::span<double> actions() { return actions_; }
  std::span<const double> actions() const { return actions_; }
  // Whether it is cut short at a deep penetration.
  bool has_sunk() const;
  const Notes& notes() const { return notes_; }

  // Carries on from another's `notes()` and `episode().Save()`. False if they do not fit.
  bool Restore(const Notes& notes, std::string_view episode);

 private:
  gym::Start StartOf(uint64_t trial) const;
  double Felt(double reward) const;
  Sequel Judge();

  const Course& course_;
  gym::Episode episode_;
  std::vector<double> actions_;
  Notes notes_;
};

}  // namespace deme::ppo
