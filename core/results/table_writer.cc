#include "core/results/table_writer.h"

#include "core/math/course_hash.h"

namespace deme::results {
namespace {

std::string_view StatusName(RunStatus status) {
  if (status == RunStatus::kDone) return "done";
  return status == RunStatus::kFailed ? "failed" : "partial";
}

}  // namespace

ConditionTable::ConditionTable(const TableContext& context, const Columns& columns)
    : context_(context),
      sink_(&context.sink),
      columns_(Joined(Joined({"condition"}, context.design.columns()), columns)) {}

absl::Status ConditionTable::BeginCondition(const Condition& condition) {
  StartCondition(condition.index, condition.cells);
  Reset(condition);
  return absl::OkStatus();
}

void ConditionTable::StartCondition(int64_t index, const std::vector<std::string>& cells) {
  row_.Resize(0);
  row_.Put(index);
  for (const std::string& cell : cells) row_.Put(CellOf(cell));
  condition_cells_ = row_.cells().size();
}

absl::Status ConditionTable::EndRow() {
  row_.Resize(columns_.size());
  absl::Status status = sink_->Add(row_.cells());
  row_.Resize(condition_cells_);
  return status;
}

RunsTable::RunsTable(const TableContext& context, const std::string& steps, const Columns& columns)
    : ConditionTable(context, {"replicate", "status"}),
      has_steps_(!steps.empty()),
      model_columns_(columns.size()) {
  if (has_steps_) AddColumns({steps});
  AddColumns(Joined(columns, {"hash", "failure"}));
}

absl::Status RunsTable::AddBlock(const Condition& /*condition*/, const StoredBlock& block) {
  for (int run = 0; run < block.block.runs(); ++run) {
    Put(block.block.first_replicate() + run, StatusName(block.status));
    std::string hash;
    if (!block.last) {
      if (has_steps_) Put(Cell());
      for (size_t column = 0; column < model_columns_; ++column) Put(Cell());
    } else {
      if (has_steps_) Put(block.last->end_step() - 1);
      PutRun(block, run);
      hash = Hex(block.Hash(run));
    }
    Put(hash, block.failure);
    if (block.last) PutLater(block, run);
    DEME_RETURN_IF_ERROR(EndRow());
  }
  return absl::OkStatus();
}

Columns Joined(Columns first, const Columns& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Columns EstimateColumns(const std::string& prefix) {
  return {prefix + "n", prefix + "mean", prefix + "sd", prefix + "ci_low", prefix + "ci_high"};
}

}  // namespace deme::results
