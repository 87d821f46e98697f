#include "core/models/creatures/evolution/measures.h"

#include <functional>
#include <set>

#include "absl/strings/str_split.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"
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

// `value` takes the best champion, if that has the field that `has` asks about.
template <typename Value>
Measure OfChampion(const char* name, Kind kind, bool (Champion::*has)() const, Value value) {
  return OfRun(name, kind, [has, value](const Run& run) {
    return (run.best().*has)() ? AsWritten(static_cast<float>(std::invoke(value, run.best())))
                               : kMissing;
  });
}

// What the examination's trials, which have no noise, are held against.
float ExaminedFitness(const Champion& champion) {
  return champion.has_noiseless_fitness() ? champion.noiseless_fitness()
                                          : champion.creature().fitness();
}

}  // namespace

evolution::Doubts DoubtsAbout(const Champion& champion) {
  const float fitness = ExaminedFitness(champion);
  return {.integrator = champion.has_fine_fitness() &&
                        evolution::OwesScoreToIntegrator(fitness, champion.fine_fitness()),
          .penetration = champion.owes_score_to_penetration(),
          .start = champion.has_nudged_fitness() &&
                   evolution::OwesScoreToStart(fitness, champion.nudged_fitness()),
          .validity = champion.fresh_invalid_share() > 0};
}

void ForgetEnd(Champion& champion) {
  Champion rest;
  *rest.mutable_creature() = std::move(*champion.mutable_creature());
  rest.set_generation(champion.generation());
  champion = std::move(rest);
}

double FitnessOf(const Champion& champion) {
  if (champion.has_checked_fitness()) return AsWritten(champion.checked_fitness());
  if (champion.has_fresh_fitness()) return AsWritten(champion.fresh_fitness());
  return champion.has_creature() ? AsWritten(champion.creature().fitness()) : kMissing;
}

std::vector<std::string> MeasureNames(const v1::Evolution& settings) {
  std::vector<std::string> names;
  for (const auto& measure : settings.rules().measures()) names.emplace_back(measure.name());
  return names;
}

absl::Status CheckMeasureNames(const v1::Evolution& settings) {
  if (settings.rules().measures().empty()) return absl::OkStatus();
  // Columns of runs.csv, population.csv and the table of `deme evaluate`, and the descriptors.
  std::set<std::string> taken = absl::StrSplit(
      "condition name replicate seed status failure hash generations champion champion_generation "
      "invalid inverted penetrated diverged body fault target_error "
      "generation island id parent mate age fitness creature terrain reached sd trials cause "
      "ending second_fitness flagged cells muscle_share rigid_share horizontal_share contact "
      "height",
      ' ');
  v1::Evolution any_task;
  any_task.set_task("");
  for (const Measure& measure : EvolutionMeasures(any_task)) taken.insert(measure.name);
  for (const std::string& name : MeasureNames(settings)) {
    if (taken.contains(name))
      return Refusal("evolution.rules.measures.", name,
                     ": deme has a column or descriptor of that name; choose another");
  }
  return absl::OkStatus();
}

std::vector<Measure> EvolutionMeasures(const v1::Evolution& settings) {
  using enum Measure::Kind;
  constexpr auto kOwn = &Champion::has_fine_fitness;
  constexpr auto kTask = &Champion::has_nudged_fitness;
  constexpr auto kFresh = &Champion::has_fresh_fitness;
  std::vector<Measure> measures = {
      OfRun("first_fitness", kFinalValue, [](const Run& run) { return FitnessOf(run.first()); }),
      OfRun("best_fitness", kFinalValue, [](const Run& run) { return FitnessOf(run.best()); }),
      OfChampion("fine_fitness", kFinalValue, kOwn, &Champion::fine_fitness),
      OfRun("mean_fitness", kFinalValue,
            [](const Run& run) { return *run.mean_fitness().rbegin(); }),
      OfChampion("step_sensitive", kChance, kOwn,
                 [](const Champion& best) { return DoubtsAbout(best).integrator; }),
      OfRun("evaluations", kAggregate,
            [](const Run& run) {
              return static_cast<double>(run.trials().total() + run.trials().extra());
            }),
      ShareOfTrials("invalid_share", InvalidTrials),
      ShareOfTrials("inverted_share", &Trials::inverted),
      ShareOfTrials("penetrated_share", &Trials::penetrated),
      ShareOfTrials("diverged_share", &Trials::diverged),
      // Runs of the first release lack these three.
      OfRun("steps", kAggregate,
            [](const Run& run) {
              return run.trials().has_steps() ? static_cast<double>(run.trials().steps())
                                              : kMissing;
            }),
      OfRun("distinct_bodies", kFinalValue,
            [](const Run& run) {
              return run.steps().empty() ? kMissing : *run.distinct_bodies().rbegin();
            }),
      OfRun("diversity", kFinalValue, [](const Run& run) {
        return run.steps().empty() ? kMissing : AsWritten(*run.diversity().rbegin());
      })};
  if (settings.has_task()) {
    measures.insert(
        measures.end(),
        {OfChampion("nudged_fitness", kFinalValue, kTask, &Champion::nudged_fitness),
         OfChampion("start_sensitive", kChance, kTask,
                    [](const Champion& best) { return DoubtsAbout(best).start; }),
         OfChampion("deepest_penetration", kFinalValue, kTask, &Champion::deepest_penetration),
         OfChampion("owes_to_penetration", kChance, kTask, &Champion::owes_score_to_penetration)});
  }
  measures.insert(
      measures.end(),
      {OfChampion("selected_fitness", kFinalValue,
                  settings.checks() ? &Champion::has_creature : kFresh,
                  [](const Champion& best) { return best.creature().fitness(); }),
       OfChampion("noiseless_fitness", kFinalValue, kFresh, &Champion::noiseless_fitness),
       OfChampion("fresh_sd", kFinalValue, kFresh, &Champion::fresh_sd),
       OfChampion("fresh_invalid_share", kAggregate, kFresh, &Champion::fresh_invalid_share)});
  if (!settings.has_task()) return measures;
  measures.push_back(OfRun("best_episode", kFinalValue, [](const Run& run) {
    return run.has_best_episode() ? AsWritten(run.best_episode().fitness()) : kMissing;
  }));
  for (int index = 0; const std::string& name : MeasureNames(settings)) {
    measures.push_back(OfRun(name.c_str(), kFinalValue, [i = index++](const Run& run) {
      return i < run.best().measures_size() ? AsWritten(run.best().measures(i)) : kMissing;
    }));
  }
  return measures;
}

}  // namespace deme
