#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/models/creatures/codesign/turn.h"
#include "core/models/creatures/training/trainer.h"

namespace deme::codesign {

// An episode from which another routine can branch off, without playing the steps that they share.
struct Trunk {
  struct Moment {
    std::string episode;
    std::vector<double> actions;
  };

  gym::Start start;
  ppo::Routine routine;
  Curve curve;
  // The lowest that there is, unless it was played to its end without sinking in.
  double score = -ppo::kLargestSignal;
  // Evenly spaced, from the end of the wait.
  std::vector<Moment> moments;
};

// Plays designs with one creature's network, and charges the steps to that creature's turn. Once
// the watch has said to stop, all results are void.
class Stage {
 public:
  Stage(evolution::Learner& learner, evolution::Physics& physics, Watch& watch);

  // From a new start, and without most of its wait, at whose end the curve begins. It is cut short
  // once it stops gaining, or falls far behind the rival.
  Curve Rehearse(const Design& design, Aim aim, const Curve* rival = nullptr);
  // A whole episode from a new start, scored as the run scores them but for a collapse.
  double Perform(const Design& design);

  // A whole episode, from a new start or from the task's own.
  Trunk Plant(const Design& design, bool is_nudged);
  // The trunk's episode with this design, which has its body and wait. It is cut short once it
  // stops gaining while under the trunk's score.
  Trunk Branch(const Trunk& trunk, const Design& design);

  bool is_cancelled() const { return is_cancelled_; }
  // Whether the turn can afford so many more steps.
  bool Has(int64_t steps) const {
    return !is_cancelled_ && static_cast<int64_t>(learner_.steps) + steps <= turn_steps();
  }
  int64_t turn_steps() const { return TurnSteps(scene_.task()); }
  int episode_steps() const { return scene_.task().steps; }
  bool has_network() const { return !policy_.is_blank(); }

 private:
  gym::Start NewStart();
  // Plays on the episode under way, until it ends or sinks in, or `goes_on` says no after a step.
  void Play(const ppo::Routine& routine, std::vector<double> actions, Curve& curve,
            const std::function<bool(std::span<const double> actions)>& goes_on);
  void Grow(Trunk& trunk, double bar);
  size_t steps_between_moments() const;

  evolution::Learner& learner_;
  evolution::Physics& physics_;
  Watch& watch_;
  const gym::Scene& scene_;
  ppo::Layout layout_;
  ppo::Policy policy_;
  gym::Episode episode_;
  bool is_cancelled_ = false;
};

// The tally of up to `most` plays. It stops once that is under the bar, or if chance has no part.
Tally Appraise(double bar, int most, const std::function<double()>& play);

}  // namespace deme::codesign
