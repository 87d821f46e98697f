// The errands of climb.h that go by an aim.

#include "core/models/creatures/codesign/climb.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace deme::codesign {
namespace {

// A change must be better on the mean of this many episodes, since one may be luck. What is known
// of a creature counts as no more than that, so that its own luck wears off.
constexpr int kRehearsalsOfProof = 4;

// A design in its rehearsals.
class Rehearsals {
 public:
  explicit Rehearsals(Climber& climber)
      : climber_(climber), stage_(climber.stage), design_(climber.design), slip_(climber.slip) {}

  // Takes up the climber's design as it is.
  void Resume() {
    if (EndsAtRest(design_.routine)) {
      design_.routine.acts.pop_back();
      slip_.score = {};
    }
    // A wait serves only a peak, and the trembling makes every start differ.
    if (slip_.aim != Aim::kPeak && std::exchange(design_.routine.wait, 0) > 0) slip_.score = {};
    for (Tally& hope : slip_.hopes) hope.Forget(kRehearsalsOfProof);
    curves_ = {stage_.Rehearse(design_, slip_.aim)};
    // One alone would tell nothing of its luck.
    if (slip_.hope(slip_.aim).count == 0) curves_.push_back(stage_.Rehearse(design_, slip_.aim));
    AddHopes();
  }

  // Takes the rival in its place if it is the first, or is better.
  void Try(Design rival) {
    const double bar = curves_.empty() ? -HUGE_VAL : JustAbove(slip_.hope(slip_.aim).Assured());
    std::vector<Curve> curves;
    const bool is_steady = IsSteady(slip_.hope(slip_.aim));
    const Tally hope = Appraise(stage_, bar, kRehearsalsOfProof - (is_steady ? 1 : 0), [&] {
      const Curve* pace = curves.empty() && !curves_.empty() ? curves_.data() : nullptr;
      return curves.emplace_back(stage_.Rehearse(rival, slip_.aim, pace)).Worth(slip_.aim);
    });
    if (hope.Assured() <= bar) return;
    design_ = std::move(rival);
    curves_ = std::move(curves);
    slip_.hopes = {};
    slip_.score = {};
    AddHopes();
  }

  // Spends the rest of the turn on small changes.
  void Climb() {
    constexpr double kChanceOfBody = 0.45;
    while (stage_.Has(StepsToEnd())) {
      Try(Varied(design_, climber_.evolves_body ? kChanceOfBody : 0, StepOfPeak(),
                 climber_.random));
    }
    if (slip_.score.count > 0) return;
    const bool has_waited = design_.routine.wait > 0;
    ChooseEnding();
    // Its next rehearsals will start otherwise, and must soon outweigh these.
    if (has_waited != (design_.routine.wait > 0)) {
      for (Tally& hope : slip_.hopes) hope.Forget(2);
    }
    // It may take the place of a relative, and must not do so by luck.
    Tally& score = slip_.score;
    while (score.count > 0 && score.count < kRehearsalsOfProof && score.Assured() > slip_.bar &&
           (score.count < 2 || stage_.Has(0))) {
      score.Add(stage_.Audition(design_));
    }
  }

  // Tries to turn the peak into the score: by a wait that makes the episode end there, or by coming
  // to rest just before it. Only a design that may lead is worth many episodes.
  void ChooseEnding() {
    const double peak = slip_.hope(Aim::kPeak).mean;
    const int step = StepOfPeak();
    Design waiting = design_;
    waiting.routine.wait = stage_.episode_steps() - step;
    Design prompt = design_;
    prompt.routine.wait = 0;
    std::vector<Design> designs = {prompt, waiting};
    if (design_.routine.wait > 0) std::swap(designs[0], designs[1]);
    design_ = designs[0];
    if (peak < slip_.bar) return;
    if (!stage_.has_network() && slip_.hope(Aim::kLevel).mean > 0.8 * peak) {
      constexpr int kMostStepsToStop = 60;
      EndAtRest(step - static_cast<int>(climber_.random.Below(kMostStepsToStop)), prompt.routine);
      designs.insert(designs.begin() + 1, prompt);
    }
    // A robot trembles while it waits, which makes its score less sure.
    const auto worth = [](const Design& design, double score) {
      return score - (design.routine.wait > 0 ? 0.1 * std::abs(score) : 0);
    };
    for (Design& design : designs) {
      const double score = stage_.Audition(design);
      if (slip_.score.count == 0 || worth(design, score) > worth(design_, slip_.score.mean)) {
        design_ = std::move(design);
        slip_.score = {1, score};
      }
      if (slip_.score.mean >= peak - 0.05 * std::abs(peak)) return;
    }
  }

 private:
  // About what one more try takes, and then finding the score of a design that may lead.
  double StepsToEnd() const {
    const bool may_lead = slip_.score.count == 0 && slip_.hope(Aim::kPeak).mean >= slip_.bar;
    const auto steps = static_cast<double>(curves_.front().steps());
    return may_lead ? 4 * steps + stage_.episode_steps() : steps;
  }

  void AddHopes() {
    for (const Curve& curve : curves_) slip_.AddToHopes(curve);
  }

  // After how many steps the mean of the rehearsals is highest.
  int StepOfPeak() const {
    std::vector<double> sums(std::ranges::max(curves_, {}, &Curve::steps).steps());
    for (const Curve& curve : curves_) {
      for (size_t step = 0; step < sums.size(); ++step) sums[step] += curve.ScoreAt(step);
    }
    return static_cast<int>(std::ranges::max_element(sums) - sums.begin()) + 1;
  }

  Climber& climber_;
  Stage& stage_;
  Design& design_;
  Slip& slip_;
  std::vector<Curve> curves_;
};

}  // namespace

void Climber::Found(bool keeps_body) {
  Rehearsals rehearsals(*this);
  do {
    Design founder = {keeps_body ? design.body
                                 : RandomBody(design.body.width, design.body.height, random)};
    founder.routine = RandomRoutine(founder.body, random);
    rehearsals.Try(std::move(founder));
  } while (!stage.is_half_over());
  rehearsals.Climb();
}

void Climber::Leap() {
  // Later acts suit only the movement that led up to them.
  if (random.Chance(0.6)) design.routine.acts.resize(1);
  for (uint32_t changes = 2 + random.Below(3); changes > 0; --changes) {
    design = Varied(design, evolves_body ? 0.8 : 0, /*stall=*/0, random);
  }
  slip.hopes = {};
  slip.score = {};
  Climb();
}

void Climber::Climb() {
  Rehearsals rehearsals(*this);
  rehearsals.Resume();
  rehearsals.Climb();
}

void Climber::Examine() {
  Rehearsals rehearsals(*this);
  rehearsals.Try(design);
  rehearsals.ChooseEnding();
  Polish();
}

}  // namespace deme::codesign
