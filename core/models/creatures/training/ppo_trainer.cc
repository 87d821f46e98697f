#include "core/models/creatures/training/ppo_trainer.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "core/base/refusal.h"
#include "core/models/creatures/ppo/policy.h"
#include "core/models/creatures/ppo/training.h"

namespace deme::evolution {
namespace {

ppo::Course CourseOf(const ppo::Settings& settings, const Physics& physics, const voxel::Body& body,
                     RunSeed seed) {
  gym::Grid grid = {.width = body.width, .height = body.height};
  for (int cell = 0; cell < body.size(); ++cell) {
    grid.cells.push_back(static_cast<gym::Material>(body.cells[cell]));
  }
  return {settings, physics.setup().scene.get(), std::move(grid), seed};
}

absl::Status Recall(const voxel::Genome& genome, bool (ppo::Training::*load)(std::string_view),
                    ppo::Training& training) {
  if (!genome.memory.empty()) {
    if ((training.*load)(genome.memory)) return absl::OkStatus();
    return Refusal("the state of a training is damaged, or is that of other settings");
  }
  if (!ppo::Policy::In(training.agent().layout, genome.weights).is_blank()) {
    training.Adopt(genome.weights);
  }
  return absl::OkStatus();
}

// Trains on to the next multiple of `eval_steps` or to `last_step`, and gives the learner the
// policy.
absl::Status TrainOn(ppo::Training& training, int64_t eval_steps, int64_t last_step,
                     Learner& learner, Watch& watch) {
  const int64_t next_step = (training.steps() / eval_steps + 1) * eval_steps;
  const std::optional<ppo::Report> report = training.Train(std::min(next_step, last_step), watch);
  if (!report) return Cancelled();
  learner.trial.genome.weights = training.PolicyNumbers();
  learner.steps += report->steps;
  const double score = report->episodes > 0
                           ? report->total_score / static_cast<double>(report->episodes)
                           : std::numeric_limits<double>::quiet_NaN();
  const ppo::Diagnostics& mean = report->diagnostics;
  learner.figures.clear();
  for (const double figure :
       {score, mean.kl, mean.clip_fraction, mean.entropy, mean.explained_variance}) {
    learner.figures.push_back(static_cast<float>(figure));
  }
  return absl::OkStatus();
}

class PpoTrainer final : public Trainer {
 public:
  PpoTrainer(const ppo::Settings& settings, int64_t eval_steps, int64_t steps, bool bequeaths)
      : settings_(settings), eval_steps_(eval_steps), steps_(steps), bequeaths_(bequeaths) {}

  absl::Status Train(std::span<Learner> learners, Physics& physics, Watch& watch) const override {
    for (Learner& learner : learners) DEME_RETURN_IF_ERROR(TrainOne(learner, physics, watch));
    return absl::OkStatus();
  }

 private:
  absl::Status TrainOne(Learner& learner, Physics& physics, Watch& watch) const {
    Trial& trial = learner.trial;
    const uint64_t high_bits = learner.random.Bits();
    const RunSeed seed = {high_bits << 32 | learner.random.Bits()};
    ppo::Training training(CourseOf(settings_, physics, trial.genome.body, seed));
    DEME_RETURN_IF_ERROR(Recall(trial.genome, &ppo::Training::Inherit, training));
    trial.genome.memory.clear();

    std::optional<voxel::Genome> best;
    double best_fitness = 0;
    while (training.steps() < steps_) {
      DEME_RETURN_IF_ERROR(TrainOn(training, eval_steps_, steps_, learner, watch));
      DEME_ASSIGN_OR_RETURN(const std::vector<TrialResult> results,
                            physics.Play({&trial, 1}, watch));
      ++learner.trials;
      learner.steps += results[0].steps;
      if (trial.number != 0) ++trial.number;
      const double fitness =
          results[0].valid() ? results[0].fitness : -std::numeric_limits<double>::infinity();
      if (best && fitness < best_fitness) continue;
      best_fitness = fitness;
      best = trial.genome;
      if (bequeaths_) best->memory = training.Bequest();
    }
    trial.genome = *std::move(best);
    return absl::OkStatus();
  }

  ppo::Settings settings_;
  int64_t eval_steps_;
  int64_t steps_;
  bool bequeaths_;
};

class ContinuingPpoTrainer final : public Trainer {
 public:
  ContinuingPpoTrainer(const ppo::Settings& settings, int64_t eval_steps)
      : settings_(settings), eval_steps_(eval_steps) {}

  absl::Status Train(std::span<Learner> learners, Physics& physics, Watch& watch) const override {
    for (Learner& learner : learners) {
      voxel::Genome& genome = learner.trial.genome;
      ppo::Training training(CourseOf(settings_, physics, genome.body, learner.trial.seed));
      DEME_RETURN_IF_ERROR(Recall(genome, &ppo::Training::Resume, training));
      DEME_RETURN_IF_ERROR(TrainOn(training, eval_steps_, INT64_MAX, learner, watch));
      genome.memory = training.Save();
    }
    return absl::OkStatus();
  }

 private:
  ppo::Settings settings_;
  int64_t eval_steps_;
};

}  // namespace

std::unique_ptr<Trainer> MakePpoTrainer(const ppo::Settings& settings, int64_t eval_steps,
                                        int64_t steps, bool bequeaths) {
  return std::make_unique<PpoTrainer>(settings, eval_steps, steps, bequeaths);
}

std::unique_ptr<Trainer> MakeContinuingPpoTrainer(const ppo::Settings& settings,
                                                  int64_t eval_steps) {
  return std::make_unique<ContinuingPpoTrainer>(settings, eval_steps);
}

}  // namespace deme::evolution
