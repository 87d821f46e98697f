#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/models/creatures/codesign/turn.h"
#include "core/models/creatures/training/trainer.h"

namespace deme::codesign {

// A robot at rest trembles on the ground. After a wait of this many steps or more, it is as it
// would be after any longer one.
inline constexpr int kSettlingSteps = 16;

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

  // The rest are cut short once they stop gaining while under the bar.

  // What that would give, without the steps in which the robot lies at rest at the end.
  double Audition(const Design& design, double bar = -HUGE_VAL);
  // Nearly that, without most of the wait.
  double Sketch(const Design& design, double bar);
  // An episode from a new start, or from the task's own.
  Trunk Plant(const Design& design, bool is_nudged, double bar);
  // The trunk's episode with this design, which has its body and wait.
  Trunk Branch(const Trunk& trunk, const Design& design, double bar);

  bool is_cancelled() const { return is_cancelled_; }
  // Whether the turn can afford so many more steps, beside the trial that ends it.
  bool Has(double steps) const {
    return !is_cancelled_ && spent_ + cost_ * (steps + episode_steps()) <= allowance_.total();
  }
  bool is_half_over() const { return is_cancelled_ || 2 * spent_ > allowance_.total(); }
  int episode_steps() const { return scene_.task().steps; }
  bool has_network() const { return !policy_.is_blank(); }

 private:
  gym::Start NewStart();
  void Begin(const gym::Grid& body, const gym::Start& start);
  void Step(std::span<const double> actions);
  // Rests until that step, and gives the step that it got to.
  int RestUntil(int step);
  // Begins an episode, and gives the routine with a wait that is already over.
  ppo::Routine BeginAfterShortWait(const Design& design);
  double PlayOut(const ppo::Routine& routine, int steps, double bar);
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
  Allowance allowance_;
  double spent_ = 0;
  // Of a step with the latest body.
  double cost_ = 1;
  bool is_cancelled_ = false;
};

// The tally of up to `most` plays, or of half as many if the turn runs out. It stops once that is
// under the bar.
Tally Appraise(const Stage& stage, double bar, int most, const std::function<double()>& play);

}  // namespace deme::codesign
