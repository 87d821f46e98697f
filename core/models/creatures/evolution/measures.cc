#include "core/models/creatures/evolution/measures.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/base/number_text.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/scoring.h"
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

// `value` takes a task's champion that has been examined.
template <typename Value>
Measure OfTaskChampion(const char* name, Kind kind, Value value) {
  return OfRun(name, kind, [value](const Run& run) -> double {
    return run.best().has_nudged_fitness() ? value(run.best()) : kMissing;
  });
}

// `value` takes a champion that has had fresh trials.
template <typename Value>
Measure OfFreshChampion(const char* name, Kind kind, Value value) {
  return OfRun(name, kind, [value](const Run& run) {
    return run.best().has_fresh_fitness() ? AsWritten(std::invoke(value, run.best())) : kMissing;
  });
}

// What the examination's trials, which have no noise, are held against.
float ExaminedFitness(const Champion& champion) {
  return champion.has_noiseless_fitness() ? champion.noiseless_fitness()
                                          : champion.creature().fitness();
}

}  // namespace

bool IsStepSensitive(const Champion& champion) {
  return champion.has_fine_fitness() &&
         evolution::OwesScoreToIntegrator(ExaminedFitness(champion), champion.fine_fitness());
}

bool IsStartSensitive(const Champion& champion) {
  // A creature that scores next to nothing has nothing to lose.
  constexpr float kLeastLoss = 0.05F;
  const float fitness = ExaminedFitness(champion);
  return champion.has_nudged_fitness() &&
         fitness - champion.nudged_fitness() > std::max(std::abs(fitness) / 5, kLeastLoss);
}

void ForgetEnd(Champion& champion) {
  Champion rest;
  *rest.mutable_creature() = std::move(*champion.mutable_creature());
  rest.set_generation(champion.generation());
  champion = std::move(rest);
}

std::vector<std::string> FlagsOf(const Champion& champion) {
  std::vector<std::string> flags;
  if (IsStepSensitive(champion))
    flags.emplace_back("This creature owes its score to the integrator.");
  if (champion.owes_score_to_penetration()) {
    flags.emplace_back("This creature owes its score to sinking deep into another object.");
  }
  if (IsStartSensitive(champion)) {
    flags.emplace_back("This creature's score does not survive a tiny change of its start.");
  }
  return flags;
}

double FitnessOf(const Champion& champion) {
  if (champion.has_fresh_fitness()) return AsWritten(champion.fresh_fitness());
  return champion.has_creature() ? AsWritten(champion.creature().fitness()) : kMissing;
}

v1::Creature ReportedCreature(const Champion& champion, const v1::Evolution& settings) {
  v1::Creature creature = champion.creature();
  if (evolution::NeedsFreshTrials(settings)) creature.clear_fitness();
  if (champion.has_fresh_fitness()) creature.set_fitness(champion.fresh_fitness());
  return creature;
}

double FineFitnessOf(const Champion& champion) {
  return champion.has_fine_fitness() ? AsWritten(champion.fine_fitness()) : kMissing;
}

double StepSensitivityOf(const Champion& champion) {
  if (!champion.has_fine_fitness()) return kMissing;
  return IsStepSensitive(champion) ? 1 : 0;
}

std::vector<Measure> TaskMeasures() {
  return {
      OfTaskChampion("nudged_fitness", Kind::kFinalValue,
                     [](const Champion& best) { return AsWritten(best.nudged_fitness()); }),
      OfTaskChampion("start_sensitive", Kind::kChance, IsStartSensitive),
      OfTaskChampion("deepest_penetration", Kind::kFinalValue,
                     [](const Champion& best) { return AsWritten(best.deepest_penetration()); }),
      OfTaskChampion("owes_to_penetration", Kind::kChance,
                     [](const Champion& best) { return best.owes_score_to_penetration(); })};
}

std::vector<Measure> FreshMeasures() {
  return {OfFreshChampion("selected_fitness", Kind::kFinalValue,
                          [](const Champion& best) { return best.creature().fitness(); }),
          OfFreshChampion("noiseless_fitness", Kind::kFinalValue, &Champion::noiseless_fitness),
          OfFreshChampion("fresh_sd", Kind::kFinalValue, &Champion::fresh_sd),
          OfFreshChampion("fresh_invalid_share", Kind::kAggregate, &Champion::fresh_invalid_share)};
}

std::vector<Measure> CourseMeasures() {
  return {OfRun("steps", Kind::kAggregate,
                [](const Run& run) {
                  return run.trials().has_steps() ? static_cast<double>(run.trials().steps())
                                                  : kMissing;
                }),
          OfRun("distinct_bodies", Kind::kFinalValue,
                [](const Run& run) {
                  return run.steps().empty() ? kMissing : *run.distinct_bodies().rbegin();
                }),
          OfRun("diversity", Kind::kFinalValue, [](const Run& run) {
            return run.steps().empty() ? kMissing : AsWritten(*run.diversity().rbegin());
          })};
}

std::vector<Measure> EvolutionMeasures(const v1::Evolution& settings) {
  std::vector<Measure> measures = {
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
            [](const Run& run) {
              return static_cast<double>(run.trials().total() + run.trials().extra());
            }),
      ShareOfTrials("invalid_share", InvalidTrials),
      ShareOfTrials("inverted_share", &Trials::inverted),
      ShareOfTrials("penetrated_share", &Trials::penetrated),
      ShareOfTrials("diverged_share", &Trials::diverged),
  };
  std::ranges::move(CourseMeasures(), std::back_inserter(measures));
  if (settings.has_task()) std::ranges::move(TaskMeasures(), std::back_inserter(measures));
  std::ranges::move(FreshMeasures(), std::back_inserter(measures));
  return measures;
}

}  // namespace deme
