#include "core/models/creatures/evolution/measures.h"

#include "core/base/number_text.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/stats/estimate.h"

namespace deme {
namespace {

using stats::kMissing;
using stats::Ratio;
using Champion = v1::EvolutionRecord::Champion;
using Kind = Measure::Kind;
using Run = v1::EvolutionRecord::Run;
using Trials = v1::EvolutionRecord::Trials;

// `value` takes a `Run`.
template <typename Value>
Measure OfRun(const char* name, Kind kind, Value value) {
  return {name, kind, [value](const v1::Stretch& stretch, int64_t run) -> double {
            return value(stretch.evolution().runs(static_cast<int>(run)));
          }};
}

// `count` picks some of the `Trials`.
template <typename Count>
Measure ShareOfTrials(const char* name, Count count) {
  return OfRun(name, Kind::kAggregate, [count](const Run& run) {
    return Ratio(std::invoke(count, run.trials()), run.trials().total());
  });
}

}  // namespace

bool IsStepSensitive(const Champion& champion) {
  return champion.has_fine_fitness() &&
         evolution::OwesScoreToIntegrator(champion.creature().fitness(), champion.fine_fitness());
}

double FitnessOf(const Champion& champion) {
  return champion.has_creature() ? AsWritten(champion.creature().fitness()) : kMissing;
}

double FineFitnessOf(const Champion& champion) {
  return champion.has_fine_fitness() ? AsWritten(champion.fine_fitness()) : kMissing;
}

double StepSensitivityOf(const Champion& champion) {
  if (!champion.has_fine_fitness()) return kMissing;
  return IsStepSensitive(champion) ? 1 : 0;
}

std::vector<Measure> EvolutionMeasures() {
  return {
      OfRun("first_fitness", Kind::kFinalValue,
            [](const Run& run) { return FitnessOf(run.first()); }),
      OfRun("best_fitness", Kind::kFinalValue,
            [](const Run& run) { return FitnessOf(run.best()); }),
      OfRun("fine_fitness", Kind::kFinalValue,
            [](const Run& run) { return FineFitnessOf(run.best()); }),
      OfRun("mean_fitness", Kind::kFinalValue,
            [](const Run& run) { return *run.mean_fitness().rbegin(); }),
      OfRun("step_sensitive", Kind::kChance,
            [](const Run& run) { return StepSensitivityOf(run.best()); }),
      OfRun("evaluations", Kind::kAggregate,
            [](const Run& run) { return static_cast<double>(run.trials().total()); }),
      ShareOfTrials("invalid_share", InvalidTrials),
      ShareOfTrials("inverted_share", &Trials::inverted),
      ShareOfTrials("penetrated_share", &Trials::penetrated),
      ShareOfTrials("diverged_share", &Trials::diverged),
  };
}

}  // namespace deme
