#include "core/models/ecosystem/results/tables.h"

#include <algorithm>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/model/target.h"
#include "core/models/ecosystem/results/extinction.h"
#include "core/models/ecosystem/runs/events.h"
#include "core/models/ecosystem/runs/measures.h"
#include "core/models/ecosystem/runs/record.h"
#include "core/results/outcome_tables.h"
#include "core/results/step_tables.h"

namespace deme::results {
namespace {

using ecosystem::FromFixed;
using stats::Ratio;

// Judged by the keys that vary, since the conditions may be too many to look at.
bool HasSpeedColumns(const v1::Experiment& experiment) {
  const auto is_heredity = [](const std::string& key) {
    return absl::StartsWith(key, "ecosystem.heredity");
  };
  const auto sets_heredity = [&](const v1::NamedCondition& condition) {
    return std::ranges::any_of(condition.settings(), is_heredity, &v1::Setting::key);
  };
  return HasHeritableSpeed(experiment.ecosystem()) ||
         std::ranges::any_of(experiment.sweep(), is_heredity, &v1::Axis::key) ||
         std::ranges::any_of(experiment.sample().factors(), is_heredity,
                             &v1::Sample::Factor::name) ||
         std::ranges::any_of(experiment.conditions(), sets_heredity);
}

// `path` has a key's parts, with dots or slashes between them.
bool IsKeyThatRepeatsOrRemoves(const std::string& path) {
  const std::vector<std::string> parts = absl::StrSplit(path, absl::ByAnyChar("./"));
  if (parts.size() < 3 || parts[1] != "events") return false;
  const auto key = std::find_if(parts.begin() + 2, parts.end(), [](const std::string& part) {
    return absl::ascii_isalpha(part[0]);
  });
  return key != parts.end() && (*key == "every" || *key == "remove" || *key == "remove_share");
}

// A design may set such a key, or whole events that have one.
bool SetsRepeatOrRemoval(const std::string& key, const std::string& json = "0") {
  if (key != "ecosystem" && !absl::StartsWith(key, "ecosystem.events")) return false;
  const auto leaves = nlohmann::json::parse(json, nullptr, /*allow_exceptions=*/false).flatten();
  for (const auto& leaf : leaves.items()) {
    if (IsKeyThatRepeatsOrRemoves(key + leaf.key())) return true;
  }
  return false;
}

// Whether tables count the added and the removed. Judged like the columns for speed.
bool HasEventColumns(const v1::Experiment& experiment) {
  bool found = RepeatsOrRemoves(experiment.ecosystem());
  for (const v1::Axis& axis : experiment.sweep()) {
    found = found || SetsRepeatOrRemoval(axis.key());
    for (const std::string& value : axis.values()) {
      found = found || SetsRepeatOrRemoval(axis.key(), value);
    }
  }
  for (const v1::Sample::Factor& factor : experiment.sample().factors()) {
    found = found || SetsRepeatOrRemoval(factor.name());
  }
  for (const v1::NamedCondition& condition : experiment.conditions()) {
    for (const v1::Setting& setting : condition.settings()) {
      found = found || SetsRepeatOrRemoval(setting.key(), setting.value());
    }
  }
  return found;
}

Columns WithSpeed(const TableContext& context, Columns columns) {
  if (!HasSpeedColumns(context.design.experiment())) return columns;
  return Joined(std::move(columns), {"mean_speed", "sd_speed"});
}

Columns RunColumns(const v1::Experiment& experiment) {
  Columns columns;
  const auto add_each = [&](std::initializer_list<const char*> prefixes) {
    for (const char* prefix : prefixes) {
      for (const auto& species : experiment.ecosystem().species()) {
        columns.push_back(prefix + species.name());
      }
    }
  };
  add_each({"final_", "extinct_day_"});
  columns.emplace_back("dominant");
  add_each({"creature_days_", "born_", "died_", "eaten_"});
  if (HasEventColumns(experiment)) add_each({"added_", "removed_"});
  if (HasSpeedColumns(experiment)) add_each({"mean_speed_", "sd_speed_"});
  if (experiment.has_target()) columns.emplace_back(kTargetError);
  return columns;
}

class Runs final : public RunsTable {
 public:
  explicit Runs(const TableContext& context)
      : RunsTable(context, "days", RunColumns(context.design.experiment())),
        has_speed_(HasSpeedColumns(experiment())),
        has_events_(HasEventColumns(experiment())) {}

 private:
  void Reset(const Condition& condition) override {
    if (has_events_) calendar_ = CalendarOf(condition.settings.ecosystem());
  }

  void PutRun(const StoredBlock& block, int index) override {
    const EcosystemRun run(*block.last, index);
    const auto& species = experiment().ecosystem().species();
    totals_.clear();
    for (int i = 0; i < species.size(); ++i) totals_.push_back(run.totals(i));

    PutEach(&SpeciesTotals::population);
    PutEach([](const SpeciesTotals& totals) {
      return totals.extinct_day == 0 ? Cell() : Cell(int64_t{totals.extinct_day});
    });
    const std::optional<int> dominant = DominantSpecies(run.populations());
    Put(dominant ? Cell(species[*dominant].name()) : Cell());
    PutEach(&SpeciesTotals::creature_days);
    PutEach(&SpeciesTotals::born);
    PutEach(&SpeciesTotals::died);
    PutEach([](const SpeciesTotals& totals) { return FromFixed(totals.eaten); });
    if (has_events_) {
      const int64_t last_day = block.last->end_step() - 1;
      for (int i = 0; i < species.size(); ++i) Put(calendar_.NewcomersUpTo(last_day, i));
      PutEach(&SpeciesTotals::removed);
    }
    if (has_speed_) {
      PutEach(&SpeciesTotals::mean_speed);
      PutEach(&SpeciesTotals::sd_speed);
    }
    if (experiment().has_target()) Put(TargetError(*block.last, index));
  }

  template <typename Value>
  void PutEach(Value value) {
    for (const SpeciesTotals& totals : totals_) Put(std::invoke(value, totals));
  }

  bool has_speed_;
  bool has_events_;
  ecosystem::Calendar calendar_;
  std::vector<SpeciesTotals> totals_;
};

Columns SeriesColumns(const TableContext& context) {
  Columns columns = {"replicate", "day",  "species",        "population",
                     "born",      "died", "mean_feed_score"};
  if (HasEventColumns(context.design.experiment())) {
    columns.insert(columns.end(), {"added", "removed"});
  }
  return WithSpeed(context, std::move(columns));
}

class Series final : public SeriesTable {
 public:
  explicit Series(const TableContext& context)
      : SeriesTable(context, SeriesColumns(context)), has_events_(HasEventColumns(experiment())) {}

 private:
  void Reset(const Condition& condition) override {
    if (has_events_) calendar_ = CalendarOf(condition.settings.ecosystem());
  }

  absl::Status AddRows(const StepRow& row, int run) override {
    const auto& species = experiment().ecosystem().species();
    const EcosystemLayout layout{row.rows, species.size()};
    const v1::EcosystemRecord::Series& series = row.stretch->ecosystem().series();
    const std::vector<uint64_t> added = calendar_.ChangesOn(row.step).newcomers;
    for (int kind = 0; kind < species.size(); ++kind) {
      const int i = layout.SeriesIndex(run, row.row, kind);
      Put(row.stretch->block().first_replicate() + run, row.step, species[kind].name(),
          series.population(i), series.born(i), series.died(i),
          Ratio(FromFixed(series.feed_score(i)), series.foragers(i)));
      if (has_events_) {
        Put(added.empty() ? 0 : added[kind], series.removed().empty() ? 0 : series.removed(i));
      }
      if (series.mean_speed_size() > 0 && series.population(i) > 0) {
        Put(series.mean_speed(i), series.sd_speed(i));
      }
      DEME_RETURN_IF_ERROR(EndRow());
    }
    return absl::OkStatus();
  }

  bool has_events_;
  ecosystem::Calendar calendar_;
};

// One species on one day, over runs.
struct DaySums {
  stats::ExactMoments population;
  int64_t runs_at_zero = 0;
  // In fixed point.
  __uint128_t mean_speed = 0;
  __uint128_t sd_speed = 0;
  int64_t runs_with_speed = 0;
};

class Summary final : public SummaryTable<std::vector<DaySums>> {
 public:
  explicit Summary(const TableContext& context)
      : SummaryTable(
            context,
            WithSpeed(context, Joined(Joined({"day", "species"}, EstimateColumns()), {"extinct"})),
            context.design.experiment().ecosystem().species_size()) {}

 private:
  void Merge(const StepRow& row, std::vector<DaySums>& days) const override {
    const EcosystemLayout layout{row.rows, experiment().ecosystem().species_size()};
    const v1::EcosystemRecord::Sums& sums = row.stretch->ecosystem().sums();
    const int64_t runs = row.stretch->block().runs();
    days.resize(layout.species_count);
    for (int species = 0; species < layout.species_count; ++species) {
      const int i = layout.SumsIndex(row.row, species);
      DaySums& day = days[species];
      day.population.Add(runs, sums.population(i), sums.population_squared(i));
      day.runs_at_zero += sums.runs_at_zero(i);
      if (sums.mean_speed_size() == 0) continue;
      day.mean_speed += sums.mean_speed(i);
      day.sd_speed += sums.sd_speed(i);
      day.runs_with_speed += runs - sums.runs_at_zero(i);
    }
  }

  absl::Status AddRows(int64_t step, const std::vector<DaySums>& days) override {
    for (int species = 0; species < std::ssize(days); ++species) {
      const DaySums& day = days[species];
      const stats::Estimate population = day.population.Mean();
      Put(step, experiment().ecosystem().species(species).name(), population,
          Ratio(day.runs_at_zero, population.n));
      if (day.runs_with_speed > 0) {
        Put(Ratio(day.mean_speed, day.runs_with_speed) * ecosystem::kFixedUnit,
            Ratio(day.sd_speed, day.runs_with_speed) * ecosystem::kFixedUnit);
      }
      DEME_RETURN_IF_ERROR(EndRow());
    }
    return absl::OkStatus();
  }
};

// conditions.csv, with the species that has the most creatures over all runs.
class Conditions final : public ConditionsTable {
 public:
  explicit Conditions(const TableContext& context) : ConditionsTable(context, {"dominant"}) {}

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    for (int64_t index = 0; block.counted && index < block.block.runs(); ++index) {
      const EcosystemRun run(*block.last, index);
      for (size_t i = 0; i < populations_.size(); ++i) populations_[i] += run.populations()[i];
    }
    return absl::OkStatus();
  }

 private:
  void Reset(const Condition& /*condition*/) override {
    populations_.assign(experiment().ecosystem().species_size(), 0);
  }

  void PutMore() override {
    if (const std::optional<int> dominant = DominantSpecies(populations_)) {
      Put(experiment().ecosystem().species(*dominant).name());
    }
  }

  // Final, by species, summed over runs.
  std::vector<uint64_t> populations_;
};

}  // namespace

std::vector<Table> EcosystemTables(const v1::Experiment& experiment) {
  std::vector<Table> tables =
      CommonTables<Runs, Series, Summary, Conditions, EcosystemOutcomes>(experiment);
  tables.push_back({.name = "extinction", .writer = MakeWriter<ExtinctionTable>});
  return tables;
}

}  // namespace deme::results
