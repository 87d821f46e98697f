#include "core/results/outcome_tables.h"

#include <string>

namespace deme::results {
namespace {

Columns CountColumns(const v1::Experiment& experiment) {
  Columns columns = {"replicates", "n", "done", "partial", "failed"};
  if (experiment.has_stop_when()) columns.emplace_back("precise");
  return columns;
}

}  // namespace

ConditionsTable::ConditionsTable(const TableContext& context, const Columns& more)
    : ConditionTable(context, Joined(CountColumns(context.design.experiment()), more)) {}

absl::Status ConditionsTable::BeginCondition(const Condition& condition) {
  DEME_RETURN_IF_ERROR(AddUnstarted(condition.index));
  next_condition_ = condition.index + 1;
  return ConditionTable::BeginCondition(condition);
}

absl::Status ConditionsTable::EndCondition(const Condition& condition, const RunCounts& counts) {
  PutCounts(condition.index, counts);
  PutMore();
  return EndRow();
}

void ConditionsTable::PutCounts(int64_t condition, const RunCounts& counts) {
  Put(context().design.Replicates(condition), counts.counted, counts.done, counts.partial,
      counts.failed);
  if (experiment().has_stop_when()) Put(counts.precise);
}

absl::Status ConditionsTable::AddUnstarted(int64_t end_condition) {
  const Design& design = context().design;
  if (context().options.version < 2 || design.conditions() > kMostListed) return absl::OkStatus();
  for (; next_condition_ < end_condition; ++next_condition_) {
    const std::vector<std::string> cells = design.Cells(next_condition_);
    StartCondition(next_condition_, cells);
    PutCounts(next_condition_, {});
    DEME_RETURN_IF_ERROR(EndRow());
  }
  return absl::OkStatus();
}

OutcomesTable::OutcomesTable(const TableContext& context)
    : ConditionTable(context, {"measure", "n", "failed", "mean", "sd", "ci_low", "ci_high", "min",
                               "q1", "median", "q3", "max"}) {}

absl::Status OutcomesTable::AddBlock(const Condition& /*condition*/, const StoredBlock& block) {
  outcomes_.Add(block);
  return absl::OkStatus();
}

absl::Status OutcomesTable::EndCondition(const Condition& /*condition*/, const RunCounts& counts) {
  for (const auto& [statistics, values] : outcomes_.entries()) {
    const stats::Estimate estimate = statistics.estimate();
    if (estimate.n == 0) continue;
    DEME_RETURN_IF_ERROR(AddRow(statistics.measure().name, estimate.n, counts.failed, estimate.mean,
                                estimate.sd, estimate.interval, statistics.moments().min(),
                                values.Quantile(0.25), values.Quantile(0.5), values.Quantile(0.75),
                                statistics.moments().max()));
  }
  return absl::OkStatus();
}

}  // namespace deme::results
