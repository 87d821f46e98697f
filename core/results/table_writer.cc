#include "core/results/table_writer.h"

#include "core/math/course_hash.h"
#include "core/model/steps.h"

namespace deme::results {
namespace {

std::string_view StatusName(RunStatus status) {
  if (status == RunStatus::kDone) return "done";
  return status == RunStatus::kFailed ? "failed" : "partial";
}

}  // namespace

ConditionTable::ConditionTable(const TableContext& context, const Columns& columns)
    : context_(context),
      columns_(Joined(Joined({"condition"}, context.design.columns()), columns)) {}

absl::Status ConditionTable::BeginCondition(const Condition& condition) {
  row_.Resize(0);
  row_.Put(condition.index);
  for (const std::string& cell : condition.cells) row_.Put(CellOf(cell));
  condition_cells_ = row_.cells().size();
  Reset(condition);
  return absl::OkStatus();
}

absl::Status ConditionTable::EndRow() {
  row_.Resize(columns_.size());
  absl::Status status = context_.sink.Add(row_.cells());
  row_.Resize(condition_cells_);
  return status;
}

RunsTable::RunsTable(const TableContext& context, const char* steps, const Columns& columns)
    : ConditionTable(context,
                     Joined(Joined({"replicate", "status", steps}, columns), {"hash", "failure"})),
      model_columns_(columns.size()) {}

absl::Status RunsTable::AddBlock(const Condition& /*condition*/, const StoredBlock& block) {
  for (int run = 0; run < block.block.runs(); ++run) {
    Put(block.block.first_replicate() + run, StatusName(block.status));
    std::string hash;
    if (block.stretches.empty()) {
      for (size_t column = 0; column < 1 + model_columns_; ++column) Put(Cell());
    } else {
      Put(block.stretches.back().end_step() - 1);
      PutRun(block, run);
      hash = Hex(block.Hash(run));
    }
    DEME_RETURN_IF_ERROR(AddRow(hash, block.failure));
  }
  return absl::OkStatus();
}

std::vector<StepRow> ReportedRows(const StoredBlock& block, int64_t last_step, int64_t every) {
  std::vector<StepRow> rows;
  for (const v1::Stretch& stretch : block.stretches) {
    const std::vector<int64_t> steps =
        RecordedSteps(stretch.first_step(), stretch.end_step(), every);
    const int count = static_cast<int>(steps.size());
    for (int row = 0; row < count; ++row) {
      if (IsReportedStep(steps[row], last_step, every)) {
        rows.push_back({steps[row], &stretch, row, count});
      }
    }
  }
  return rows;
}

Columns Joined(Columns first, const Columns& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Columns EstimateColumns(const std::string& prefix) {
  return {prefix + "n", prefix + "mean", prefix + "sd", prefix + "ci_low", prefix + "ci_high"};
}

}  // namespace deme::results
