#include <algorithm>
#include <deque>
#include <vector>

#include "core/base/refusal.h"
#include "core/models/creatures/training/paused_learner.h"
#include "core/models/creatures/training/strategy.h"
#include "core/models/creatures/training/trainer.h"

namespace deme::evolution {
namespace {

// Each holds a covariance matrix and a generation of brains.
constexpr size_t kLearnersAtOnce = 16;

class Training {
 public:
  Training(uint32_t trials, double step_size, const Physics& physics, Learner& learner)
      : learner_(learner),
        strategy_(learner.trial.genome, physics, {.step_size = step_size}),
        budget_(trials) {}

  // False if the pause does not fit, and it is then of no further use.
  bool Resume(const v1::PausedLearner& paused) {
    if (paused.trials() > budget_ ||
        (paused.trials() < budget_ && !strategy_.Restore(paused.method())))
      return false;
    RestoreLearner(paused, learner_);
    best_ = paused.fitness();
    Random::Position position{paused.random_words()};
    if (!paused.spare_normal().empty()) position.spare_normal = paused.spare_normal(0);
    learner_.random.Seek(position);
    return true;
  }

  // Only what it notes after a `Tell` can be resumed.
  void Pause() const {
    if (learner_.headway == nullptr) return;
    v1::PausedLearner paused;
    paused.set_fitness(best_);
    if (learner_.trials < budget_) paused.set_method(strategy_.State());
    const Random::Position position = learner_.random.position();
    paused.set_random_words(position.words);
    if (position.spare_normal) paused.add_spare_normal(*position.spare_normal);
    PauseLearner(learner_, std::move(paused), learner_.trials / static_cast<double>(budget_));
  }

  // Adds its next round, if it has trials left.
  void Ask(std::vector<Trial>& trials) {
    asked_ = 0;
    if (learner_.trials == budget_) return;
    const Trial& own = learner_.trial;
    std::vector<voxel::Genome> genomes =
        learner_.trials == 0 ? std::vector{own.genome} : strategy_.Ask(learner_.random);
    asked_ = std::min(genomes.size(), budget_ - learner_.trials);
    for (voxel::Genome& genome : std::span(genomes).first(asked_)) {
      trials.push_back({.genome = std::move(genome),
                        .seed = own.seed,
                        .number = own.number == 0 ? 0 : own.number + learner_.trials,
                        .stage = Stage::kSearch});
    }
  }

  // Takes its own from the front of both.
  void Tell(std::span<const Trial>& trials, std::span<const TrialResult>& results) {
    std::vector<double> fitness;
    for (size_t i = 0; i < asked_; ++i) {
      fitness.push_back(results[i].valid() ? results[i].fitness : search::kNoFitness);
      learner_.steps += results[i].steps;
      if (!results[i].valid() || fitness.back() <= best_) continue;
      best_ = fitness.back();
      learner_.trial.genome = trials[i].genome;
    }
    if (learner_.trials > 0 && learner_.trials + asked_ < budget_) strategy_.Tell(fitness);
    learner_.trials += asked_;
    trials = trials.subspan(asked_);
    results = results.subspan(asked_);
  }

 private:
  Learner& learner_;
  Strategy strategy_;
  size_t budget_;
  size_t asked_ = 0;
  double best_ = search::kNoFitness;
};

absl::Status TrainTogether(std::deque<Training>& trainings, bool may_pause, Physics& physics,
                           Watch& watch) {
  do {
    std::vector<Trial> trials;
    for (Training& training : trainings) training.Ask(trials);
    if (trials.empty()) return absl::OkStatus();
    DEME_ASSIGN_OR_RETURN(const std::vector<TrialResult> results, physics.Play(trials, watch));
    std::span<const Trial> other_trials = trials;
    std::span<const TrialResult> other_results = results;
    for (Training& training : trainings) {
      if (!watch.Pulse()) return Cancelled();
      training.Tell(other_trials, other_results);
    }
  } while (!may_pause || !watch.BudgetSpent());
  return Cancelled();
}

class CmaEsTrainer final : public Trainer {
 public:
  CmaEsTrainer(uint32_t trials, double step_size) : trials_(trials), step_size_(step_size) {}

  absl::Status Train(std::span<Learner> learners, Physics& physics, Watch& watch) const override {
    std::deque<Training> trainings;
    for (Learner& learner : learners) {
      trainings.emplace_back(trials_, step_size_, physics, learner);
      if (const auto paused = EarlierPause(learner); paused && !trainings.back().Resume(*paused)) {
        trainings.pop_back();
        trainings.emplace_back(trials_, step_size_, physics, learner);
      }
      if (trainings.size() < kLearnersAtOnce && &learner != &learners.back()) continue;
      const absl::Status status =
          TrainTogether(trainings, learner.headway != nullptr, physics, watch);
      for (const Training& training : trainings) training.Pause();
      DEME_RETURN_IF_ERROR(status);
      trainings.clear();
    }
    return absl::OkStatus();
  }

 private:
  uint32_t trials_;
  double step_size_;
};

}  // namespace

std::unique_ptr<Trainer> MakeCmaEsTrainer(uint32_t trials, double step_size) {
  return std::make_unique<CmaEsTrainer>(trials, step_size);
}

}  // namespace deme::evolution
