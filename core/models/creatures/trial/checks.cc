#include "core/models/creatures/trial/checks.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace deme::evolution {

std::vector<std::string> Doubts::Sentences() const {
  std::vector<std::string> sentences;
  if (integrator) sentences.emplace_back("This creature owes its score to the integrator.");
  if (penetration)
    sentences.emplace_back("This creature owes its score to sinking deep into another object.");
  if (start)
    sentences.emplace_back("This creature's score does not survive a tiny change of its start.");
  if (validity) sentences.emplace_back("Some of this creature's fresh trials were invalid.");
  return sentences;
}

bool OwesScoreToIntegrator(float fitness, float fine_fitness) {
  return std::isnan(fine_fitness) || fitness - fine_fitness > std::abs(fitness) / 5;
}

bool OwesScoreToStart(float fitness, float nudged_fitness) {
  // A creature that scores next to nothing has nothing to lose.
  constexpr float kLeastLoss = 0.05F;
  return fitness - nudged_fitness > std::max(std::abs(fitness) / 5, kLeastLoss);
}

float FitnessOrNan(const TrialResult& result) {
  return result.valid() ? static_cast<float>(result.fitness) : NAN;
}

Doubts Checks::doubts() const {
  if (!plain.episode)
    return {.integrator = OwesScoreToIntegrator(FitnessOrNan(plain), FitnessOrNan(second))};
  return {.penetration = plain.episode->owes_score_to_penetration,
          .start = OwesScoreToStart(FitnessOrNan(plain), static_cast<float>(second.fitness))};
}

bool Checks::is_chaotic() const {
  return plain.episode &&
         std::abs(mean_reached - plain.reached) > std::max(std::abs(plain.reached), 1.0) / 100;
}

absl::StatusOr<std::vector<Checks>> Check(Physics& physics, std::vector<Trial> trials,
                                          Watch& watch) {
  for (Trial& trial : trials) trial.disturbance = Disturbance::kNone;
  DEME_ASSIGN_OR_RETURN(const std::vector<TrialResult> plain, physics.Play(trials, watch));
  const size_t each = physics.setup().scene ? 5 : 1;
  std::vector<Trial> disturbed;
  for (size_t i = 0; i < trials.size(); ++i) {
    Trial& trial = trials[i];
    trial.disturbance = Disturbance::kCheck;
    if (const auto& episode = plain[i].episode) trial.draws = episode->draws;
    for (trial.number = 0; trial.number < each; ++trial.number) disturbed.push_back(trial);
  }
  DEME_ASSIGN_OR_RETURN(std::vector<TrialResult> results, physics.Play(disturbed, watch));
  std::vector<Checks> checks;
  for (size_t i = 0; i < trials.size(); ++i) {
    const std::span<TrialResult> own = std::span(results).subspan(i * each, each);
    std::ranges::sort(own, {}, &TrialResult::fitness);
    double sum = 0;
    for (const TrialResult& result : own) sum += result.reached;
    checks.push_back({plain[i], own[each / 2], sum / static_cast<double>(each)});
  }
  return checks;
}

}  // namespace deme::evolution
