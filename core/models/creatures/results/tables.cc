#include "core/models/creatures/results/tables.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "core/base/number_text.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/results/creature_files.h"
#include "core/results/outcome_tables.h"
#include "core/results/step_tables.h"

namespace deme::results {
namespace {

using stats::kMissing;
using stats::Ratio;
using Run = v1::EvolutionRecord::Run;

// Rows of material codes, top row first, joined by bars.
std::string BodyText(const v1::Body& body) {
  std::string text;
  for (size_t cell = 0; cell < body.cells().size(); ++cell) {
    if (cell > 0 && cell % body.width() == 0) text += '|';
    text += static_cast<char>('0' + body.cells()[cell]);
  }
  return text;
}

// None unless some condition may have a task.
std::vector<Measure> TaskColumns(const Design& design) {
  const bool may_have_task =
      design.experiment().evolution().has_task() || design.Varies("evolution.task");
  return may_have_task ? TaskMeasures() : std::vector<Measure>();
}

Columns RunColumns(const Design& design) {
  Columns columns = {
      "first_fitness", "best_fitness",   "evaluations", "champion", "champion_generation",
      "fine_fitness",  "step_sensitive", "invalid",     "inverted", "penetrated",
      "diverged"};
  for (const Measure& measure : TaskColumns(design)) columns.push_back(measure.name);
  return columns;
}

class Runs final : public RunsTable {
 public:
  explicit Runs(const TableContext& context)
      : RunsTable(context, "generations", RunColumns(context.design)),
        of_task_(TaskColumns(context.design)) {}

 private:
  void PutRun(const StoredBlock& block, int index) override {
    const Run& run = block.last->evolution().runs(index);
    const v1::EvolutionRecord::Champion& best = run.best();
    const v1::EvolutionRecord::Trials& trials = run.trials();
    champion_ = run.has_best() ? BestChampionPath(block.block, index) : "";
    Put(FitnessOf(run.first()), FitnessOf(best), trials.total(), champion_,
        run.has_best() ? Cell(int64_t{best.generation()}) : Cell());
    // A run that is being extended still has these from its former end.
    const bool done = block.status == RunStatus::kDone;
    Put(done ? FineFitnessOf(best) : kMissing, done ? StepSensitivityOf(best) : kMissing);
    Put(InvalidTrials(trials), trials.inverted(), trials.penetrated(), trials.diverged());
    for (const Measure& measure : of_task_)
      Put(done ? measure.value(*block.last, index) : kMissing);
  }

  std::vector<Measure> of_task_;
  std::string champion_;
};

class Series final : public SeriesTable {
 public:
  explicit Series(const TableContext& context)
      : SeriesTable(context, {"replicate", "generation", "best", "mean", "best_so_far", "invalid",
                              "evaluations", "inverted", "penetrated", "diverged"}) {}

 private:
  absl::Status AddRows(const StepRow& row, int index) override {
    const Run& run = row.stretch->evolution().runs(index);
    const int i = row.row;
    return AddRow(row.stretch->block().first_replicate() + index, row.step,
                  AsWritten(run.best_fitness(i)), run.mean_fitness(i),
                  AsWritten(run.best_so_far(i)),
                  int64_t{run.inverted(i)} + run.penetrated(i) + run.diverged(i),
                  run.evaluations(i), run.inverted(i), run.penetrated(i), run.diverged(i));
  }
};

// One generation, over runs.
struct GenerationSums {
  stats::Moments best_so_far;
  stats::Moments best;
  stats::Moments mean;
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
      : SummaryTable(context, SummaryColumns(), /*rows_per_step=*/1) {}

 private:
  void Merge(const StepRow& row, GenerationSums& sums) const override {
    for (const Run& run : row.stretch->evolution().runs()) {
      sums.best_so_far.Add(AsWritten(run.best_so_far(row.row)));
      sums.best.Add(AsWritten(run.best_fitness(row.row)));
      sums.mean.Add(run.mean_fitness(row.row));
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
    return EndRow();
  }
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
      DEME_RETURN_IF_ERROR(
          AddRow(block.first_replicate() + index, elite.x(), elite.y(),
                 AsWritten(elite.creature().fitness()), BodyText(elite.creature().body()),
                 KeepsEliteFiles(experiment()) ? ElitePath(block, index, elite) : ""));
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

std::vector<Table> EvolutionTables(const v1::Experiment& experiment) {
  std::vector<Table> tables = CommonTables<Runs, Series, Summary>(experiment);
  tables.push_back({.name = "lineage", .writer = MakeWriter<Lineage>, .by_run = true});
  tables.push_back({.name = "archive",
                    .writer = MakeWriter<Archive>,
                    .by_run = true,
                    .present = MayUseMapElites(experiment)});
  return tables;
}

}  // namespace deme::results
