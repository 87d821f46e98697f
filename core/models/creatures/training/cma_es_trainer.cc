#include <algorithm>
#include <vector>

#include "core/base/refusal.h"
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

absl::Status TrainTogether(std::span<Training> trainings, Physics& physics, Watch& watch) {
  while (true) {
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
  }
}

class CmaEsTrainer final : public Trainer {
 public:
  CmaEsTrainer(uint32_t trials, double step_size) : trials_(trials), step_size_(step_size) {}

  absl::Status Train(std::span<Learner> learners, Physics& physics, Watch& watch) const override {
    std::vector<Training> trainings;
    for (Learner& learner : learners) {
      trainings.emplace_back(trials_, step_size_, physics, learner);
      if (trainings.size() < kLearnersAtOnce && &learner != &learners.back()) continue;
      DEME_RETURN_IF_ERROR(TrainTogether(trainings, physics, watch));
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
