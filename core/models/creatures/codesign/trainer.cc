// The worker's side of codesign.h.

#include <utility>

#include "core/base/refusal.h"
#include "core/math/exponential.h"
#include "core/math/float_mode.h"
#include "core/models/creatures/codesign/climb.h"
#include "core/models/creatures/codesign/codesign.h"
#include "core/models/creatures/ppo/training.h"
#include "core/models/creatures/training/ppo_figures.h"

namespace deme::codesign {
namespace {

using evolution::Learner;

ppo::Settings RecipeFor(const Design& design, const Slip& slip, const gym::Task& task,
                        ppo::Settings recipe) {
  const auto [stride, caution] = slip.teaching;
  recipe.stake = caution;
  recipe.ent_coef *= 1 - caution;
  // Each turn begins new episodes, and more of them would not reach their ends.
  recipe.n_envs = 2;
  recipe.anneal_steps = 0;
  // The score may stand still while a load is on its way.
  if (!task.load().empty()) recipe.patience *= 2;
  // Pooling averages out the noise of longer steps.
  recipe.learning_rate *= 1.5 * stride;
  recipe.clip_range *= stride;
  // With less noise, the same change of an action is a larger change of the policy.
  const std::span<const float> log_stds = slip.agent->parts().log_stds;
  double log_share = 0;
  for (size_t cell = 0; cell < log_stds.size(); ++cell) {
    if (IsMuscle(design.body.cells[cell])) log_share += log_stds[cell] - recipe.log_std_init;
  }
  recipe.learning_rate *= Exponential(std::min(log_share / design.body.muscles(), 0.0));
  return recipe;
}

// Stretches the updates and their minibatches, so that whole ones take that many steps. Gives the
// steps after which the last is under way.
int64_t FitUpdates(double steps, ppo::Settings& recipe) {
  const auto nearest = [](double count) {
    return static_cast<int>(std::max(1.0, std::round(count)));
  };
  const double decisions = steps / (recipe.n_envs * recipe.action_repeat);
  const int updates = nearest(decisions / recipe.n_steps);
  recipe.n_steps = nearest(decisions / updates);
  const int size = recipe.n_envs * recipe.n_steps;
  const int minibatches = nearest(static_cast<double>(size) / recipe.batch_size);
  recipe.batch_size = (size + minibatches - 1) / minibatches;
  return std::max<int64_t>(1, std::llround(steps * (updates - 0.5) / updates));
}

// Of the many creatures of a search, some are always lucky, and episodes that agree do not rule out
// a rare fall. So this doubles the standard error, and adds one that wanes with more episodes.
Tally Doubted(Tally tally) {
  constexpr double kDoubt = 0.3;
  const double doubt = kDoubt * tally.mean;
  if (tally.count > 0) tally.variance = 4 * tally.variance + doubt * doubt / tally.count;
  return tally;
}

class TurnTaker final : public evolution::Trainer {
 public:
  explicit TurnTaker(const Brief& brief) : brief_(brief) {}

  absl::Status Train(std::span<Learner> learners, evolution::Physics& physics,
                     Watch& watch) const override {
    const StandardFloatMode float_mode;
    for (Learner& learner : learners) DEME_RETURN_IF_ERROR(Take(learner, physics, watch));
    return absl::OkStatus();
  }

 private:
  absl::Status Take(Learner& learner, evolution::Physics& physics, Watch& watch) const {
    const ppo::Layout layout = physics.setup().layout().policy();
    voxel::Genome& genome = learner.trial.genome;
    std::optional<Slip> slip =
        genome.memory.empty()
            ? Slip{.aim = RandomAim(physics.setup().scene->task(), learner.random)}
            : Slip::In(genome.memory, layout);
    if (!slip) return Refusal("a turn of codesign is damaged, or is that of other settings");
    Design design = DesignOf(genome, layout);
    if (slip->trains()) {
      DEME_RETURN_IF_ERROR(Teach(design, *physics.setup().scene, learner, *slip, watch));
    } else {
      Stage stage(learner, physics, watch);
      Evolve({brief_.evolves_body, stage, learner.random, design, *slip});
      if (stage.is_cancelled()) return Cancelled();
      genome = WithDesign(genome, design, layout);
      // One that has no score yet must not lead by the luck of its one trial.
      learner.scores =
          Doubted(slip->score.count > 0 ? slip->score : Tally{1, slip->hope(Aim::kPeak).mean});
    }
    genome.memory = slip->Bytes();
    return absl::OkStatus();
  }

  void Evolve(Climber climber) const {
    switch (climber.slip.errand) {
      case Errand::kFound: {
        const bool has_brain =
            climber.stage.has_network() ||
            climber.design.routine != ppo::Routine::Still(climber.design.body.cells.size());
        return has_brain ? climber.Polish()
                         : climber.Found(brief_.has_founders || !brief_.evolves_body);
      }
      case Errand::kLeap:
        return climber.Leap();
      case Errand::kClimb:
        return climber.Climb();
      case Errand::kPolish:
        return climber.Polish();
      case Errand::kExtend:
        return climber.Extend();
      case Errand::kGamble:
        return climber.Gamble();
      default:
        return climber.Examine();
    }
  }

  absl::Status Teach(const Design& design, const gym::Scene& scene, Learner& learner, Slip& slip,
                     Watch& watch) const {
    const RunSeed seed = learner.DrawSeed();
    ppo::Settings recipe = RecipeFor(design, slip, scene.task(), brief_.recipe);
    const Allowance allowance(scene);
    constexpr double kCostOfLearning = 0.12;
    const double cost = allowance.CostOf(design.body);
    const int64_t steps = FitUpdates(
        (allowance.total() - cost * scene.task().steps) / (cost + kCostOfLearning), recipe);
    ppo::Training training({.settings = recipe,
                            .scene = &scene,
                            .body = design.body,
                            .seed = seed,
                            .routine = design.routine},
                           *std::move(slip.agent));
    const std::optional<ppo::Report> report = training.Train(steps, watch);
    if (!report) return Cancelled();
    learner.steps += report->steps;
    learner.trial.genome.weights = training.PolicyNumbers();
    slip.agent = training.agent();
    slip.score = report->scores();
    // Its one trial may be luck. This makes its fitness the lower of that and the training's score.
    learner.scores = {std::min(slip.score.count, 1.0), slip.score.mean};
    learner.figures = evolution::FiguresOf(*report);
    return absl::OkStatus();
  }

  Brief brief_;
};

}  // namespace

std::unique_ptr<evolution::Trainer> MakeTrainer(const Brief& brief) {
  return std::make_unique<TurnTaker>(brief);
}

}  // namespace deme::codesign
