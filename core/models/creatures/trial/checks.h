#pragma once

// Whether a creature's score can be trusted.

#include <string>
#include <vector>

#include "core/models/creatures/trial/physics.h"

namespace deme::evolution {

// What a score is owed to, other than the creature's merit.
struct Doubts {
  bool integrator = false;
  bool penetration = false;
  bool start = false;
  // Some of its fresh trials were invalid.
  bool validity = false;

  bool any() const { return integrator || penetration || start || validity; }
  std::vector<std::string> Sentences() const;
};

// Whether the trial at a quarter of the time step is invalid (NaN), or loses more than a fifth of
// the score; and whether the trials from nudged starts lose that much.
bool OwesScoreToIntegrator(float fitness, float fine_fitness);
bool OwesScoreToStart(float fitness, float nudged_fitness);

// NaN after an invalid trial.
float FitnessOrNan(const TrialResult& result);

// Neither trial has noise, which would hide what a finer step or a nudge does.
struct Checks {
  TrialResult plain;
  // At a quarter of the time step or, in a task, the median one of five from nudged starts.
  TrialResult second;
  // Of how far those got. Unlike the median, it shows a fall that ends only some of them.
  double mean_reached = 0;

  Doubts doubts() const;
  // Whether a task's nudged starts move the score by over 1%, so that no one trial stands for it.
  bool is_chaotic() const;
};

absl::StatusOr<std::vector<Checks>> Check(Physics& physics, std::vector<Trial> trials,
                                          Watch& watch);

}  // namespace deme::evolution
