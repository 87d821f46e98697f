#include "core/models/creatures/voxel/scorekeeper.h"

namespace deme::voxel {
namespace {

// Efficiency counts work in this unit, and one more of it for being alive. Otherwise a body that
// only topples over would beat every gait.
constexpr double kUnitOfWork = 1000;

}  // namespace

float Scorekeeper::FitnessOf(const Achievement& scored) const {
  double fitness = rules_->objective == Objective::kJump ? scored.rise : scored.distance;
  if (rules_->objective == Objective::kEfficiency) {
    fitness /= 1 + scored.work * rules_->energy_scale / kUnitOfWork;
  }
  return static_cast<float>(fitness);
}

Outcome Scorekeeper::Result() const {
  if (invalid_ != Invalid::kNo) {
    return {.invalid = invalid_,
            .invalid_time = time(),
            .reached = FitnessOf(before_latest_),
            .steps = step_};
  }
  const int steps = std::max(1, step_ - rules_->settle_steps);
  return {.fitness = fitness(),
          .mean_contact = static_cast<float>(contact_sum_ / steps),
          .mean_height = static_cast<float>(height_sum_ / steps),
          .reached = fitness(),
          .steps = step_};
}

Outcome Combine(std::span<const Outcome> outcomes, TerrainScore score) {
  double fitness = 0;
  double contact = 0;
  double height = 0;
  float worst = INFINITY;
  int steps = 0;
  for (Outcome outcome : outcomes) {
    steps = outcome.steps += steps;
    if (!outcome.valid()) return outcome;
    fitness += outcome.fitness;
    contact += outcome.mean_contact;
    height += outcome.mean_height;
    worst = std::min(worst, outcome.fitness);
  }
  const auto mean = [&](double sum) {
    return static_cast<float>(sum / static_cast<double>(outcomes.size()));
  };
  const float combined = score == TerrainScore::kWorst ? worst : mean(fitness);
  return {.fitness = combined,
          .mean_contact = mean(contact),
          .mean_height = mean(height),
          .reached = combined,
          .steps = steps};
}

}  // namespace deme::voxel
