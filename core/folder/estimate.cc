#include "core/folder/estimate.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numbers>
#include <set>

#include "core/experiment/settings.h"
#include "core/model/registry.h"
#include "core/model/steps.h"
#include "core/results/csv.h"
#include "core/results/reporting.h"
#include "core/results/tables.h"

namespace deme {
namespace {

constexpr int64_t kConditionsTried = 8;
constexpr int64_t kRunsTried = 16;
// A step that has begun may take this many times the whole budget, and a second.
constexpr double kPatience = 3;
// A rehearsal ends with this step.
constexpr int64_t kLastRehearsedStep = 3;

double SecondsOn(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

class TimedWatch final : public Watch {
 public:
  TimedWatch(clockid_t clock, double budget, double limit)
      : clock_(clock), budget_(budget), limit_(limit) {}

  double seconds() const { return SecondsOn(clock_) - start_; }
  // As of the latest question about the budget.
  double seconds_when_asked() const { return seconds_when_asked_; }

  // This clock is a system call, which would distort the measurement if it were read each time.
  bool Pulse() override { return ++pulses_ % 32 != 0 || seconds() < limit_; }
  bool BudgetSpent() override { return (seconds_when_asked_ = seconds()) >= budget_; }

 private:
  clockid_t clock_;
  double start_ = SecondsOn(clock_);
  double budget_;
  double limit_;
  uint64_t pulses_ = 0;
  double seconds_when_asked_ = 0;
};

class OneStretch final : public StretchSource {
 public:
  explicit OneStretch(const v1::Stretch& stretch) : stretch_(stretch) {}
  absl::Status Scan(const ScanOptions& /*options*/, const Visitor& visit) const override {
    return visit(stretch_);
  }

 private:
  const v1::Stretch& stretch_;
};

double ReportedSteps(int64_t last_step, int64_t every) {
  return static_cast<double>(CountRecordedSteps(0, last_step + 1, every));
}

// Where a whole run would end, if it went on as in `stretch`.
int64_t LikelyLastStep(const RunShape& shape, const v1::Stretch& stretch) {
  if (RunLength{shape.last_step, shape.budget}.IsReached(stretch.end_step(), stretch.spent()))
    return stretch.end_step() - 1;
  if (stretch.spent() == 0) return shape.last_step;
  const double steps =
      std::ceil(static_cast<double>(stretch.end_step()) * static_cast<double>(shape.budget) /
                static_cast<double>(stretch.spent()));
  return static_cast<int64_t>(std::min(steps - 1, static_cast<double>(shape.last_step)));
}

// The first runs of one condition, perhaps cut short, and how much larger the real thing is.
struct Probe {
  const Simulator* simulator = nullptr;
  RunShape shape;
  v1::BlockTask task;
  v1::Stretch stretch;
  // Of its steps, and of what comes only at a run's end.
  double seconds = 0;
  double closing_seconds = 0;
  double times_runs = 1;
  double times_steps = 1;
  double times_rows = 1;
};

absl::StatusOr<v1::Stretch> Advance(const v1::BlockTask& block, Watch& watch) {
  v1::Task task;
  *task.mutable_block() = block;
  DEME_ASSIGN_OR_RETURN(v1::TaskResult result, Execute(task, watch));
  if (result.stretch().failure().empty()) return std::move(*result.mutable_stretch());
  return absl::AbortedError("a trial run failed: " + result.stretch().failure());
}

absl::StatusOr<Probe> NewProbe(const Design& design, int64_t condition) {
  Probe probe;
  v1::BlockTask& task = probe.task;
  DEME_ASSIGN_OR_RETURN(*task.mutable_model(), design.Settings(condition));
  DEME_ASSIGN_OR_RETURN(probe.simulator, SimulatorFor(task.model()));
  const RunShape& shape = probe.shape =
      probe.simulator->Shape(task.model(), design.experiment().record());
  const int64_t runs = shape.counts_steps ? shape.efficient_runs : kRunsTried;
  task.set_seed(design.experiment().seed());
  *task.mutable_record() = design.experiment().record();
  task.mutable_block()->set_runs(std::min({runs, shape.max_runs, design.Replicates(condition)}));
  task.set_end_step(shape.last_step + 1);
  // The watch keeps the time; any budget here allows the model to return early.
  task.set_budget_seconds(1);
  return probe;
}

// Tables are made of finished runs, so a probe stands for the whole of a shorter experiment.
void Shorten(int64_t last_step, v1::BlockTask& task) {
  if (last_step + 1 == task.end_step()) return;
  SetLength(last_step, *task.mutable_model());
  if (!task.model().has_optimize()) task.mutable_model()->clear_target();
  task.set_end_step(last_step + 1);
}

absl::Status RunFirstSteps(Probe& probe, TimedWatch watch) {
  v1::BlockTask& task = probe.task;
  DEME_ASSIGN_OR_RETURN(probe.stretch, Advance(task, watch));
  probe.seconds = watch.seconds();
  *task.mutable_block() = probe.stretch.block();
  const int64_t last_step = probe.stretch.end_step() - 1;
  if (last_step == LikelyLastStep(probe.shape, probe.stretch)) return absl::OkStatus();

  Shorten(last_step, task);
  if (probe.simulator->CheckRecord(task.model(), task.record(), probe.stretch).ok())
    return absl::OkStatus();
  // These runs have more to tell at their end than on the way.
  Watch patient;
  const double before = watch.seconds();
  DEME_ASSIGN_OR_RETURN(probe.stretch, Advance(task, patient));
  probe.closing_seconds = std::max(0.0, watch.seconds() - before - probe.seconds);
  return absl::OkStatus();
}

absl::Status RehearseFirstSteps(Probe& probe, TimedWatch watch) {
  v1::BlockTask& task = probe.task;
  task.mutable_block()->set_runs(1);
  Shorten(std::min(probe.shape.last_step, kLastRehearsedStep), task);
  DEME_ASSIGN_OR_RETURN(Rehearsal rehearsal, probe.simulator->Rehearse(task, watch));
  probe.stretch = std::move(rehearsal.stretch);
  probe.seconds = watch.seconds_when_asked() / rehearsal.share;
  probe.closing_seconds = watch.seconds() - watch.seconds_when_asked();
  return absl::OkStatus();
}

// It gets `budget` seconds, and then `patience` to finish a step.
absl::StatusOr<Probe> TryCondition(const Design& design, int64_t condition, double budget,
                                   double patience) {
  // A program's time is not this thread's.
  const clockid_t clock = design.runs_programs() ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
  DEME_ASSIGN_OR_RETURN(Probe probe, NewProbe(design, condition));
  const bool can_rehearse = probe.shape.round_items > 1 && !design.runs_programs();
  absl::Status status = absl::CancelledError();
  if (!probe.shape.has_long_items) {
    const double limit = can_rehearse ? budget + patience / kConditionsTried : patience;
    status = RunFirstSteps(probe, TimedWatch(clock, budget, limit));
  }
  if (absl::IsCancelled(status) && (can_rehearse || probe.shape.has_long_items))
    status = RehearseFirstSteps(probe, TimedWatch(clock, budget, patience));
  DEME_RETURN_IF_ERROR(status);

  const int64_t last_step = probe.stretch.end_step() - 1;
  const int64_t whole_last_step = LikelyLastStep(probe.shape, probe.stretch);
  const int64_t every = probe.task.record().every();
  probe.times_runs = static_cast<double>(design.Replicates(condition)) /
                     static_cast<double>(probe.task.block().runs());
  probe.times_steps = static_cast<double>(whole_last_step + 1) / static_cast<double>(last_step + 1);
  probe.times_rows = ReportedSteps(whole_last_step, every) / ReportedSteps(last_step, every);
  return probe;
}

// Counts what one table adds to its header.
class TableSize {
 public:
  results::RowSink& sink() { return sink_; }

  // Each row has `more_per_row` bytes besides.
  absl::StatusOr<double> Bytes(size_t more_per_row) {
    DEME_RETURN_IF_ERROR(sink_.Flush());
    text_.erase(0, text_.find('\n') + 1);
    return static_cast<double>(text_.size() + more_per_row * std::ranges::count(text_, '\n'));
  }

 private:
  std::string text_;
  results::CsvSink sink_{[this](std::string_view piece) {
    text_ += piece;
    return absl::OkStatus();
  }};
};

// Of the whole condition. `cells` are those that tell it from others, which each row has.
absl::StatusOr<Cost> CostOf(const Probe& probe, const std::vector<std::string>& cells) {
  v1::Experiment alone = ExperimentWith(probe.task.model());
  *alone.mutable_record() = probe.task.record();
  alone.set_replicates(probe.task.block().runs());
  DEME_ASSIGN_OR_RETURN(const Design design, Design::Create(alone));
  const Reporting& reporting = design.model().reporting;
  const OneStretch source(probe.stretch);
  Cost cost{.cpu_seconds =
                (probe.seconds * probe.times_steps + probe.closing_seconds) * probe.times_runs};

  size_t cell_bytes = 0;
  for (const std::string& cell : cells) cell_bytes += cell.size() + 1;
  for (const results::Table& table : results::TablesOf(design)) {
    TableSize size;
    DEME_RETURN_IF_ERROR(results::WriteTable(table.name, design, source, size.sink()));
    DEME_ASSIGN_OR_RETURN(const double bytes, size.Bytes(cell_bytes));
    cost.table_bytes +=
        bytes * (table.by_run ? probe.times_runs : 1) * (table.by_step ? probe.times_rows : 1);
  }

  const auto count_file = [&](const std::string& /*path*/, const std::string& bytes) {
    cost.other_file_bytes += static_cast<double>(bytes.size()) * probe.times_runs;
    return absl::OkStatus();
  };
  if (const auto files = reporting.FileWriter(design.experiment(), count_file)) {
    DEME_RETURN_IF_ERROR(results::ReadResults(design, source, {files.get()}));
  }

  const Reporting::RowBytes rows = reporting.BytesOfRows(probe.stretch);
  const double rest =
      static_cast<double>(probe.stretch.ByteSizeLong()) - rows.of_block - rows.of_runs;
  cost.checkpoint_bytes = rows.of_block * probe.times_rows +
                          (rows.of_runs * probe.times_rows + rest) * probe.times_runs;
  return cost;
}

// Steps of the golden ratio spread evenly, and do not fall in with the period of a sweep's key.
std::set<int64_t> ConditionsToTry(int64_t conditions) {
  std::set<int64_t> chosen;
  for (int64_t i = 0; i < std::min(conditions, kConditionsTried); ++i) {
    const double share = std::fmod(0.5 + static_cast<double>(i) * std::numbers::phi, 1);
    chosen.insert(conditions <= kConditionsTried
                      ? i
                      : static_cast<int64_t>(share * static_cast<double>(conditions)));
  }
  return chosen;
}

}  // namespace

absl::StatusOr<std::optional<Cost>> EstimateCost(const Design& design, double seconds) {
  const std::set<int64_t> conditions = ConditionsToTry(design.conditions());
  int64_t their_runs = 0;
  for (const int64_t condition : conditions) their_runs += design.Replicates(condition);
  const double scale = static_cast<double>(design.TotalRuns()) / static_cast<double>(their_runs);

  const double patience = kPatience * seconds + 1;
  // A program that is reused starts once in a job, so this start is not timed.
  if (design.runs_programs() &&
      absl::IsCancelled(TryCondition(design, *conditions.begin(), 0, patience).status())) {
    return std::optional<Cost>();
  }
  Cost cost;
  for (const int64_t condition : conditions) {
    const absl::StatusOr<Probe> probe =
        TryCondition(design, condition, seconds / static_cast<double>(conditions.size()), patience);
    if (absl::IsCancelled(probe.status())) return std::optional<Cost>();
    DEME_RETURN_IF_ERROR(WithContext(probe.status(), absl::StrCat("condition ", condition)));
    DEME_ASSIGN_OR_RETURN(const Cost part, CostOf(*probe, design.Cells(condition)));
    cost.cpu_seconds += scale * part.cpu_seconds;
    cost.table_bytes += scale * part.table_bytes;
    cost.other_file_bytes += scale * part.other_file_bytes;
    cost.checkpoint_bytes += scale * part.checkpoint_bytes;
  }
  return std::optional(cost);
}

}  // namespace deme
