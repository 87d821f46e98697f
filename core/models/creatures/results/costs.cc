#include "core/models/creatures/results/costs.h"

#include <vector>

#include "core/base/number_text.h"
#include "core/stats/estimate.h"

namespace deme::results {
namespace {

double TotalSteps(const v1::Stretch& stretch, int index) {
  const v1::EvolutionRecord::Trials& trials = stretch.evolution().runs(index).trials();
  return trials.has_steps() ? static_cast<double>(trials.steps()) : stats::kMissing;
}

std::vector<double> StepsSoFar(const v1::Stretch& stretch, int index) {
  const v1::EvolutionRecord::Run& run = stretch.evolution().runs(index);
  if (!run.steps_so_far().empty()) return {run.steps_so_far().begin(), run.steps_so_far().end()};
  std::vector so_far(run.best_so_far_size(), stats::kMissing);
  if (run.steps_size() < stretch.end_step() - stretch.first_step()) return so_far;
  double steps = TotalSteps(stretch, index);
  for (int row = run.steps_size() - 1; row >= 0; --row) {
    so_far[row] = steps;
    steps -= static_cast<double>(run.steps(row));
  }
  return so_far;
}

double BestSoFar(const v1::Stretch& stretch, int index, int row) {
  return AsWritten(stretch.evolution().runs(index).best_so_far(row));
}

double MeanOfMembers(const v1::Stretch& stretch, int index, int row) {
  return stretch.evolution().runs(index).mean_fitness(row);
}

}  // namespace

const CostCourse& EvolutionCosts() {
  static const CostCourse course = {
      .steps = TotalSteps,
      .steps_so_far = StepsSoFar,
      .curves = {{"selected_fitness", "", BestSoFar}, {"mean_fitness", "mean_", MeanOfMembers}},
      .final_measure = "best_fitness"};
  return course;
}

}  // namespace deme::results
