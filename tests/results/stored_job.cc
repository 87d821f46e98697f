#include "tests/results/stored_job.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "absl/strings/str_split.h"
#include "core/experiment/reader.h"
#include "core/math/random.h"
#include "core/model/registry.h"
#include "core/model/stop_rule.h"
#include "core/results/csv.h"

namespace deme::results {
namespace {

// GoogleTest reports an exception as the test's failure.
void Require(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename Value>
Value Require(absl::StatusOr<Value> value) {
  Require(value.status());
  return *std::move(value);
}

std::string CsvOf(const StoredJob& job, const std::string& table, TableOptions options) {
  std::string text;
  CsvSink sink([&text](std::string_view piece) {
    text += piece;
    return absl::OkStatus();
  });
  Require(WriteTable(table, job.design(), job, sink, options));
  Require(sink.Flush());
  return text;
}

}  // namespace

StoredJob::StoredJob(const std::string& experiment, uint64_t grouping)
    : design_(Require(ReadExperiment(experiment))) {
  Random random({.seed = grouping}, 0);
  const v1::Experiment& plan = design_.experiment();
  for (int64_t condition = 0; condition < design_.conditions(); ++condition) {
    const v1::Model settings = Require(design_.Settings(condition));
    const int64_t steps =
        Require(SimulatorFor(settings))->Shape(settings, plan.record()).last_step + 1;
    for (int64_t first = 0, end = 1; first < design_.Replicates(condition); first = end++) {
      while (grouping != 0 && end < design_.Replicates(condition) && random.Chance(0.7) &&
             !(plan.has_stop_when() && IsLook(plan.stop_when(), end))) {
        ++end;
      }
      v1::Stretch stretch;
      stretch.mutable_block()->set_condition(condition);
      stretch.mutable_block()->set_first_replicate(first);
      stretch.mutable_block()->set_runs(end - first);
      while (stretch.end_step() < steps) {
        const int64_t length = grouping == 0 ? steps : 1 + random.Below(steps / 2 + 1);
        stretch = Advance(stretch, std::min(steps, stretch.end_step() + length));
        stretches_.push_back(stretch);
      }
    }
  }
}

v1::Stretch StoredJob::Advance(const v1::Stretch& before, int64_t end_step) const {
  v1::Task task;
  v1::BlockTask& block = *task.mutable_block();
  *block.mutable_model() = Require(design_.Settings(before.block().condition()));
  block.set_seed(design_.experiment().seed());
  *block.mutable_record() = design_.experiment().record();
  *block.mutable_block() = before.block();
  block.set_first_step(before.end_step());
  block.set_end_step(end_step);
  *block.mutable_states() = before.states();
  Watch watch;
  return Require(Execute(task, watch)).stretch();
}

absl::Status StoredJob::Scan(const ScanOptions& options, const Visitor& visit) const {
  for (const v1::Stretch& stretch : stretches_) {
    const int64_t condition = stretch.block().condition();
    if (condition < options.first_condition || condition >= options.end_condition) continue;
    DEME_RETURN_IF_ERROR(visit(stretch));
  }
  return absl::OkStatus();
}

void StoredJob::Interrupt(int64_t replicate, int64_t end_step, const std::string& failure) {
  auto at = std::ranges::find(stretches_, replicate, [](const v1::Stretch& stretch) {
    return stretch.block().first_replicate();
  });
  v1::Stretch bare;
  *bare.mutable_block() = at->block();
  at = stretches_.erase(at);
  if (end_step > 0) at = stretches_.insert(at, Advance(bare, end_step)) + 1;
  bare.set_first_step(end_step);
  bare.set_end_step(end_step);
  bare.set_failure(failure);
  if (!failure.empty()) stretches_.insert(at, bare);
}

void StoredJob::InterruptInSteps(int64_t end_step) {
  Interrupt(0, 1);
  for (int64_t end = 2; end <= end_step; ++end)
    stretches_.push_back(Advance(stretches_.back(), end));
}

std::string StoredJob::Csv(const std::string& table, TableOptions options) const {
  return CsvOf(*this, table, options);
}

std::vector<TextRow> StoredJob::Rows(const std::string& table, const TextRow& filter,
                                     TableOptions options) const {
  const std::vector<std::string> lines =
      absl::StrSplit(CsvOf(*this, table, options), '\n', absl::SkipEmpty());
  const std::vector<std::string> columns = absl::StrSplit(lines.front(), ',');
  std::vector<TextRow> rows;
  for (size_t line = 1; line < lines.size(); ++line) {
    const std::vector<std::string> cells = absl::StrSplit(lines[line], ',');
    if (cells.size() != columns.size()) throw std::runtime_error("a ragged row: " + lines[line]);
    TextRow row;
    for (size_t i = 0; i < cells.size(); ++i) row[columns[i]] = cells[i];
    if (std::ranges::includes(row, filter)) rows.push_back(std::move(row));
  }
  return rows;
}

TextRow StoredJob::Row(const std::string& table, const TextRow& filter) const {
  const std::vector<TextRow> rows = Rows(table, filter);
  if (rows.size() != 1) throw std::runtime_error(absl::StrCat(rows.size(), " rows match"));
  return rows.front();
}

Overview StoredJob::Summarise() const { return Require(MakeOverview(design_, *this)); }

std::vector<double> Numbers(const std::vector<TextRow>& rows, const std::string& column) {
  std::vector<double> numbers;
  for (const TextRow& row : rows) {
    if (!row.at(column).empty()) numbers.push_back(std::stod(row.at(column)));
  }
  return numbers;
}

}  // namespace deme::results
