#include "core/results/step_tables.h"

#include <algorithm>

#include "core/model/steps.h"
#include "core/results/row_shelf.h"

namespace deme::results {
namespace {

// `step` is one of the stretch's `RecordedSteps`.
StepRow RowOf(const v1::Stretch& stretch, int64_t step, int64_t every) {
  const int64_t first = stretch.first_step();
  return {step, &stretch, static_cast<int>(CountRecordedSteps(first, step + 1, every) - 1),
          static_cast<int>(CountRecordedSteps(first, stretch.end_step(), every))};
}

}  // namespace

absl::Status SeriesTable::AddRun(const v1::Stretch& stretch, int run, const StoredBlock& block) {
  const int64_t last_step = block.last->end_step() - 1;
  const int64_t every = experiment().record().every();
  const std::vector<int64_t> steps = RecordedSteps(stretch.first_step(), stretch.end_step(), every);
  const int rows = static_cast<int>(steps.size());
  for (int row = 0; row < rows; ++row) {
    if (!IsReportedStep(steps[row], last_step, every)) continue;
    const bool ends_run = block.status == RunStatus::kDone && steps[row] == last_step;
    DEME_RETURN_IF_ERROR(AddRows({steps[row], &stretch, row, rows, ends_run}, run));
  }
  return absl::OkStatus();
}

absl::Status SeriesTable::AddBlock(const Condition& condition, const StoredBlock& block) {
  if (!block.last) return absl::OkStatus();
  const v1::Stretch& last = *block.last;
  const int runs = static_cast<int>(block.block.runs());

  // A stretch has a part of every run, so all but the first run wait their turn on a shelf.
  RowShelf shelf(runs, context().options.held_rows);
  int64_t next_step = 0;
  const auto add_earlier = [&](const v1::Stretch& stretch) {
    if (stretch.first_step() != next_step || stretch.block().runs() != runs)
      return ResultsChanged();
    next_step = stretch.end_step();
    absl::Status status = AddRun(stretch, 0, block);
    SendTo(shelf);
    for (int run = 1; run < runs && status.ok(); ++run) {
      status = AddRun(stretch, run, block);
      if (status.ok()) status = shelf.PutAway(run);
    }
    SendTo(context().sink);
    return status;
  };
  if (last.first_step() > 0) {
    const int64_t first = block.block.first_replicate();
    DEME_RETURN_IF_ERROR(condition.rescan(
        {.first_replicate = first, .end_replicate = first + 1, .end_step = last.first_step()},
        add_earlier));
    if (next_step != last.first_step()) return ResultsChanged();
  }
  for (int run = 0; run < runs; ++run) {
    DEME_RETURN_IF_ERROR(shelf.TakeOut(run, context().sink));
    DEME_RETURN_IF_ERROR(AddRun(last, run, block));
  }
  return absl::OkStatus();
}

absl::Status WindowedTable::AddBlock(const Condition& /*condition*/, const StoredBlock& block) {
  if (block.counted || (context().options.live && block.last)) {
    end_replicate_ = block.block.first_replicate() + block.block.runs();
    runs_ += block.block.runs();
    runs_by_end_[block.last->end_step()] += block.block.runs();
    if (block.status == RunStatus::kDone)
      end_of_finished_ = std::max(end_of_finished_, block.last->end_step());
  } else if (block.status == RunStatus::kFailed) {
    left_out_.insert(block.block.first_replicate());
  }
  return absl::OkStatus();
}

absl::Status WindowedTable::EndCondition(const Condition& condition, const RunCounts& /*counts*/) {
  const TableOptions& options = context().options;
  const int64_t every = experiment().record().every();
  const int64_t end_step = runs_by_end_.empty() ? 0 : runs_by_end_.rbegin()->first;
  const auto step_at = [&](int64_t index) { return std::min(index * every, end_step - 1); };
  const int64_t count = end_step > 0 && end_step == end_of_finished_
                            ? MultiplesBelow(end_step - 1, every) + 1
                            : MultiplesBelow(end_step, every);
  int64_t stride = 1;
  while (options.most_steps > 0 && count > stride * options.most_steps) stride *= 2;
  int64_t index = 0;
  if (options.recent_steps > 0) {
    index = MultiplesBelow(std::max<int64_t>(0, step_at(count - 1) - options.recent_steps), every);
  }

  const int64_t window = std::max<int64_t>(1, options.held_rows / rows_per_step_);
  std::vector<int64_t> steps;
  while (index < count) {
    steps.push_back(step_at(index));
    index = index + 1 == count ? count : std::min(index + stride, count - 1);
    if (index < count && std::ssize(steps) < window) continue;
    DEME_RETURN_IF_ERROR(AddWindow(condition, steps));
    steps.clear();
  }
  runs_ = end_replicate_ = end_of_finished_ = 0;
  runs_by_end_.clear();
  left_out_.clear();
  return absl::OkStatus();
}

absl::Status WindowedTable::AddWindow(const Condition& condition, std::span<const int64_t> steps) {
  const int64_t every = experiment().record().every();
  OpenWindow(steps.size());
  // By place: the runs that have been merged.
  std::vector<int64_t> runs(steps.size());
  DEME_RETURN_IF_ERROR(condition.rescan(
      {.end_replicate = end_replicate_, .first_step = steps.front(), .end_step = steps.back() + 1},
      [&](const v1::Stretch& stretch) {
        if (left_out_.contains(stretch.block().first_replicate())) return absl::OkStatus();
        size_t place = std::ranges::lower_bound(steps, stretch.first_step()) - steps.begin();
        for (; place < steps.size() && steps[place] < stretch.end_step(); ++place) {
          MergeAt(place, RowOf(stretch, steps[place], every));
          runs[place] += stretch.block().runs();
        }
        return absl::OkStatus();
      }));
  int64_t expected = runs_;
  auto next_to_end = runs_by_end_.begin();
  for (size_t place = 0; place < steps.size(); ++place) {
    for (; next_to_end->first <= steps[place]; ++next_to_end) expected -= next_to_end->second;
    if (context().options.live ? runs[place] == 0 : runs[place] != expected)
      return ResultsChanged();
    DEME_RETURN_IF_ERROR(AddRowsAt(place, steps[place]));
  }
  return absl::OkStatus();
}

}  // namespace deme::results
