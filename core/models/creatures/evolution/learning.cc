#include "core/models/creatures/evolution/learning.h"

#include <algorithm>
#include <vector>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/strategy.h"
#include "core/population/generation.h"

namespace deme::evolution {
namespace {

// Each holds a covariance matrix and a generation of brains.
constexpr size_t kLearnersAtOnce = 16;

class Training {
 public:
  Training(const v1::Evolution::Learning& settings, const Physics& physics, Learner& learner)
      : learner_(learner),
        strategy_(learner.trial->genome, physics, {.step_size = settings.step_size()}),
        budget_(settings.trials()) {}

  // Adds its next round, if it has trials left.
  void Ask(std::vector<Trial>& trials) {
    asked_ = 0;
    if (spent_ == budget_) return;
    const Trial& own = *learner_.trial;
    std::vector<voxel::Genome> genomes =
        spent_ == 0 ? std::vector{own.genome} : strategy_.Ask(learner_.random);
    asked_ = std::min(genomes.size(), budget_ - spent_);
    for (voxel::Genome& genome : std::span(genomes).first(asked_)) {
      trials.push_back({.genome = std::move(genome),
                        .seed = own.seed,
                        .number = own.number == 0 ? 0 : own.number + spent_,
                        .stage = Stage::kSearch});
    }
  }

  // Takes its own from the front of both.
  void Tell(std::span<const Trial>& trials, std::span<const TrialResult>& results) {
    std::vector<double> fitness;
    for (size_t i = 0; i < asked_; ++i) {
      fitness.push_back(results[i].valid() ? results[i].fitness : search::kNoFitness);
      learner_.steps += results[i].steps;
      if (population::Fitter(best_, fitness.back()) == best_ || !results[i].valid()) continue;
      best_ = fitness.back();
      learner_.trial->genome = trials[i].genome;
    }
    if (spent_ > 0 && spent_ + asked_ < budget_) strategy_.Tell(fitness);
    spent_ += asked_;
    trials = trials.subspan(asked_);
    results = results.subspan(asked_);
  }

 private:
  Learner& learner_;
  Strategy strategy_;
  size_t budget_;
  size_t spent_ = 0;
  size_t asked_ = 0;
  double best_ = search::kNoFitness;
};

absl::Status TrainTogether(std::span<Training> trainings, Physics& physics, Watch& watch) {
  while (true) {
    std::vector<Trial> trials;
    for (Training& training : trainings) training.Ask(trials);
    if (trials.empty()) return absl::OkStatus();
    DEME_ASSIGN_OR_RETURN(const std::vector<TrialResult> results, physics.Try(trials, watch));
    std::span<const Trial> other_trials = trials;
    std::span<const TrialResult> other_results = results;
    for (Training& training : trainings) {
      if (!watch.Pulse()) return Cancelled();
      training.Tell(other_trials, other_results);
    }
  }
}

}  // namespace

absl::Status Train(const v1::Evolution::Learning& settings, Physics& physics,
                   std::span<Learner> learners, Watch& watch) {
  std::vector<Training> trainings;
  for (Learner& learner : learners) {
    trainings.emplace_back(settings, physics, learner);
    if (trainings.size() < kLearnersAtOnce && &learner != &learners.back()) continue;
    DEME_RETURN_IF_ERROR(TrainTogether(trainings, physics, watch));
    trainings.clear();
  }
  return absl::OkStatus();
}

}  // namespace deme::evolution
