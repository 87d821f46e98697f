// The errands of climb.h that go by the score of whole episodes.

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/models/creatures/codesign/climb.h"

namespace deme::codesign {
namespace {

constexpr int kEpisodesOfProof = 8;

// Brings what is known of the design's score up to so many episodes, unless they all agree.
void Confirm(double episodes, Climber& climber) {
  Tally& score = climber.slip.score;
  // Two may agree by chance.
  constexpr double kLeastEpisodes = 4;
  do {
    score.Add(climber.stage.Perform(climber.design));
  } while (score.count < (IsSteady(score) ? kLeastEpisodes : episodes) && climber.stage.Has(0));
}

// Takes the rival in the design's place if it is surely better.
bool Challenge(const Design& rival, Climber& climber) {
  const double bar = climber.slip.score.mean;
  const Tally score = Appraise(bar, kEpisodesOfProof, [&] { return climber.stage.Perform(rival); });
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

// About when an episode stops gaining.
int StallOf(const Curve& curve) {
  const double peak = curve.best(Aim::kPeak);
  int step = 0;
  while (curve.ScoreAt(step) < peak - 0.01 * std::abs(peak)) ++step;
  return step;
}

}  // namespace

void Climber::Polish() {
  Confirm(2 * kEpisodesOfProof, *this);
  // With a network, chance hides so small a change unless its episodes are much alike.
  if (stage.has_network() && std::sqrt(slip.score.variance) > 0.05 * std::abs(slip.score.mean)) {
    while (stage.Has(0)) slip.score.Add(stage.Perform(design));
  }
  constexpr double kChanceOfBody = 0.4;
  while (stage.Has(stage.episode_steps())) {
    const int stall = stage.episode_steps() - design.routine.wait;
    Challenge(design.routine.wait > 0 && random.Chance(0.3)
                  ? WithOtherWait(design, stage.episode_steps(), random)
                  : Varied(design, evolves_body ? kChanceOfBody : 0, stall, random),
              *this);
  }
}

void Climber::Extend() {
  Confirm(kEpisodesOfProof, *this);
  for (Trunk trunk = stage.Plant(design, /*is_nudged=*/true); stage.Has(0);) {
    const Design rival = WithOtherEnd(design, StallOf(trunk.curve), random);
    Trunk branch = stage.Branch(trunk, rival);
    const double bar = std::max(trunk.score, slip.score.mean);
    if (branch.score > bar + 0.01 * std::abs(bar) && Challenge(rival, *this))
      trunk = std::move(branch);
  }
}

void Climber::Gamble() {
  Trunk trunk = stage.Plant(design, /*is_nudged=*/false);
  while (stage.Has(stage.episode_steps())) {
    Design rival = WithOtherEnd(design, StallOf(trunk.curve), random);
    Trunk branch = stage.Branch(trunk, rival);
    if (branch.score <= trunk.score) continue;
    design = std::move(rival);
    trunk = std::move(branch);
  }
  slip.luck = trunk.score;
  slip.hopes = {};
  slip.score = {1, stage.Perform(design)};
}

}  // namespace deme::codesign
