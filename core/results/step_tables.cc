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

absl::Status Changed() {
  return absl::AbortedError("the job's results changed while they were read; try again");
}

}  // namespace

absl::Status SeriesTable::AddRun(const v1::Stretch& stretch, int run, int64_t last_step) {
  const int64_t every = experiment().record().every();
  const std::vector<int64_t> steps = RecordedSteps(stretch.first_step(), stretch.end_step(), every);
  const int rows = static_cast<int>(steps.size());
  for (int row = 0; row < rows; ++row) {
    if (!IsReportedStep(steps[row], last_step, every)) continue;
    DEME_RETURN_IF_ERROR(AddRows({steps[row], &stretch, row, rows}, run));
  }
  return absl::OkStatus();
}

absl::Status SeriesTable::AddBlock(const Condition& condition, const StoredBlock& block) {
  if (!block.last) return absl::OkStatus();
  const v1::Stretch& last = *block.last;
  const int runs = static_cast<int>(block.block.runs());
  const int64_t last_step = last.end_step() - 1;

  // A stretch has a part of every run, so all but the first run wait their turn on a shelf.
  RowShelf shelf(runs, context().options.held_rows);
  int64_t next_step = 0;
  const auto add_earlier = [&](const v1::Stretch& stretch) {
    if (stretch.first_step() != next_step || stretch.block().runs() != runs) return Changed();
    next_step = stretch.end_step();
    absl::Status status = AddRun(stretch, 0, last_step);
    SendTo(shelf);
    for (int run = 1; run < runs && status.ok(); ++run) {
      status = AddRun(stretch, run, last_step);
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
    if (next_step != last.first_step()) return Changed();
  }
  for (int run = 0; run < runs; ++run) {
    DEME_RETURN_IF_ERROR(shelf.TakeOut(run, context().sink));
    DEME_RETURN_IF_ERROR(AddRun(last, run, last_step));
  }
  return absl::OkStatus();
}

absl::Status WindowedTable::AddBlock(const Condition& /*condition*/, const StoredBlock& block) {
  if (block.counted || (context().options.live && block.last)) {
    end_replicate_ = block.block.first_replicate() + block.block.runs();
    end_step_ = std::max(end_step_, block.last->end_step());
  }
  return absl::OkStatus();
}

absl::Status WindowedTable::EndCondition(const Condition& condition, const RunCounts& /*counts*/) {
  const TableOptions& options = context().options;
  const int64_t every = experiment().record().every();
  const auto step_at = [&](int64_t index) { return std::min(index * every, condition.last_step); };
  const int64_t count = end_step_ > condition.last_step
                            ? MultiplesBelow(condition.last_step, every) + 1
                            : MultiplesBelow(end_step_, every);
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
  end_replicate_ = end_step_ = 0;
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
        size_t place = std::ranges::lower_bound(steps, stretch.first_step()) - steps.begin();
        for (; place < steps.size() && steps[place] < stretch.end_step(); ++place) {
          MergeAt(place, RowOf(stretch, steps[place], every));
          runs[place] += stretch.block().runs();
        }
        return absl::OkStatus();
      }));
  for (size_t place = 0; place < steps.size(); ++place) {
    if (context().options.live ? runs[place] == 0 : runs[place] != end_replicate_) return Changed();
    DEME_RETURN_IF_ERROR(AddRowsAt(place, steps[place]));
  }
  return absl::OkStatus();
}

}  // namespace deme::results
