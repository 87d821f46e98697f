#include "core/models/creatures/training/paused_learner.h"

namespace deme::evolution {

std::optional<v1::PausedLearner> EarlierPause(const Learner& learner) {
  v1::PausedLearner paused;
  if (learner.headway == nullptr || !paused.ParseFromString(learner.headway->state) ||
      paused.steps() + paused.trials() == 0 ||
      paused.weights_size() != std::ssize(learner.trial.genome.weights)) {
    return std::nullopt;
  }
  return paused;
}

void RestoreLearner(const v1::PausedLearner& paused, Learner& learner) {
  learner.trials = paused.trials();
  learner.steps = paused.steps();
  learner.figures.assign(paused.figures().begin(), paused.figures().end());
  learner.trial.genome.weights.assign(paused.weights().begin(), paused.weights().end());
  learner.trial.genome.memory = paused.memory();
}

void PauseLearner(const Learner& learner, v1::PausedLearner paused, double share) {
  if (learner.headway == nullptr) return;
  const voxel::Genome& best = learner.trial.genome;
  paused.set_trials(learner.trials);
  paused.set_steps(learner.steps);
  paused.mutable_figures()->Add(learner.figures.begin(), learner.figures.end());
  paused.mutable_weights()->Add(best.weights.begin(), best.weights.end());
  paused.set_memory(best.memory);
  *learner.headway = {paused.SerializeAsString(), share, learner.steps};
}

}  // namespace deme::evolution
