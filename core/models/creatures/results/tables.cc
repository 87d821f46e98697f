#include "core/models/creatures/results/tables.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "core/base/number_text.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/finals.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/results/costs.h"
#include "core/models/creatures/results/creature_files.h"
#include "core/results/outcome_tables.h"
#include "core/results/step_tables.h"

namespace deme::results {
namespace {

using stats::kMissing;
using stats::Ratio;
using Run = v1::EvolutionRecord::Run;

bool HasLaterColumns(const TableContext& context) { return context.options.version > 1; }

// Of the conditions that are looked at for the names of their measures.
constexpr int64_t kMostLookedAt = 100'000;

bool MayHaveRules(const Design& design) {
  return evolution::HasRules(design.experiment().evolution()) || design.Varies("evolution.rules");
}

Columns MeasuresOfRules(const Design& design) {
  const Columns of_base = MeasureNames(design.experiment().evolution());
  std::set names(of_base.begin(), of_base.end());
  const int64_t conditions =
      design.Varies("evolution.rules.measures") ? std::min(design.conditions(), kMostLookedAt) : 0;
  for (int64_t condition = 0; condition < conditions; ++condition) {
    if (const auto settings = design.SharedSettings(condition); settings.ok())
      std::ranges::copy(MeasureNames((*settings)->evolution()), std::inserter(names, names.end()));
  }
  return {names.begin(), names.end()};
}

// Empty unless PPO trains in some condition.
Columns TrainingColumns(const Design& design) {
  const bool varies =
      design.Varies("evolution.algorithm") || design.Varies("evolution.learning.method");
  const int64_t conditions = varies ? std::min(design.conditions(), kMostLookedAt) : 1;
  for (int64_t condition = 0; condition < conditions; ++condition) {
    const auto settings = design.SharedSettings(condition);
    if (settings.ok() && evolution::UsesPpo((*settings)->evolution()))
      return {evolution::kPpoFigures.begin(), evolution::kPpoFigures.end()};
  }
  return {};
}

double TrainingFigure(const Run& run, int row, size_t figure) {
  if (run.training().empty()) return kMissing;
  return AsWritten(run.training(static_cast<int>(row * evolution::kPpoFigures.size() + figure)));
}

// What only a finished run has, as far as some condition may have it.
Columns ChampionColumns(const Design& design) {
  const v1::Evolution& base = design.experiment().evolution();
  const bool has_task = base.has_task() || design.Varies("evolution.task");
  const bool has_checks = base.checks() || design.Varies("evolution.checks");
  const bool has_fresh = (has_task && has_checks) || evolution::NeedsFreshTrials(base) ||
                         design.Varies("evolution.noise") || design.Varies("evolution.trials") ||
                         design.Varies("evolution.give_up");
  Columns columns;
  const auto add = [&](bool applies, const Columns& more) {
    if (applies) columns = Joined(std::move(columns), more);
  };
  add(has_task,
      {"nudged_fitness", "start_sensitive", "deepest_penetration", "owes_to_penetration"});
  add(has_fresh || has_checks, {"selected_fitness"});
  add(has_fresh, {"noiseless_fitness", "fresh_sd", "fresh_invalid_share"});
  add(has_task && has_checks, {"best_episode"});
  return Joined(std::move(columns), MeasuresOfRules(design));
}

class Runs final : public RunsTable {
 public:
  explicit Runs(const TableContext& context)
      : RunsTable(
            context, "generations",
            {"first_fitness", "best_fitness", "evaluations", "champion", "champion_generation",
             "fine_fitness", "step_sensitive", "invalid", "inverted", "penetrated", "diverged"}),
        of_champion_(ChampionColumns(context.design)),
        has_rules_(MayHaveRules(context.design)) {
    if (HasLaterColumns(context))
      AddColumns(Joined({"body", "steps", "distinct_bodies", "diversity"}, of_champion_));
    if (has_rules_) AddColumns({"fault"});
  }

 private:
  void Reset(const Condition& condition) override {
    awaits_fresh_trials_ = evolution::NeedsFreshTrials(condition.settings.evolution());
    measures_ = EvolutionMeasures(condition.settings.evolution());
  }

  void PutMeasures(const Columns& names, const StoredBlock& block, int index,
                   bool are_known = true) {
    for (const std::string& name : names) {
      const auto measure = std::ranges::find(measures_, name, &Measure::name);
      Put(are_known && measure != measures_.end() ? measure->value(*block.last, index) : kMissing);
    }
  }

  void PutRun(const StoredBlock& block, int index) override {
    const Run& run = block.last->evolution().runs(index);
    const v1::EvolutionRecord::Trials& trials = run.trials();
    // A run that is being extended still has what its former end found out.
    const bool done = block.status == RunStatus::kDone;
    // Until then, all that is known of such a champion is its luckiest score.
    PutMeasures({"first_fitness", "best_fitness"}, block, index, done || !awaits_fresh_trials_);
    champion_ = run.has_best() ? CreaturePath(block.block, index, "best") : "";
    Put(trials.total() + trials.extra(), champion_,
        run.has_best() ? Cell(int64_t{run.best().generation()}) : Cell());
    PutMeasures({"fine_fitness", "step_sensitive"}, block, index, done);
    Put(InvalidTrials(trials), trials.inverted(), trials.penetrated(), trials.diverged());
  }

  void PutLater(const StoredBlock& block, int index) override {
    if (!HasLaterColumns(context())) return;
    body_ = BodyText(block.last->evolution().runs(index).best().creature().body());
    Put(body_);
    PutMeasures({"steps", "distinct_bodies", "diversity"}, block, index);
    const bool done = block.status == RunStatus::kDone;
    PutMeasures(of_champion_, block, index, done);
    if (has_rules_ && done) Put(block.last->evolution().runs(index).fault());
  }

  Columns of_champion_;
  bool has_rules_;
  std::vector<Measure> measures_;
  bool awaits_fresh_trials_ = false;
  std::string champion_;
  std::string body_;
};

class Series final : public SeriesTable {
 public:
  explicit Series(const TableContext& context)
      : SeriesTable(context, {"replicate", "generation", "best", "mean", "best_so_far", "invalid",
                              "evaluations", "inverted", "penetrated", "diverged"}),
        training_(TrainingColumns(context.design)) {
    if (HasLaterColumns(context)) AddColumns({"steps", "distinct_bodies", "diversity"});
    if (context.options.version > 2) AddColumns({"steps_so_far"});
    AddColumns(training_);
  }

 private:
  void Reset(const Condition& /*condition*/) override { steps_so_far_.clear(); }

  double StepsSoFar(const StepRow& row, int index) {
    const std::pair stretch(row.stretch->block().first_replicate(), row.stretch->first_step());
    if (std::exchange(stretch_, stretch) != stretch) steps_so_far_.clear();
    std::vector<double>& of_run = steps_so_far_[index];
    if (of_run.empty()) of_run = EvolutionCosts().steps_so_far(*row.stretch, index);
    return of_run[row.row];
  }

  absl::Status AddRows(const StepRow& row, int index) override {
    const Run& run = row.stretch->evolution().runs(index);
    const int i = row.row;
    const bool has_steps = !run.steps().empty();
    Put(row.stretch->block().first_replicate() + index, row.step, AsWritten(run.best_fitness(i)),
        run.mean_fitness(i), AsWritten(run.best_so_far(i)),
        int64_t{run.inverted(i)} + run.penetrated(i) + run.diverged(i),
        run.evaluations(i) + (has_steps ? run.extra_trials(i) : 0), run.inverted(i),
        run.penetrated(i), run.diverged(i));
    if (has_steps && HasLaterColumns(context()))
      Put(run.steps(i), run.distinct_bodies(i), AsWritten(run.diversity(i)));
    if (has_steps && context().options.version > 2) Put(StepsSoFar(row, index));
    for (size_t figure = 0; figure < training_.size(); ++figure)
      Put(TrainingFigure(run, i, figure));
    return EndRow();
  }

  Columns training_;
  // By run, for the stretch with this first replicate and generation.
  std::map<int, std::vector<double>> steps_so_far_;
  std::pair<int64_t, int64_t> stretch_;
};

class Population final : public SeriesTable {
 public:
  explicit Population(const TableContext& context)
      : SeriesTable(context, {"replicate", "generation", "island", "id", "parent", "mate", "age",
                              "fitness", "body"}),
        measures_(MeasuresOfRules(context.design)) {
    AddColumns(measures_);
  }

 private:
  void Reset(const Condition& condition) override {
    own_measures_ = MeasureNames(condition.settings.evolution());
    width_ = condition.settings.evolution().width();
    cells_ = width_ * condition.settings.evolution().height();
  }

  absl::Status AddRows(const StepRow& row, int index) override {
    const bool lists_all = experiment().record().population() == v1::Record::EVERY;
    if (!lists_all && !row.ends_run) return absl::OkStatus();
    const v1::Census& census =
        row.stretch->evolution().runs(index).censuses(lists_all ? row.row : 0);
    const auto id = [](int64_t number) { return number < 0 ? Cell() : Cell(number); };
    for (int i = 0; i < census.ids_size(); ++i) {
      const std::string body =
          BodyText(std::string_view(census.structures()).substr(i * cells_, cells_), width_);
      Put(row.stretch->block().first_replicate() + index, row.step, census.islands(i),
          id(census.ids(i)), id(census.parents(i)), id(census.mates(i)), census.ages(i),
          AsWritten(census.fitness(i)), body);
      const auto count = static_cast<int>(own_measures_.size());
      const int stride = census.measures_size() / census.ids_size();
      for (const std::string& name : measures_) {
        const auto place =
            static_cast<int>(std::ranges::find(own_measures_, name) - own_measures_.begin());
        Put(place < count ? AsWritten(census.measures(i * stride + place)) : kMissing);
      }
      DEME_RETURN_IF_ERROR(EndRow());
    }
    return absl::OkStatus();
  }

  Columns measures_;
  Columns own_measures_;
  size_t width_ = 0;
  size_t cells_ = 0;
};

// One generation, over runs.
struct GenerationSums {
  stats::Moments best_so_far;
  stats::Moments best;
  stats::Moments mean;
  std::array<stats::Moments, evolution::kPpoFigures.size()> training;
  int64_t evaluations = 0;
  int64_t inverted = 0;
  int64_t penetrated = 0;
  int64_t diverged = 0;
};

Columns SummaryColumns() {
  Columns columns = {"generation"};
  for (const char* prefix : {"", "best_", "mean_"}) {
    columns = Joined(std::move(columns), EstimateColumns(prefix));
  }
  return Joined(std::move(columns),
                {"invalid_share", "inverted_share", "penetrated_share", "diverged_share"});
}

class Summary final : public SummaryTable<GenerationSums> {
 public:
  explicit Summary(const TableContext& context)
      : SummaryTable(context, SummaryColumns(), /*rows_per_step=*/1),
        training_(TrainingColumns(context.design)) {
    AddColumns(training_);
  }

 private:
  void Merge(const StepRow& row, GenerationSums& sums) const override {
    for (const Run& run : row.stretch->evolution().runs()) {
      sums.best_so_far.Add(AsWritten(run.best_so_far(row.row)));
      sums.best.Add(AsWritten(run.best_fitness(row.row)));
      sums.mean.Add(run.mean_fitness(row.row));
      for (size_t i = 0; i < training_.size(); ++i)
        sums.training[i].Add(TrainingFigure(run, row.row, i));
      sums.evaluations += run.evaluations(row.row);
      sums.inverted += run.inverted(row.row);
      sums.penetrated += run.penetrated(row.row);
      sums.diverged += run.diverged(row.row);
    }
  }

  absl::Status AddRows(int64_t step, const GenerationSums& sums) override {
    Put(step, sums.best_so_far.Mean(), sums.best.Mean(), sums.mean.Mean());
    for (const int64_t trials : {sums.inverted + sums.penetrated + sums.diverged, sums.inverted,
                                 sums.penetrated, sums.diverged}) {
      Put(Ratio(trials, sums.evaluations));
    }
    for (size_t i = 0; i < training_.size(); ++i) Put(sums.training[i].Mean().mean);
    return EndRow();
  }

  Columns training_;
};

// A table of what only finished runs have.
class FinishedRunsTable : public ConditionTable {
 public:
  using ConditionTable::ConditionTable;

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) final {
    if (block.status != RunStatus::kDone) return absl::OkStatus();
    for (int index = 0; index < block.block.runs(); ++index) {
      DEME_RETURN_IF_ERROR(AddRun(block.block, index, block.last->evolution().runs(index)));
    }
    return absl::OkStatus();
  }

 private:
  virtual absl::Status AddRun(const v1::Block& block, int index, const Run& run) = 0;
};

class Lineage final : public FinishedRunsTable {
 public:
  explicit Lineage(const TableContext& context)
      : FinishedRunsTable(context, {"replicate", "generation", "fitness", "body"}) {}

 private:
  absl::Status AddRun(const v1::Block& block, int index, const Run& run) override {
    for (const v1::EvolutionRecord::Ancestor& ancestor : run.best().lineage()) {
      DEME_RETURN_IF_ERROR(AddRow(block.first_replicate() + index, ancestor.generation(),
                                  AsWritten(ancestor.fitness()), BodyText(ancestor.body())));
    }
    return absl::OkStatus();
  }
};

class Archive final : public FinishedRunsTable {
 public:
  explicit Archive(const TableContext& context)
      : FinishedRunsTable(context, {"replicate", "x", "y", "fitness", "body", "creature"}) {}

 private:
  absl::Status AddRun(const v1::Block& block, int index, const Run& run) override {
    for (const v1::EvolutionRecord::Elite& elite : run.archive()) {
      DEME_RETURN_IF_ERROR(AddRow(
          block.first_replicate() + index, elite.x(), elite.y(),
          AsWritten(elite.creature().fitness()), BodyText(elite.creature().body()),
          KeepsEliteFiles(experiment()) ? CreaturePath(block, index, EliteName(elite)) : ""));
    }
    return absl::OkStatus();
  }
};

// Judged by the values that occur, since the conditions may be too many to look at.
bool MayUseMapElites(const v1::Experiment& experiment) {
  const auto names_it = [](const std::string& json) {
    return absl::StrContains(json, "\"map_elites\"");
  };
  const auto sweeps_it = [&](const v1::Axis& axis) {
    return std::ranges::any_of(axis.values(), names_it);
  };
  const auto sets_it = [&](const v1::NamedCondition& condition) {
    return std::ranges::any_of(condition.settings(), names_it, &v1::Setting::value);
  };
  return experiment.evolution().algorithm() == v1::Evolution::MAP_ELITES ||
         std::ranges::any_of(experiment.sweep(), sweeps_it) ||
         std::ranges::any_of(experiment.conditions(), sets_it);
}

}  // namespace

std::string BodyText(std::string_view cells, size_t width) {
  std::string text;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    if (cell > 0 && cell % width == 0) text += '|';
    text += static_cast<char>('0' + cells[cell]);
  }
  return text;
}

std::vector<Table> EvolutionTables(const v1::Experiment& experiment) {
  std::vector<Table> tables = CommonTables<Runs, Series, Summary>(experiment);
  tables.push_back({.name = "lineage", .writer = MakeWriter<Lineage>, .by_run = true});
  tables.push_back({.name = "archive",
                    .writer = MakeWriter<Archive>,
                    .by_run = true,
                    .present = MayUseMapElites(experiment)});
  tables.push_back({.name = "population",
                    .writer = MakeWriter<Population>,
                    .by_run = true,
                    .by_step = experiment.record().population() == v1::Record::EVERY,
                    .present = experiment.record().population() != v1::Record::NONE});
  return tables;
}

}  // namespace deme::results
