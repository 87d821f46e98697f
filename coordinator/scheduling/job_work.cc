#include "coordinator/scheduling/job_work.h"

#include <algorithm>
#include <utility>

#include "coordinator/scheduling/limits.h"
#include "core/math/course_hash.h"

namespace deme {
namespace {

absl::Status CheckExtent(const v1::BlockTask& task, const v1::Stretch& stretch) {
  const int64_t runs = stretch.block().runs();
  const int64_t fewest_runs = task.first_step() == 0 ? 1 : task.block().runs();
  if (KeyOf(stretch.block()) != KeyOf(task.block()) || runs < fewest_runs ||
      runs > task.block().runs()) {
    return absl::InvalidArgumentError("it is for other runs");
  }
  if (stretch.first_step() != task.first_step() || stretch.end_step() <= task.first_step() ||
      stretch.end_step() > task.end_step()) {
    return absl::InvalidArgumentError("it is for other steps");
  }
  const bool needs_states = stretch.end_step() < task.end_step() || !stretch.states().empty();
  if (stretch.hashes().size() != static_cast<size_t>(runs) * CourseHash::kSize ||
      (needs_states && stretch.states_size() != runs) || !stretch.failure().empty()) {
    return absl::InvalidArgumentError("it lacks a hash or a state for each run");
  }
  return absl::OkStatus();
}

}  // namespace

JobWork::JobWork(JobId job, std::shared_ptr<const Workload> workload, Ledger& ledger)
    : job_(job), workload_(std::move(workload)), ledger_(ledger), plan_(job, *workload_, ledger) {}

absl::StatusOr<std::unique_ptr<JobWork>> JobWork::Load(JobId job,
                                                       std::shared_ptr<const Workload> workload,
                                                       Ledger& ledger) {
  std::unique_ptr<JobWork> work(new JobWork(job, std::move(workload), ledger));
  DEME_RETURN_IF_ERROR(work->plan_.Load());
  return work;
}

absl::StatusOr<std::optional<Assignment>> JobWork::Next(SessionId worker, double now) {
  for (const auto& [key, driver] : spread_) {
    if (driver.uncut_items() == 0) continue;
    if (std::optional<Assignment> piece = CutPiece(key, worker, now)) return piece;
  }

  DEME_ASSIGN_OR_RETURN(const RunPlan::Waiting* waiting, plan_.Front());
  if (waiting == nullptr) return std::nullopt;
  const BlockKey key = KeyOf(waiting->block);
  const Condition& condition = plan_.condition(key.first);
  const bool divisible = waiting->step == 0;

  if ((divisible || waiting->block.runs() == 1) && RoundThreads(key.first) > 1) {
    DEME_ASSIGN_OR_RETURN(const Assignment whole, TakeBlock(key, 1, waiting->step));
    DEME_ASSIGN_OR_RETURN(std::unique_ptr<SpreadRun> run,
                          condition.simulator->Spread(whole.task.block()));
    spread_.emplace(key, SpreadDriver(std::move(run), now));
    return CutPiece(key, worker, now);
  }

  int64_t runs = waiting->singly ? 1 : waiting->block.runs();
  if (divisible) {
    const Estimate estimate = EstimateFor(key.first, pace_.RelativeRate(worker, now));
    runs = std::min(runs, RunsPerBlock(condition.shape, estimate, share_, plan_.WaitingRuns()));
  }
  return TakeBlock(key, runs, waiting->step);
}

absl::StatusOr<Assignment> JobWork::TakeBlock(BlockKey key, int64_t runs, int64_t step) {
  const Condition& condition = plan_.condition(key.first);
  Assignment assignment{.block = plan_.Take(key, runs)};
  v1::BlockTask& task = *assignment.task.mutable_block();
  *task.mutable_model() = condition.settings;
  task.set_seed(experiment().seed());
  *task.mutable_record() = experiment().record();
  *task.mutable_block() = assignment.block;
  task.set_first_step(step);
  task.set_end_step(condition.shape.last_step + 1);
  task.set_budget_seconds(limits::kBlockBudget);
  if (step > 0) {
    DEME_ASSIGN_OR_RETURN(v1::Stretch last, ledger_.LastStates(job_, assignment.block));
    task.mutable_states()->Swap(last.mutable_states());
  }
  assignment.expected_work =
      StepWork(key.first) * static_cast<double>(runs * (task.end_step() - step));
  return assignment;
}

std::optional<Assignment> JobWork::CutPiece(BlockKey key, SessionId worker, double now) {
  SpreadDriver& driver = spread_.at(key);
  const RunShape& shape = plan_.condition(key.first).shape;
  const int64_t items =
      ItemsPerPiece(shape, EstimateFor(key.first, pace_.RelativeRate(worker, now)),
                    RoundThreads(key.first), driver.round_items(), driver.uncut_items());
  if (items == 0) return std::nullopt;

  Assignment assignment;
  assignment.block.set_condition(key.first);
  assignment.block.set_first_replicate(key.second);
  assignment.block.set_runs(1);
  assignment.piece = driver.Cut(items, *assignment.task.mutable_piece());
  assignment.expected_work = StepWork(key.first) *
                             static_cast<double>(shape.round_steps * assignment.piece.items) /
                             static_cast<double>(driver.round_items());
  return assignment;
}

absl::Status JobWork::Accept(const Assignment& assignment, const v1::TaskResult& result,
                             const std::string& worker, double now) {
  if (!(result.work() >= 0 && result.work() < 1e18)) {
    return absl::InvalidArgumentError("its amount of work is out of range");
  }
  if (assignment.task.has_block()) return AcceptStretch(assignment.task.block(), result, worker);
  return AcceptPiece(assignment, result, worker, now);
}

absl::Status JobWork::AcceptStretch(const v1::BlockTask& task, const v1::TaskResult& result,
                                    const std::string& worker) {
  const v1::Stretch& stretch = result.stretch();
  const int64_t condition = task.block().condition();
  DEME_RETURN_IF_ERROR(CheckExtent(task, stretch));
  const absl::Status checked =
      plan_.condition(condition).simulator->CheckRecord(task.model(), task.record(), stretch);
  if (!checked.ok()) return absl::InvalidArgumentError(checked.message());

  const int64_t run_steps = stretch.block().runs() * (stretch.end_step() - stretch.first_step());
  plan_.NoteStepWork(condition, result.work() / static_cast<double>(run_steps));
  latest_step_work_ = plan_.step_work(condition);
  return plan_.Record(task.block(), stretch, {worker});
}

absl::Status JobWork::AcceptPiece(const Assignment& assignment, const v1::TaskResult& result,
                                  const std::string& worker, double now) {
  const BlockKey key = KeyOf(assignment.block);
  SpreadDriver& driver = spread_.at(key);
  const absl::StatusOr<bool> round_ended = driver.Accept(assignment.piece, result, worker);
  if (!round_ended.ok()) return absl::InvalidArgumentError(round_ended.status().message());
  if (!*round_ended) return absl::OkStatus();

  plan_.NoteStepWork(key.first, driver.step_work());
  const bool goes_on = !driver.finished() && RoundThreads(key.first) > 1;
  const double interval = SaveInterval(plan_.condition(key.first).shape, EstimateFor(key.first));
  if (!goes_on || now - driver.saved_at() >= interval) {
    const SpreadDriver::Unsaved unsaved = driver.Save(now);
    DEME_RETURN_IF_ERROR(plan_.Record(assignment.block, unsaved.stretch, unsaved.workers));
    if (goes_on) plan_.Take(key, 1);
  }
  if (goes_on) {
    driver.BeginRound();
  } else {
    spread_.erase(key);
  }
  return absl::OkStatus();
}

absl::Status JobWork::GiveUp(const Assignment& assignment, const std::string& cause) {
  if (assignment.task.has_block()) {
    return plan_.GiveUp(assignment.block, assignment.task.block().first_step(), cause);
  }
  const int64_t step = spread_.extract(KeyOf(assignment.block)).mapped().saved_step();
  return plan_.GiveUp(assignment.block, step, cause);
}

double JobWork::ExpectedSeconds(const Assignment& assignment, SessionId worker, double now) const {
  const double rate = pace_.Rate(worker, now);
  if (assignment.expected_work == 0 || rate == 0) return limits::kBlockTime;
  return assignment.expected_work / rate;
}

int64_t JobWork::Done() const {
  int64_t done = plan_.done();
  for (const auto& [key, driver] : spread_) {
    if (!plan_.condition(key.first).shape.counts_steps) continue;
    done += std::max<int64_t>(0, driver.next_step() - std::max<int64_t>(1, driver.saved_step()));
  }
  return done;
}

double JobWork::StepWork(int64_t condition) const {
  const double measured = plan_.step_work(condition);
  // Another condition's cost is a safe guess only for runs that go one by one: a block that proves
  // too large then comes back short, where runs that step together would stay together for good.
  const bool may_guess = !plan_.condition(condition).shape.counts_steps;
  return measured == 0 && may_guess ? latest_step_work_ : measured;
}

Estimate JobWork::EstimateFor(int64_t condition, double relative_rate) const {
  const double rate = pace_.mean_rate();
  return {.step_seconds = rate > 0 ? StepWork(condition) / rate : 0,
          .relative_rate = relative_rate,
          .latency = pace_.latency()};
}

double JobWork::RoundThreads(int64_t condition) const {
  return ThreadsPerRound(plan_.condition(condition).shape, EstimateFor(condition), share_,
                         plan_.UnsettledRuns());
}

}  // namespace deme
