#pragma once

// The two tables that have rows for every recorded step. Their memory does not grow with a run's
// length, and their bytes do not depend on where blocks and stretches happen to end.

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "core/results/table_writer.h"

namespace deme::results {

// One recorded step of a block.
struct StepRow {
  int64_t step;
  const v1::Stretch* stretch;
  // An index into that stretch's `RecordedSteps`, and their number.
  int row;
  int rows;
  // In a `SeriesTable`: whether it is the last step of a finished run.
  bool ends_run = false;
};

// Writes series.csv: each run's course in turn.
class SeriesTable : public ConditionTable {
 public:
  using ConditionTable::ConditionTable;

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) final;

 protected:
  // `run` counts from the block's first.
  virtual absl::Status AddRows(const StepRow& row, int run) = 0;

 private:
  absl::Status AddRun(const v1::Stretch& stretch, int run, const StoredBlock& block);
};

// Writes summary.csv, in which a step has the runs that reach it. It takes a window of steps at a
// time, and reads that part of every block.
class WindowedTable : public ConditionTable {
 public:
  WindowedTable(const TableContext& context, const Columns& columns, int64_t rows_per_step)
      : ConditionTable(context, columns), rows_per_step_(rows_per_step) {}

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) final;
  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) final;

 private:
  virtual void OpenWindow(size_t steps) = 0;
  virtual void MergeAt(size_t place, const StepRow& row) = 0;
  virtual absl::Status AddRowsAt(size_t place, int64_t step) = 0;

  absl::Status AddWindow(const Condition& condition, std::span<const int64_t> steps);

  int64_t rows_per_step_;
  // Of the condition's blocks that take part: their runs, where they end, how many runs stop before
  // each step, and the furthest step that a finished one stops before.
  int64_t runs_ = 0;
  int64_t end_replicate_ = 0;
  std::map<int64_t, int64_t> runs_by_end_;
  int64_t end_of_finished_ = 0;
  // The first replicates of failed blocks, which may lie between those: see `StoredBlock::counted`.
  std::set<int64_t> left_out_;
};

// The same, given what a model sums over the runs of one step.
template <typename Sums>
class SummaryTable : public WindowedTable {
 public:
  using WindowedTable::WindowedTable;

 protected:
  // Takes a step's blocks in order of replicate.
  virtual void Merge(const StepRow& row, Sums& sums) const = 0;
  virtual absl::Status AddRows(int64_t step, const Sums& sums) = 0;

 private:
  void OpenWindow(size_t steps) final { window_.assign(steps, Sums()); }
  void MergeAt(size_t place, const StepRow& row) final { Merge(row, window_[place]); }
  absl::Status AddRowsAt(size_t place, int64_t step) final { return AddRows(step, window_[place]); }

  std::vector<Sums> window_;
};

}  // namespace deme::results
