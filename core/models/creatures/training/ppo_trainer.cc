#include "core/models/creatures/training/ppo_trainer.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "core/base/refusal.h"
#include "core/models/creatures/ppo/policy.h"
#include "core/models/creatures/ppo/training.h"
#include "core/models/creatures/training/paused_learner.h"
#include "core/models/creatures/training/ppo_figures.h"

namespace deme::evolution {
namespace {

ppo::Course CourseOf(const ppo::Settings& settings, const Physics& physics,
                     const voxel::Genome& genome, RunSeed seed) {
  return {.settings = settings,
          .scene = physics.setup().scene.get(),
          .body = GridOf(genome.body),
          .seed = seed,
          .routine = ppo::Policy::In(physics.setup().layout().policy(), genome.weights).routine};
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

// Where the policy is next tried.
int64_t NextStop(const ppo::Training& training, int64_t eval_steps) {
  return (training.steps() / eval_steps + 1) * eval_steps;
}

using Stint = v1::PausedLearner::Stint;

absl::Status UpdateOnce(ppo::Training& training, Stint& stint, Learner& learner, Watch& watch) {
  const std::optional<ppo::Report> report = training.Train(training.steps() + 1, watch);
  if (!report) return Cancelled();
  learner.steps += report->steps;
  stint.set_updates(stint.updates() + 1);
  stint.set_episodes(stint.episodes() + report->episodes);
  stint.set_total_score(stint.total_score() + report->total_score);
  const ppo::Diagnostics& own = report->diagnostics;
  const std::array figures = {own.kl, own.clip_fraction, own.entropy, own.explained_variance};
  stint.mutable_diagnostics()->Resize(figures.size(), 0);
  for (int i = 0; i < std::ssize(figures); ++i)
    stint.set_diagnostics(i, stint.diagnostics(i) + figures[i]);
  return absl::OkStatus();
}

std::vector<float> FiguresIn(const Stint& stint) {
  const auto mean = [&](int figure) {
    return stint.diagnostics(figure) / static_cast<double>(stint.updates());
  };
  return FiguresOf({.episodes = stint.episodes(),
                    .total_score = stint.total_score(),
                    .diagnostics = {.kl = mean(0),
                                    .clip_fraction = mean(1),
                                    .entropy = mean(2),
                                    .explained_variance = mean(3)}});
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
  // The learner holds the best policy so far, and `progress` all else.
  absl::Status TrainOne(Learner& learner, Physics& physics, Watch& watch) const {
    voxel::Genome& best = learner.trial.genome;
    const RunSeed seed = learner.DrawSeed();
    const ppo::Course course = CourseOf(settings_, physics, best, seed);
    std::optional<v1::PausedLearner> paused = EarlierPause(learner);
    if (paused && paused->method().empty()) {
      RestoreLearner(*paused, learner);
      return absl::OkStatus();
    }
    std::optional<ppo::Training> training(std::in_place, course);
    v1::PausedLearner progress;
    if (paused && training->Resume(paused->method())) {
      RestoreLearner(*paused, learner);
      progress.set_fitness(paused->fitness());
      *progress.mutable_stint() = paused->stint();
    } else {
      if (paused) training.emplace(course);
      DEME_RETURN_IF_ERROR(Recall(best, &ppo::Training::Inherit, *training));
      best.memory.clear();
    }
    paused.reset();

    while (training->steps() < steps_) {
      const int64_t stop = std::min(NextStop(*training, eval_steps_), steps_);
      DEME_RETURN_IF_ERROR(UpdateOnce(*training, *progress.mutable_stint(), learner, watch));
      if (training->steps() >= stop)
        DEME_RETURN_IF_ERROR(TryPolicy(*training, progress, learner, physics, watch));
      if (learner.headway == nullptr || !watch.BudgetSpent()) continue;
      progress.set_method(training->Save());
      PauseLearner(learner, std::move(progress),
                   static_cast<double>(training->steps()) / static_cast<double>(steps_));
      return Cancelled();
    }
    PauseLearner(learner, {}, 1);
    return absl::OkStatus();
  }

  absl::Status TryPolicy(const ppo::Training& training, v1::PausedLearner& progress,
                         Learner& learner, Physics& physics, Watch& watch) const {
    voxel::Genome& best = learner.trial.genome;
    Trial trial = learner.trial;
    trial.genome.weights = training.PolicyNumbers();
    if (trial.number != 0) trial.number += learner.trials;
    DEME_ASSIGN_OR_RETURN(const std::vector<TrialResult> results, physics.Play({&trial, 1}, watch));
    learner.steps += results[0].steps;
    learner.figures = FiguresIn(progress.stint());
    progress.clear_stint();
    const double fitness =
        results[0].valid() ? results[0].fitness : -std::numeric_limits<double>::infinity();
    if (++learner.trials > 1 && fitness < progress.fitness()) return absl::OkStatus();
    progress.set_fitness(fitness);
    best.weights = std::move(trial.genome.weights);
    if (bequeaths_) best.memory = training.Bequest();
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
      ppo::Training training(CourseOf(settings_, physics, genome, learner.trial.seed));
      DEME_RETURN_IF_ERROR(Recall(genome, &ppo::Training::Resume, training));
      Stint stint;
      for (const int64_t stop = NextStop(training, eval_steps_); training.steps() < stop;)
        DEME_RETURN_IF_ERROR(UpdateOnce(training, stint, learner, watch));
      learner.figures = FiguresIn(stint);
      genome.weights = training.PolicyNumbers();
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
