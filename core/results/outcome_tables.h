#pragma once

#include <cstdint>
#include <vector>

#include "core/results/outcomes.h"
#include "core/results/table_writer.h"

namespace deme::results {

// Writes conditions.csv: counts of runs, and then any columns of the model's.
class ConditionsTable : public ConditionTable {
 public:
  // Of a design with more conditions, only those that have results are listed.
  static constexpr int64_t kMostListed = 100'000;

  explicit ConditionsTable(const TableContext& context, const Columns& more = {});

  absl::Status BeginCondition(const Condition& condition) final;
  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) final;
  absl::Status EndJob() final { return AddUnstarted(context().design.conditions()); }

 private:
  // Fills the model's columns.
  virtual void PutMore() {}

  void PutCounts(int64_t condition, const RunCounts& counts);
  absl::Status AddUnstarted(int64_t end_condition);

  int64_t next_condition_ = 0;
};

// Writes outcomes.csv: a row for each measure that has a value in some run.
class OutcomesTable : public ConditionTable {
 public:
  explicit OutcomesTable(const TableContext& context);

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) override;
  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) override;

 protected:
  void Reset(const Condition& condition) override { outcomes_ = Outcomes(condition.settings); }

 private:
  Outcomes outcomes_;
};

// The tables that every model has, from its writers of them.
template <typename Runs, typename Series, typename Summary, typename Conditions = ConditionsTable,
          typename Measures = OutcomesTable>
std::vector<Table> CommonTables(const v1::Experiment& experiment) {
  return {{.name = "runs", .writer = MakeWriter<Runs>, .by_run = true},
          {.name = "series",
           .writer = MakeWriter<Series>,
           .by_run = true,
           .by_step = true,
           .present = experiment.record().series()},
          {.name = "summary", .writer = MakeWriter<Summary>, .by_step = true},
          {.name = "conditions", .writer = MakeWriter<Conditions>},
          {.name = "outcomes", .writer = MakeWriter<Measures>}};
}

}  // namespace deme::results
