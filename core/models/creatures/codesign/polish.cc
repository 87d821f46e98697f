// The errands of climb.h that go by the score of whole episodes.

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/models/creatures/codesign/climb.h"

namespace deme::codesign {
namespace {

constexpr int kEpisodesOfProof = 8;

void AuditionToTheEnd(Climber& climber) {
  while (climber.stage.Has(0)) climber.slip.score.Add(climber.stage.Audition(climber.design));
}

// Brings what is known of the design's score up to so many episodes, or a few if they agree. One
// that proves worse than it seemed has the rest of the turn, since the search would otherwise hear
// only of its successor, and keep it at its lucky score.
void Confirm(double episodes, Climber& climber) {
  Slip& slip = climber.slip;
  if (slip.hope(Aim::kPeak).count > 0)
    slip.AddToHopes(climber.stage.Rehearse(climber.design, Aim::kPeak));
  const Tally before = slip.score;
  if (IsSteady(before)) episodes = std::min(episodes, before.count + 3);
  // A whole one shows up what auditions miss.
  slip.score.Add(climber.stage.Perform(climber.design));
  while (slip.score.count < episodes && climber.stage.Has(0)) {
    slip.score.Add(climber.stage.Audition(climber.design));
  }
  const double assured = before.Assured();
  if (before.count > 0 && slip.score.mean < assured - 0.02 * std::abs(assured))
    AuditionToTheEnd(climber);
}

// Takes the rival in the design's place if it is surely better.
bool Challenge(const Design& rival, Climber& climber) {
  const double bar = JustAbove(climber.slip.score.mean);
  Stage& stage = climber.stage;
  const Tally score =
      Appraise(stage, bar, kEpisodesOfProof, [&] { return stage.Audition(rival, bar); });
  if (score.Assured() <= bar) return false;
  climber.design = rival;
  climber.slip.score = score;
  climber.slip.hopes = {};
  return true;
}

Design WithOtherWait(Design design, int episode_steps, Random& random) {
  const double scale = 1U << random.Below(5);
  const auto shift = static_cast<int>(std::round(scale * random.Normal()));
  int& wait = design.routine.wait;
  wait = random.Chance(0.1) ? 0 : std::clamp(wait + shift, 0, episode_steps - 1);
  return design;
}

// When an episode first comes within that share of its peak.
int StepWithin(double share, const Curve& curve) {
  const double peak = curve.best(Aim::kPeak);
  int step = 0;
  while (curve.ScoreAt(step) < peak - share * std::abs(peak)) ++step;
  return step;
}

}  // namespace

void Climber::Polish() {
  Confirm(2 * kEpisodesOfProof, *this);
  // With a network, chance hides so small a change unless its episodes are much alike.
  if (stage.has_network() && std::sqrt(slip.score.variance) > 0.05 * std::abs(slip.score.mean)) {
    AuditionToTheEnd(*this);
  }
  constexpr double kChanceOfBody = 0.4;
  // A long wait is dear, so a change must first do well without it.
  Tally sketches;
  while (stage.Has(0)) {
    const int wait = design.routine.wait;
    const int stall = EndsAtRest(design.routine) ? design.routine.acts.back().begin
                                                 : stage.episode_steps() - wait;
    const Design rival = wait > 0 && random.Chance(0.15)
                             ? WithOtherWait(design, stage.episode_steps(), random)
                             : Varied(design, evolves_body ? kChanceOfBody : 0, stall, random);
    if (4 * rival.routine.wait > stage.episode_steps()) {
      while (sketches.count < 2) sketches.Add(stage.Sketch(design, -HUGE_VAL));
      if (stage.Sketch(rival, sketches.mean) <= JustAbove(sketches.mean)) continue;
    }
    if (Challenge(rival, *this)) sketches = {};
  }
}

void Climber::Extend() {
  Confirm(kEpisodesOfProof, *this);
  if (!stage.Has(0)) return;
  // One that waits is sometimes played without that, to go on from where its time ran out. Its new
  // wait then ends the episode at the new peak.
  const bool is_retimed = design.routine.wait > kSettlingSteps && random.Chance(0.3);
  Design prompt = design;
  if (is_retimed) prompt.routine.wait = kSettlingSteps;
  const auto promise = [&](const Trunk& of) {
    return is_retimed ? of.curve.best(Aim::kPeak) : of.score;
  };
  Trunk trunk = stage.Plant(prompt, /*is_nudged=*/true, is_retimed ? HUGE_VAL : -HUGE_VAL);
  while (stage.Has(0)) {
    const double bar = std::max(promise(trunk), slip.score.mean);
    Design changed = WithOtherEnd(prompt, StepWithin(0.01, trunk.curve), random);
    Trunk branch = stage.Branch(trunk, changed, is_retimed ? HUGE_VAL : bar);
    if (promise(branch) <= bar + 0.01 * std::abs(bar)) continue;
    Design rival = changed;
    if (is_retimed) rival.routine.wait = stage.episode_steps() - 1 - StepWithin(0, branch.curve);
    if (!Challenge(rival, *this)) continue;
    prompt = std::move(changed);
    trunk = std::move(branch);
  }
}

void Climber::Gamble() {
  // A wait may be what scores, or what leaves no time to go further.
  if (slip.luck == 0 && random.Chance(0.3)) design.routine.wait = 0;
  Trunk trunk = stage.Plant(design, /*is_nudged=*/false, -HUGE_VAL);
  while (stage.Has(stage.episode_steps())) {
    Design rival = WithOtherEnd(design, StepWithin(0.01, trunk.curve), random);
    Trunk branch = stage.Branch(trunk, rival, trunk.score);
    if (branch.score <= trunk.score) continue;
    design = std::move(rival);
    trunk = std::move(branch);
  }
  slip.luck = trunk.score;
  slip.hopes = {};
  slip.score = {1, stage.Perform(design)};
}

}  // namespace deme::codesign
