#include "coordinator/scheduling/job_table.h"

#include <algorithm>

#include "coordinator/scheduling/limits.h"
#include "core/model/job_state.h"

namespace deme {
namespace {

// A job's rate is its progress over this many seconds.
constexpr double kRateWindow = 10;

absl::Status CannotBe(const v1::JobStatus& status, const char* changed) {
  return absl::FailedPreconditionError(absl::StrCat(
      "job ", status.id(), " is ", JobStateName(status.state()), ", so it cannot be ", changed));
}

}  // namespace

JobTable::JobTable(Ledger& ledger, WorkloadFactory factory, LeaseBook& book, Effects& effects)
    : ledger_(ledger), factory_(std::move(factory)), book_(book), effects_(effects) {}

absl::Status JobTable::Restore(double now) {
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::JobStatus> statuses, ledger_.Statuses());
  for (const v1::JobStatus& status : statuses) {
    statuses_[status.id()] = status;
    if (IsActive(status.state())) Activate(status.id(), nullptr, now);
  }
  return absl::OkStatus();
}

absl::StatusOr<JobId> JobTable::Submit(std::shared_ptr<const Workload> workload,
                                       v1::JobStatus identity, const std::string& request_id,
                                       double now) {
  if (request_id.size() > limits::kNameBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a request id has at most ", limits::kNameBytes, " bytes"));
  }
  DEME_ASSIGN_OR_RETURN(const std::optional<JobId> earlier, ledger_.JobOfRequest(request_id));
  if (earlier) return *earlier;
  DEME_RETURN_IF_ERROR(CheckRoom());
  DEME_ASSIGN_OR_RETURN(const JobId job, ledger_.ReserveJob(request_id));
  identity.set_id(job);
  statuses_[job] = std::move(identity);
  DEME_RETURN_IF_ERROR(Continue(job, std::move(workload), now));
  return job;
}

absl::Status JobTable::Control(JobId job, v1::JobAction action, double now) {
  DEME_RETURN_IF_ERROR(CheckExists(job));
  const v1::JobStatus& status = statuses_.at(job);
  const v1::JobState state = status.state();
  switch (action) {
    case v1::JOB_ACTION_CANCEL:
      if (state == v1::JOB_STATE_CANCELLED) return absl::OkStatus();
      if (!IsActive(state) && state != v1::JOB_STATE_PAUSED) return CannotBe(status, "cancelled");
      Halt(job, v1::JOB_STATE_CANCELLED, "", now);
      return absl::OkStatus();
    case v1::JOB_ACTION_PAUSE:
      if (state == v1::JOB_STATE_PAUSED) return absl::OkStatus();
      if (!IsActive(state)) return CannotBe(status, "paused");
      Halt(job, v1::JOB_STATE_PAUSED, "", now);
      return absl::OkStatus();
    case v1::JOB_ACTION_RESUME:
      if (IsActive(state)) return absl::OkStatus();
      if (state == v1::JOB_STATE_DONE && status.suspect().empty())
        return CannotBe(status, "resumed");
      DEME_RETURN_IF_ERROR(CheckRoom());
      return Restart(job, nullptr, now);
    case v1::JOB_ACTION_DELETE:
      DropWork(job, now);
      statuses_.erase(job);
      effects_.commit = true;
      effects_.notes.push_back({.text = absl::StrCat("job ", job, " was deleted")});
      return ledger_.DeleteJob(job);
    default:
      return absl::InvalidArgumentError("unknown action on a job");
  }
}

absl::Status JobTable::Continue(JobId job, std::shared_ptr<const Workload> workload, double now) {
  DEME_RETURN_IF_ERROR(CheckExists(job));
  if (!active_.contains(job)) DEME_RETURN_IF_ERROR(CheckRoom());
  v1::JobStatus& status = statuses_.at(job);
  status.set_name(workload->experiment().name());
  status.set_priority(workload->experiment().priority());
  v1::Job stored;
  *stored.mutable_status() = status;
  *stored.mutable_experiment() = workload->experiment();
  DEME_RETURN_IF_ERROR(ledger_.PutJob(stored));
  return Restart(job, std::move(workload), now);
}

absl::Status JobTable::Restart(JobId job, std::shared_ptr<const Workload> workload, double now) {
  v1::JobStatus& status = statuses_.at(job);
  DEME_RETURN_IF_ERROR(ledger_.DropFailures(job));
  if (!status.suspect().empty()) {
    DEME_ASSIGN_OR_RETURN(const auto wrong_workers, ledger_.ShutOutWorkers());
    for (const auto& [worker, reason] : wrong_workers) {
      // A fetched copy of the job does not know who computed what, and so stays suspect.
      DEME_ASSIGN_OR_RETURN(const bool contributed, ledger_.HasContributed(job, worker));
      if (contributed) status.clear_suspect();
      DEME_RETURN_IF_ERROR(ledger_.RollBack(job, worker));
    }
  }
  // A job that had ended gets its whole timeout again.
  if (!IsActive(status.state()) && status.state() != v1::JOB_STATE_PAUSED) {
    status.clear_running_seconds();
  }
  status.set_state(v1::JOB_STATE_QUEUED);
  status.clear_reason();
  effects_.notes.push_back({.text = absl::StrCat("job ", job, " is queued")});
  Activate(job, std::move(workload), now);
  return absl::OkStatus();
}

void JobTable::Activate(JobId job, std::shared_ptr<const Workload> workload, double now) {
  book_.RemoveTasks(job, [](const LeaseBook::Task&) { return true; }, now);
  if (const absl::Status loaded = Load(job, std::move(workload)); !loaded.ok()) {
    Fail(job, loaded, now);
    return;
  }
  Save(job);
  EndIfSettled(job, now);
}

absl::Status JobTable::Load(JobId job, std::shared_ptr<const Workload> workload) {
  if (!workload) {
    DEME_ASSIGN_OR_RETURN(const v1::Experiment experiment, ledger_.ExperimentOf(job));
    DEME_ASSIGN_OR_RETURN(workload, factory_(experiment));
  }
  DEME_ASSIGN_OR_RETURN(std::unique_ptr<JobWork> work,
                        JobWork::Load(job, std::move(workload), ledger_));
  Active& active = active_[job];
  active.work = std::move(work);
  active.history.clear();
  return absl::OkStatus();
}

void JobTable::Tick(double now, double elapsed) {
  std::vector<JobId> overtime;
  for (auto& [job, active] : active_) {
    const auto is_leased = [&](TaskId task) { return !book_.task(task).leases.empty(); };
    if (std::ranges::none_of(book_.TasksOf(job), is_leased)) {
      active.history.clear();
      continue;
    }
    v1::JobStatus& status = statuses_.at(job);
    status.set_running_seconds(status.running_seconds() + elapsed);
    active.changed = true;
    active.history.emplace_back(now, Status(job)->done());
    while (now - active.history.front().first > kRateWindow) active.history.pop_front();

    const v1::Experiment& experiment = active.work->experiment();
    if (experiment.has_timeout() && status.running_seconds() >= experiment.timeout()) {
      overtime.push_back(job);
    }
  }
  for (const JobId job : overtime) {
    const double timeout = active_.at(job).work->experiment().timeout();
    Halt(job, v1::JOB_STATE_TIMED_OUT, absl::StrCat("it ran for its timeout of ", timeout, " s"),
         now);
  }
}

absl::Status JobTable::SaveProgress() {
  for (auto& [job, active] : active_) {
    if (!std::exchange(active.changed, false)) continue;
    Refresh(job);
    DEME_RETURN_IF_ERROR(ledger_.PutStatus(statuses_.at(job)));
  }
  return absl::OkStatus();
}

void JobTable::NoteLease(JobId job) {
  statuses_.at(job).set_state(v1::JOB_STATE_RUNNING);
  active_.at(job).changed = true;
}

void JobTable::EndIfSettled(JobId job, double now) {
  const Active* active = FindActive(job);
  if (active == nullptr || holds_.contains(job) || !book_.TasksOf(job).empty()) return;
  const RunPlan& plan = active->work->plan();
  if (!plan.settled()) return;
  if (plan.failed_runs() == 0) {
    Halt(job, v1::JOB_STATE_DONE, "", now);
    return;
  }
  const char* runs = plan.failed_runs() == 1 ? " run failed: " : " runs failed, among them ";
  Halt(job, v1::JOB_STATE_FAILED, absl::StrCat(plan.failed_runs(), runs, plan.first_failure()),
       now);
}

void JobTable::Fail(JobId job, const absl::Status& cause, double now) {
  Halt(job, v1::JOB_STATE_FAILED, MessageOf(cause), now);
}

void JobTable::Halt(JobId job, v1::JobState state, const std::string& reason, double now) {
  v1::JobStatus& status = statuses_.at(job);
  status.set_state(state);
  status.set_reason(reason);
  Save(job);
  DropWork(job, now);
  effects_.notes.push_back({.is_warning = !reason.empty(),
                            .text = absl::StrCat("job ", job, " is ", JobStateName(state),
                                                 reason.empty() ? "" : ": ", reason)});
}

void JobTable::DropWork(JobId job, double now) {
  book_.RemoveTasks(job, [](const LeaseBook::Task&) { return true; }, now);
  active_.erase(job);
}

absl::Status JobTable::Distrust(const std::string& worker, double now) {
  for (auto& [job, status] : statuses_) {
    DEME_ASSIGN_OR_RETURN(const bool contributed, ledger_.HasContributed(job, worker));
    if (status.state() == v1::JOB_STATE_DONE) {
      if (!contributed) continue;
      status.set_suspect(absl::StrCat("worker ", worker,
                                      " computed part of it and was later found "
                                      "wrong; resuming the job computes that part again"));
      Save(job);
      continue;
    }
    DEME_RETURN_IF_ERROR(ledger_.RollBack(job, worker));
    if (const Active* active = FindActive(job)) {
      // Even without an entry in the ledger, the worker may have a hand in unsaved rounds.
      Activate(job, active->work->workload(), now);
    } else if (contributed && Load(job, nullptr).ok()) {
      Save(job);
      DropWork(job, now);
    }
  }
  return absl::OkStatus();
}

void JobTable::Refresh(JobId job) {
  const Active* active = FindActive(job);
  if (active == nullptr) return;
  v1::JobStatus& status = statuses_.at(job);
  status.set_done(active->work->plan().done());
  status.set_total(active->work->plan().total());
  status.set_failed_runs(active->work->plan().failed_runs());
}

void JobTable::Save(JobId job) {
  Refresh(job);
  // A ledger that cannot write fails the commit too, and that stops the coordinator.
  ledger_.PutStatus(statuses_.at(job)).IgnoreError();
  effects_.commit = true;
}

absl::StatusOr<v1::JobStatus> JobTable::Status(JobId job) const {
  DEME_RETURN_IF_ERROR(CheckExists(job));
  v1::JobStatus status = statuses_.at(job);
  const auto found = active_.find(job);
  if (found == active_.end()) return status;

  const Active& active = found->second;
  int64_t done = active.work->Done();
  for (const TaskId id : book_.TasksOf(job)) {
    const LeaseBook::Task& task = book_.task(id);
    if (task.audited || !task.assignment.task.has_block()) continue;
    int64_t furthest = 0;
    for (const LeaseBook::Lease* lease : task.leases) furthest = std::max(furthest, lease->done);
    done += std::min(furthest, status.total());
  }
  status.set_total(active.work->plan().total());
  status.set_done(std::min(done, status.total()));
  status.set_failed_runs(active.work->plan().failed_runs());
  if (active.history.size() > 1) {
    const auto [then, done_then] = active.history.front();
    const auto [now, done_now] = active.history.back();
    status.set_rate(std::max(0.0, static_cast<double>(done_now - done_then) / (now - then)));
  }
  if (book_.workers().empty()) status.set_reason("waiting for workers: none is connected");
  return status;
}

std::vector<v1::JobStatus> JobTable::Statuses() const {
  std::vector<v1::JobStatus> statuses;
  for (const auto& [job, stored] : statuses_) statuses.push_back(*Status(job));
  return statuses;
}

JobTable::Active* JobTable::FindActive(JobId job) {
  const auto found = active_.find(job);
  return found == active_.end() ? nullptr : &found->second;
}

absl::Status JobTable::CheckExists(JobId job) const {
  if (statuses_.contains(job)) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat("there is no job ", job));
}

absl::Status JobTable::CheckRoom() const {
  if (active_.size() < limits::kUnfinishedJobs) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat(limits::kUnfinishedJobs, " jobs are queued or running, which is the limit"));
}

}  // namespace deme
