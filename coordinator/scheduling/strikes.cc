#include "coordinator/scheduling/strikes.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "coordinator/scheduling/limits.h"

namespace deme {
namespace {

// A candidate's failure changes its search, so one attempt never decides it.
uint32_t AttemptsFor(const Assignment& assignment, const v1::Experiment& experiment) {
  return std::max(experiment.max_attempts(), assignment.is_program_piece() ? 2U : 1U);
}

}  // namespace

void Strikes::Against(LeaseBook::Lease& lease, const Strike& strike, double now) {
  LeaseBook::Task& task = *lease.task;
  v1::WorkerStatus& worker = lease.worker->status;
  worker.set_tasks_failed(worker.tasks_failed() + 1);
  book_.Revoke(lease, now);
  Against(task, worker.name(), strike, now);
}

void Strikes::Against(LeaseBook::Task& task, const std::string& worker, const Strike& strike,
                      double now) {
  const JobId job = task.job;
  const bool has_copy = !task.leases.empty();
  const v1::Experiment& experiment = jobs_.FindActive(job)->work->experiment();
  if (!task.retries.Note(strike.fault, has_copy, AttemptsFor(task.assignment, experiment))) {
    const bool spares_run = task.assignment.is_program_piece() && !strike.candidate_cause.empty();
    return spares_run ? FailCandidate(task, worker, strike) : GiveUp(task, worker, strike, now);
  }
  if (has_copy) return;
  ++counters_.tasks_retried;
  jobs_.NoteRetry(
      {"retry",
       absl::StrCat("a task of job ", job, " is tried again; worker ", worker, " ", strike.cause),
       job, worker});
  if (!task.audited) task.avoid = worker;
  if (task.assignment.runs_programs) task.retries.NoteWorker(worker, now);
  // From now on it comes back after every run, so that a crash is that of a known one.
  if (task.assignment.is_program_piece()) {
    task.assignment.task.mutable_piece()->set_budget_seconds(std::numeric_limits<double>::min());
  }
}

void Strikes::FailCandidate(LeaseBook::Task& task, const std::string& worker,
                            const Strike& strike) {
  v1::PieceTask& piece = *task.assignment.task.mutable_piece();
  piece.mutable_headway()->set_failure(strike.candidate_cause);
  piece.set_budget_seconds(limits::kBlockBudget);
  task.retries = {};
  journal_.AddRoutine({.kind = "gave_up",
                       .text = absl::StrCat("a candidate of job ", task.job, " has failed; worker ",
                                            worker, " ", strike.cause),
                       .job = task.job,
                       .worker = worker,
                       .is_warning = true},
                      ++jobs_.FindActive(task.job)->failed_candidates);
}

void Strikes::GiveUp(LeaseBook::Task& task, const std::string& worker, const Strike& strike,
                     double now) {
  const LeaseBook::Task lost = book_.RemoveTask(task, now);
  const JobId job = lost.job;
  if (lost.audited) return jobs_.EndIfSettled(job, now);
  JobWork& work = *jobs_.FindActive(job)->work;
  const uint32_t attempts = AttemptsFor(lost.assignment, work.experiment());
  const std::string reason =
      absl::StrCat("gave up after ", attempts, attempts == 1 ? " attempt" : " attempts",
                   "; worker ", worker, " ", strike.cause);
  // A program may fail thousands of runs, and the results have each cause.
  if (!lost.assignment.runs_programs || work.plan().failed_runs() == 0) {
    journal_.Add({.kind = "gave_up",
                  .text = absl::StrCat("a task of job ", job, " ", reason),
                  .job = job,
                  .worker = worker,
                  .is_warning = true});
  }
  const auto is_of_same_run = [&](const LeaseBook::Task& other) {
    return !other.audited && KeyOf(other.assignment.block) == KeyOf(lost.assignment.block);
  };
  book_.RemoveTasks(job, is_of_same_run, now);
  const absl::Status status =
      work.GiveUp(lost.assignment, reason, strike.fault == Retries::Fault::kErred);
  if (!status.ok()) jobs_.WindDown(job, {v1::JOB_STATE_FAILED, MessageOf(status)}, now);
  jobs_.EndIfSettled(job, now);
}

void Strikes::AgainstNextRun(const LeaseBook::Task& done, double now) {
  const v1::Block& asked = done.assignment.block;
  const int64_t finished = done.answer->result->stretch().block().runs();
  if (!done.assignment.task.has_block() || finished >= asked.runs()) return;
  absl::StatusOr<Assignment> next = jobs_.FindActive(done.job)->work->TakeRun(
      {asked.condition(), asked.first_replicate() + finished});
  if (!next.ok()) return jobs_.Fail(done.job, next.status(), now);
  Against(book_.AddTask(done.job, *std::move(next)), done.answer->worker,
          {.cause = "reported: " + done.answer->next_run_error}, now);
}

void Strikes::AgainstStuckTasks(double now) {
  const auto timeout_of = [&](const LeaseBook::Lease& lease) {
    const v1::Experiment& experiment = jobs_.FindActive(lease.task->job)->work->experiment();
    return experiment.has_task_timeout() ? experiment.task_timeout() : limits::kUsualTaskTimeout;
  };
  std::vector<LeaseId> stuck;
  for (const auto& [id, lease] : book_.leases()) {
    // A program is timed by its worker, which keeps the runs before it.
    if (lease.task->assignment.runs_programs || !lease.progressed_at) continue;
    // Measured up to the worker's last word: its silence is no sign that the task is stuck.
    if (lease.worker->heard_at - *lease.progressed_at > timeout_of(lease)) stuck.push_back(id);
  }
  for (const LeaseId id : stuck) {
    if (!book_.leases().contains(id)) continue;
    LeaseBook::Lease& lease = book_.leases().at(id);
    Against(lease,
            {Retries::Fault::kLost,
             absl::StrCat("made no progress for ", timeout_of(lease), " s (task_timeout)")},
            now);
  }
}

}  // namespace deme
