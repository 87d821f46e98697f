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
  recipe.is_bold = slip.errand == Errand::kTrainBoldly;
  // Each turn begins new episodes, and more of them would not reach their ends.
  recipe.n_envs = 2;
  recipe.anneal_steps = 0;
  // The score may stand still while a load is on its way.
  if (!task.load().empty()) recipe.patience *= 2;
  // Pooling averages out the noise of longer steps.
  recipe.learning_rate *= 1.5;
  // With less noise, the same change of an action is a larger change of the policy.
  const std::span<const float> log_stds = slip.agent->parts().log_stds;
  double log_share = 0;
  for (size_t cell = 0; cell < log_stds.size(); ++cell) {
    if (IsMuscle(design.body.cells[cell])) log_share += log_stds[cell] - recipe.log_std_init;
  }
  recipe.learning_rate *= Exponential(std::min(log_share / design.body.muscles(), 0.0));
  return recipe;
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
      learner.scores = slip->score;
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
    const ppo::Settings recipe = RecipeFor(design, slip, scene.task(), brief_.recipe);
    ppo::Training training({.settings = recipe,
                            .scene = &scene,
                            .body = design.body,
                            .seed = seed,
                            .routine = design.routine},
                           *std::move(slip.agent));
    // It makes whole updates, of which the last may end on either side of the turn's steps.
    const int64_t update_steps = int64_t{recipe.n_envs} * recipe.n_steps * recipe.action_repeat;
    const std::optional<ppo::Report> report =
        training.Train(std::max<int64_t>(1, TurnSteps(scene.task()) - update_steps / 2), watch);
    if (!report) return Cancelled();
    learner.steps += report->steps;
    learner.trial.genome.weights = training.PolicyNumbers();
    slip.agent = training.agent();
    const auto episodes = static_cast<double>(report->episodes);
    slip.score = {episodes, episodes > 0 ? report->total_score / episodes : 0};
    // Its one trial may be luck. This makes its fitness the lower of that and the training's score.
    learner.scores = {std::min(episodes, 1.0), slip.score.mean};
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
