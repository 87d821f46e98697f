#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/random.h"
#include "core/models/creatures/gym/referee.h"
#include "core/models/creatures/gym/scene.h"
#include "core/models/creatures/gym/simulator.h"

namespace deme::gym {

// All that sets apart episodes of one body in one scene, other than their actions.
struct Start {
  // The task's draws and the nudge follow from these two alone.
  RunSeed seed;
  uint64_t trial = 0;
  // Unless empty, these stand in for the task's draws. They must pass `CheckDraws`.
  std::vector<int> draws;
  // Each of the robot's points starts up to this far from its place, on each axis.
  double nudge = 0;
  // If not, the episode goes on until the task's own rule ends it, and the caller counts the steps.
  bool has_step_limit = true;
};

// A contact deeper than this comes from a corner that sank in unnoticed, and throws the robot.
inline constexpr double kDeepPenetration = 0.25 * kVoxel;

// An episode so far.
struct Outcome {
  // The sum of the rewards.
  double score = 0;
  int steps = 0;
  Ending ending;
  // Of any contact that the robot or the load had a part in.
  double deepest_penetration = 0;
  // The part of the score that was earned from the first deep penetration on.
  double score_after_deep_penetration = 0;

  bool over() const { return !ending.name.empty(); }
  // Gymnasium's `terminated`: the episode is over, and not just out of steps.
  bool ended() const { return over() && ending != Ending::kStepLimit; }
  // Whether over a tenth of the score came after a deep penetration.
  bool owes_score_to_penetration() const {
    return score_after_deep_penetration > 0.1 * std::abs(score);
  }

  bool operator==(const Outcome&) const = default;
};

// Runs one episode after another. Keep it for many, since it reuses its memory. For one thread at a
// time.
class Episode {
 public:
  explicit Episode(Engine engine = Engine::kTuned) : simulator_(engine) {}
  Episode(const Episode&) = delete;
  Episode& operator=(const Episode&) = delete;

  // Comes before all else. The body must pass `CheckBody`, and the scene must outlive the episode.
  void Reset(const Scene& scene, const Grid& body, const Start& start = {});

  // Takes `muscles()` actions in the order of the body's cells, clamps them to 0.6 to 1.6, and
  // gives the reward. Once the episode is over, it does nothing and gives 0.
  double Step(std::span<const double> actions);

  const Outcome& outcome() const { return outcome_; }
  int muscles() const { return mesh().muscles; }
  const std::vector<int>& draws() const { return draws_; }

  std::optional<double> goal_x() const { return referee_.goal_x(); }
  // Those of the task, over the steps so far.
  std::vector<double> measures() const { return referee_.Measures(); }
  // Empty unless a formula has no number, which makes the episode invalid if it stops here. It
  // reads "rules.reward: column 14: division by zero at step 37".
  std::string fault() const { return referee_.Fault(); }

  // The task's observation, which is worked out only when asked for.
  int observation_size() const { return referee_.observation_size(); }
  void Observe(std::span<double> observation) const;

  // How far the robot has come by its own reckoning, which adds up its velocity after each step.
  Vector travel() const { return travel_; }

  // Every object's points and cells, and where the points are now.
  const Mesh& mesh() const { return simulator_.mesh(); }
  const State& state() const { return simulator_.state(); }

  // The episode so far, which another process or machine can carry on with the same bits.
  std::string Save() const;
  // In place of `Reset`, with what that was given. False if `saved` is not of such an episode,
  // which is then at its start.
  bool Restore(const Scene& scene, const Grid& body, const Start& start, std::string_view saved);

 private:
  std::string SavedHeading() const;

  const Scene* scene_ = nullptr;
  bool has_step_limit_ = true;
  std::vector<int> draws_;
  Simulator simulator_;
  Referee referee_;
  Outcome outcome_;
  Vector travel_;
};

}  // namespace deme::gym
