#include "core/optimize/tables.h"

#include <cmath>
#include <string>

#include "core/optimize/measures.h"
#include "core/optimize/study.h"
#include "core/results/outcome_tables.h"
#include "core/results/step_tables.h"

namespace deme::optimize {
namespace {

using results::Columns;
using results::Condition;
using results::Joined;
using results::StepRow;
using results::StoredBlock;
using results::TableContext;

const v1::Optimize& SettingsOf(const TableContext& context) {
  return context.design.experiment().optimize();
}

Columns WithDimensions(Columns columns, const Study& study) {
  for (const Dimension& dimension : study.Dimensions()) columns.push_back(dimension.name);
  return columns;
}

// It lasts as long as `dimension`.
results::Cell CellAt(const Dimension& dimension, double number) {
  if (std::isnan(number)) return {};
  return dimension.choices.empty() ? number : results::CellOf(dimension.ChoiceAt(number));
}

class Runs final : public results::RunsTable {
 public:
  explicit Runs(const TableContext& context)
      : RunsTable(context, "generations", OwnColumns(Study(SettingsOf(context)))),
        dimensions_(Study(SettingsOf(context)).Dimensions()) {}

 private:
  static Columns OwnColumns(const Study& study) {
    Columns names;
    for (const Measure& measure : ProgressMeasures(study)) names.push_back(measure.name);
    return WithDimensions(names, study);
  }

  void Reset(const Condition& condition) override {
    measures_ = ProgressMeasures(Study(condition.settings.optimize()));
  }
  void PutRun(const StoredBlock& block, int run) override {
    for (const Measure& measure : measures_) Put(measure.value(*block.last, run));
    const auto& best = block.last->search().best();
    for (int i = 0; i < std::ssize(dimensions_); ++i) {
      Put(CellAt(dimensions_[i], best.empty() ? stats::kMissing : best[i]));
    }
  }

  std::vector<Dimension> dimensions_;
  std::vector<Measure> measures_;
};

class Series final : public results::SeriesTable {
 public:
  explicit Series(const TableContext& context)
      : SeriesTable(context,
                    {"replicate", "generation", "evaluations", "best_value", "mean_value"}) {}

 private:
  void Reset(const Condition& condition) override {
    population_ = Study(condition.settings.optimize()).search().population;
  }
  absl::Status AddRows(const StepRow& row, int /*run*/) override {
    const v1::SearchRecord& record = row.stretch->search();
    return AddRow(row.stretch->block().first_replicate(), row.step, (row.step + 1) * population_,
                  record.best_values(row.row), record.mean_values(row.row));
  }

  int64_t population_ = 0;
};

struct StepSums {
  stats::Moments best;
  stats::Moments mean;
};

class Summary final : public results::SummaryTable<StepSums> {
 public:
  explicit Summary(const TableContext& context)
      : SummaryTable(context, Joined({"generation", "series"}, results::EstimateColumns()), 2) {}

 private:
  void Merge(const StepRow& row, StepSums& sums) const override {
    sums.best.Add(row.stretch->search().best_values(row.row));
    sums.mean.Add(row.stretch->search().mean_values(row.row));
  }
  absl::Status AddRows(int64_t step, const StepSums& sums) override {
    DEME_RETURN_IF_ERROR(AddRow(step, std::string_view("best_value"), sums.best.Mean()));
    return AddRow(step, std::string_view("mean_value"), sums.mean.Mean());
  }
};

// A table with a record's rows in the middle: the measures, and then the dimensions.
class CandidateTable : public results::ConditionTable {
 protected:
  CandidateTable(const TableContext& context, const Columns& before, const Columns& after)
      : ConditionTable(context, Joined(Joined(before, RowColumns(context)), after)),
        study_(SettingsOf(context)),
        dimensions_(study_.Dimensions()) {}

  int CountOf(const google::protobuf::RepeatedField<double>& rows) const {
    return rows.size() / study_.row_size();
  }
  void PutCandidate(const google::protobuf::RepeatedField<double>& rows, int index) {
    const int size = study_.row_size();
    const auto dimensions = static_cast<int>(study_.dimensions());
    for (int i = dimensions; i < size; ++i) Put(rows[index * size + i]);
    for (int i = 0; i < dimensions; ++i) Put(CellAt(dimensions_[i], rows[index * size + i]));
  }

 private:
  static Columns RowColumns(const TableContext& context) {
    const Study study(SettingsOf(context));
    Columns columns;
    for (const Goal& goal : study.goals()) columns.push_back(goal.measure);
    return WithDimensions(columns, study);
  }

  Study study_;
  std::vector<Dimension> dimensions_;
};

class Candidates final : public CandidateTable {
 public:
  explicit Candidates(const TableContext& context)
      : CandidateTable(context, {"replicate", "generation", "candidate"}, {"failure"}) {}

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) override {
    if (!block.last) return absl::OkStatus();
    const int64_t replicate = block.block.first_replicate();
    return condition.rescan({.first_replicate = replicate,
                             .end_replicate = replicate + 1,
                             .end_step = block.last->end_step()},
                            [this](const v1::Stretch& stretch) { return AddStretch(stretch); });
  }

 private:
  absl::Status AddStretch(const v1::Stretch& stretch) {
    const v1::SearchRecord& record = stretch.search();
    const int count = CountOf(record.candidates());
    const int64_t population = count / (stretch.end_step() - stretch.first_step());
    auto failure = record.failures().begin();
    for (int i = 0; i < count; ++i) {
      Put(stretch.block().first_replicate(), stretch.first_step() + i / population, i % population);
      PutCandidate(record.candidates(), i);
      if (failure != record.failures().end() && failure->candidate() == static_cast<uint64_t>(i)) {
        Put(failure++->cause());
      }
      DEME_RETURN_IF_ERROR(EndRow());
    }
    return absl::OkStatus();
  }
};

class Front final : public CandidateTable {
 public:
  explicit Front(const TableContext& context) : CandidateTable(context, {"replicate"}, {}) {}

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    for (int i = 0; block.last && i < CountOf(block.last->search().best()); ++i) {
      Put(block.block.first_replicate());
      PutCandidate(block.last->search().best(), i);
      DEME_RETURN_IF_ERROR(EndRow());
    }
    return absl::OkStatus();
  }
};

}  // namespace

std::vector<results::Table> SearchTables(const v1::Experiment& experiment) {
  std::vector<results::Table> tables = results::CommonTables<Runs, Series, Summary>(experiment);
  tables.push_back({.name = "candidates",
                    .writer = results::MakeWriter<Candidates>,
                    .by_run = true,
                    .by_step = true});
  tables.push_back({.name = "front",
                    .writer = results::MakeWriter<Front>,
                    .by_run = true,
                    .present = Study(experiment.optimize()).goals().size() > 1});
  return tables;
}

}  // namespace deme::optimize
