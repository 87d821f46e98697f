#pragma once

#include <span>
#include <vector>

namespace deme::ppo {

// What followed a decision.
enum class Sequel {
  kGoesOn,
  // The episode was out of time, or was given up. It would have gone on earning.
  kTruncated,
  kTerminated,
};

struct Decision {
  double log_probability = 0;
  float value = 0;
  // Normalised, as are the values.
  float reward = 0;
  Sequel sequel = Sequel::kGoesOn;
  // The value of the state that it led to, in the same episode.
  float next_value = 0;
  // These two are worked out once the rollout is whole.
  double advantage = 0;
  double value_target = 0;
};

// The experience that one update learns from. Each list goes through all the episodes at the first
// step, then at the second, and so on.
struct Rollout {
  std::vector<Decision> decisions;
  // For each decision, a row of the network's inputs, and one of its outputs with their noise.
  std::vector<float> inputs;
  std::vector<float> actions;
};

}  // namespace deme::ppo
