// How the job table brings a job's work to an end: at its last run, on request, or because a worker
// was wrong.

#include <algorithm>
#include <limits>

#include "coordinator/scheduling/job_table.h"
#include "coordinator/scheduling/limits.h"
#include "core/model/job_state.h"

namespace deme {

void JobTable::StopAtRequest(JobId job, const Stop& stop, double now) {
  Active* active = FindActive(job);
  if (active == nullptr) return Halt(job, stop, now);
  // A cancel overrules a pause that is under way.
  if (stop.state == v1::JOB_STATE_CANCELLED) active->stop.reset();
  WindDown(job, stop, now);
}

void JobTable::WindDown(JobId job, Stop stop, double now) {
  Active& active = active_.at(job);
  if (active.stop) return;
  const bool runs_programs = active.work->runs_programs();
  stop.deadline =
      runs_programs ? std::numeric_limits<double>::infinity() : now + limits::kWindDownTime;
  active.stop = std::move(stop);
  CountTime(job, now);
  const auto is_of_no_use = [](const LeaseBook::Task& task) {
    return task.audited || !(task.assignment.task.has_block() || task.assignment.has_headway());
  };
  book_.RemoveTasks(job, is_of_no_use, now);
  for (LeaseBook::Lease* lease : book_.AllLeasesOf(job)) book_.Recall(*lease, now);
  EndIfSettled(job, now);
}

void JobTable::WindDownAll(double now) {
  is_closing_ = true;
  for (auto next = active_.begin(); next != active_.end();) {
    WindDown((next++)->first, {v1::JOB_STATE_QUEUED}, now);
  }
}

bool JobTable::IsStopping(JobId job) const { return active_.contains(job) && active_.at(job).stop; }

bool JobTable::IsStopping() const {
  return std::ranges::any_of(active_,
                             [](const auto& entry) { return entry.second.stop.has_value(); });
}

bool JobTable::TakesLeases(JobId job) const {
  const Active& active = active_.at(job);
  return !is_closing_ && !active.stop && !active.drains && !planning_.contains(job);
}

void JobTable::EndIfSettled(JobId job, double now) {
  const Active* active = FindActive(job);
  if (active == nullptr) return;
  const RunPlan& plan = active->work->plan();
  if (plan.settled() && book_.TasksOf(job).empty() && !active->drains && !holds_.contains(job) &&
      !planning_.contains(job)) {
    if (plan.failed_runs() == 0) return Halt(job, {v1::JOB_STATE_DONE}, now);
    const char* runs = plan.failed_runs() == 1 ? " run failed: " : " runs failed, among them ";
    return Halt(
        job, {v1::JOB_STATE_FAILED, absl::StrCat(plan.failed_runs(), runs, plan.first_failure())},
        now);
  }
  if (!active->stop && !active->drains) return;
  const Stop stop = active->stop.value_or(
      Stop{.state = v1::JOB_STATE_QUEUED, .deadline = std::numeric_limits<double>::infinity()});
  if ((book_.LeasesOf(job) == 0 && !active->work->IsBusy()) || now >= stop.deadline)
    Halt(job, stop, now);
}

void JobTable::Fail(JobId job, const absl::Status& cause, double now) {
  Halt(job, {v1::JOB_STATE_FAILED, MessageOf(cause)}, now);
}

void JobTable::Halt(JobId job, const Stop& stop, double now) {
  if (active_.contains(job)) CountTime(job, now);
  v1::JobStatus& status = statuses_.at(job);
  const std::string state = JobStateName(stop.state);
  const bool was_asked =
      stop.state == v1::JOB_STATE_CANCELLED || stop.state == v1::JOB_STATE_PAUSED;
  const std::string text = was_asked ? absl::StrCat("job ", job, " was ", state, By(stop.user))
                                     : absl::StrCat("job ", job, " is ", state,
                                                    stop.reason.empty() ? "" : ": ", stop.reason);
  if (!IsActive(stop.state)) {
    journal_.Add({state, text, job, "", stop.user, /*is_warning=*/!stop.reason.empty()});
  }
  status.set_state(stop.state);
  status.set_reason(stop.reason);
  if (!stop.user.name().empty()) status.set_reason("at the request of " + stop.user.name());
  if (HasEnded(status)) status.set_finished_unix_seconds(journal_.unix_seconds());
  Save(job);
  const bool drains = active_.contains(job) && active_.at(job).drains;
  DropWork(job, now);
  if (!drains) return;
  // If this fails, the job stays suspect.
  if (const absl::Status taken = TakeBackSuspectRuns(job); !taken.ok()) {
    if (IsActive(status.state())) Fail(job, taken, now);
    return;
  }
  status.clear_suspect();
  Replan(job, nullptr);
}

void JobTable::DropWork(JobId job, double now) {
  book_.RemoveTasks(job, [](const LeaseBook::Task&) { return true; }, now);
  if (Active* active = FindActive(job)) fair_share_.SetPriority(active->account, 0);
  active_.erase(job);
}

absl::Status JobTable::Distrust(const std::string& worker, double now) {
  for (auto& [job, status] : statuses_) {
    DEME_ASSIGN_OR_RETURN(const bool contributed, ledger_.HasContributed(job, worker));
    const Active* active = FindActive(job);
    const bool runs_programs = active != nullptr && active->work->runs_programs();
    if (status.state() == v1::JOB_STATE_DONE || runs_programs) {
      if (!contributed) continue;
      status.set_suspect(absl::StrCat("worker ", worker,
                                      " computed part of it and was later found wrong; ",
                                      runs_programs ? "that part will be computed again"
                                                    : "resuming the job computes that part again"));
      Save(job);
      if (runs_programs) Drain(job, now);
      continue;
    }
    DEME_RETURN_IF_ERROR(ledger_.RollBack(job, worker));
    if (active != nullptr) {
      // Even without an entry in the ledger, the worker may have a hand in unsaved rounds.
      if (!contributed && !active->worker_places.contains(worker) &&
          !active->worker_places.contains(kFurtherWorkers))
        continue;
      const std::optional<Stop> stop = active->stop;
      if (stop) Halt(job, *stop, now);
      DropWork(job, now);
      Replan(job, nullptr);
    } else if (contributed || planning_.contains(job)) {
      Replan(job, nullptr);
    }
  }
  return absl::OkStatus();
}

void JobTable::Drain(JobId job, double now) {
  active_.at(job).drains = true;
  for (LeaseBook::Lease* lease : book_.AllLeasesOf(job)) book_.Withdraw(*lease, now);
  EndIfSettled(job, now);
}

absl::Status JobTable::TakeBackSuspectRuns(JobId job) {
  v1::JobStatus& status = statuses_.at(job);
  if (status.suspect().empty()) return absl::OkStatus();
  DEME_ASSIGN_OR_RETURN(const auto wrong_workers, ledger_.ShutOutWorkers());
  // A fetched copy of the job does not know who computed what, and so stays suspect.
  bool is_cleared = false;
  for (const auto& [worker, reason] : wrong_workers) {
    DEME_ASSIGN_OR_RETURN(const bool contributed, ledger_.HasContributed(job, worker));
    is_cleared |= contributed;
    DEME_RETURN_IF_ERROR(ledger_.RollBack(job, worker));
  }
  if (is_cleared) status.clear_suspect();
  return absl::OkStatus();
}

}  // namespace deme
