#pragma once

// What the writers of the tables share.

#include <cmath>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/results/reader.h"
#include "core/results/table.h"
#include "core/results/tables.h"
#include "core/stats/estimate.h"

namespace deme::results {

using Columns = std::vector<std::string>;

// A row in the making. NaN and an empty text make a missing cell.
class Row {
 public:
  template <typename... Values>
  void Put(const Values&... values) {
    (PutOne(values), ...);
  }
  // Adds missing cells, or drops the last ones.
  void Resize(size_t cells) { cells_.resize(cells); }
  const std::vector<Cell>& cells() const { return cells_; }

 private:
  void PutOne(const Cell& cell) { cells_.push_back(cell); }
  void PutOne(std::integral auto value) { cells_.emplace_back(static_cast<int64_t>(value)); }
  void PutOne(double value) {
    std::isnan(value) ? cells_.emplace_back() : cells_.emplace_back(value);
  }
  void PutOne(std::string_view text) {
    text.empty() ? cells_.emplace_back() : cells_.emplace_back(text);
  }
  void PutOne(const std::string& text) { PutOne(std::string_view(text)); }
  void PutOne(const stats::Interval& interval) { Put(interval.low, interval.high); }
  void PutOne(const stats::Estimate& estimate) {
    Put(estimate.n, estimate.mean, estimate.sd, estimate.interval);
  }

  std::vector<Cell> cells_;
};

// Writes a table whose rows start with their condition.
class ConditionTable : public Reader {
 public:
  // `columns` follow the condition's.
  ConditionTable(const TableContext& context, const Columns& columns);

  absl::Status BeginJob() final { return context_.sink.Begin(columns_); }
  absl::Status BeginCondition(const Condition& condition) override;

 protected:
  // Before `BeginJob`.
  void AddColumns(const Columns& more) {
    columns_.insert(columns_.end(), more.begin(), more.end());
  }
  const Columns& columns() const { return columns_; }

  // Forgets the condition before.
  virtual void Reset(const Condition& /*condition*/) {}

  const v1::Experiment& experiment() const { return context_.design.experiment(); }
  const TableContext& context() const { return context_; }

  // Texts must last until `EndRow`, which leaves any remaining cells missing.
  template <typename... Values>
  void Put(const Values&... values) {
    row_.Put(values...);
  }
  absl::Status EndRow();
  // Starts the rows of a condition. `cells` must last as long as they do.
  void StartCondition(int64_t index, const std::vector<std::string>& cells);
  // Until the next call, rows go there instead of to the context's sink.
  void SendTo(RowSink& sink) { sink_ = &sink; }

  template <typename... Values>
  absl::Status AddRow(const Values&... values) {
    Put(values...);
    return EndRow();
  }

 private:
  TableContext context_;
  RowSink* sink_;
  Columns columns_;
  Row row_;
  size_t condition_cells_ = 0;
};

// Writes runs.csv, with the model's columns in the middle.
class RunsTable : public ConditionTable {
 public:
  // `steps` names the column for how far a run has got. If it is empty, there is none.
  RunsTable(const TableContext& context, const std::string& steps, const Columns& columns);

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) final;

 protected:
  // Fills the model's columns for a block that has a stretch.
  virtual void PutRun(const StoredBlock& block, int run) = 0;
  // The same for those of `AddColumns`. They come last, so that released columns keep their places.
  virtual void PutLater(const StoredBlock& /*block*/, int /*run*/) {}

 private:
  bool has_steps_;
  size_t model_columns_;
};

// `first` and then `second`.
Columns Joined(Columns first, const Columns& second);

// The columns that a `stats::Estimate` fills, each with `prefix` in front.
Columns EstimateColumns(const std::string& prefix = "");

}  // namespace deme::results
