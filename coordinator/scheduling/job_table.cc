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

JobTable::JobTable(const WorkTools& tools, WorkloadFactory factory, LeaseBook& book,
                   Effects& effects)
    : tools_(tools),
      ledger_(tools.ledger),
      factory_(std::move(factory)),
      book_(book),
      effects_(effects) {}

absl::Status JobTable::Restore(double now) {
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::JobStatus> statuses, ledger_.Statuses());
  for (const v1::JobStatus& status : statuses) {
    statuses_[status.id()] = status;
    if (IsActive(status.state())) Replan(status.id(), nullptr, now);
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
      planning_.erase(job);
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
  v1::JobStatus& status = statuses_.at(job);
  if (!IsActive(status.state())) DEME_RETURN_IF_ERROR(CheckRoom());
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
  Refresh(job);
  DEME_RETURN_IF_ERROR(ledger_.DropFailures(job));
  status.clear_failed_runs();
  if (workload) status.set_total(workload->TotalProgress());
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
    status.set_timeout_from_seconds(status.running_seconds());
  }
  status.set_state(v1::JOB_STATE_QUEUED);
  status.clear_reason();
  effects_.notes.push_back({.text = absl::StrCat("job ", job, " is queued")});
  Replan(job, std::move(workload), now);
  return absl::OkStatus();
}

void JobTable::Replan(JobId job, std::shared_ptr<const Workload> workload, double now) {
  DropWork(job, now);
  Save(job);
  const bool is_new = workload && ledger_.EndCondition(job).value_or(0) == 0;
  using Work = absl::StatusOr<std::unique_ptr<JobWork>>;
  const auto load = [job, workload = std::move(workload), tools = tools_,
                     factory = factory_](Watch& watch) -> Work {
    if (workload) return JobWork::Load(job, workload, tools, watch);
    DEME_ASSIGN_OR_RETURN(const v1::Experiment experiment, tools.ledger.ExperimentOf(job));
    DEME_ASSIGN_OR_RETURN(std::shared_ptr<const Workload> stored, factory(experiment));
    return JobWork::Load(job, std::move(stored), tools, watch);
  };
  const auto work = std::make_shared<Work>();
  effects_.chores.push_back({.job = job,
                             .length = is_new ? Chore::Length::kInstant : Chore::Length::kLong,
                             .wanted = planning_[job] = std::make_shared<char>(),
                             .work = [load, work](ChoreWatch& watch) { *work = load(watch); },
                             .finish =
                                 [this, job, work](double, double then) {
                                   Adopt(job, std::move(*work), then);
                                   return ChoreOutcome{.has_new_work = true};
                                 }});
}

void JobTable::Adopt(JobId job, absl::StatusOr<std::unique_ptr<JobWork>> work, double now) {
  planning_.erase(job);
  const bool is_active = IsActive(statuses_.at(job).state());
  if (const absl::Status status = work.ok() ? (*work)->Begin() : work.status(); !status.ok()) {
    if (is_active) Fail(job, status, now);
    return;
  }
  active_[job] = {.work = *std::move(work), .ran_at = now};
  Save(job);
  if (!is_active) DropWork(job, now);
}

void JobTable::WindDown(JobId job, Stop stop, double now) {
  Active* active = &active_.at(job);
  if (active->stop) return;
  stop.deadline = now + limits::kWindDownTime;
  active->stop = std::move(stop);
  const auto can_hurry = [](const LeaseBook::Lease* lease) {
    return lease->worker->interruptible && (lease->started_at || lease->progressed_at);
  };
  const auto is_of_no_use = [&](const LeaseBook::Task& task) {
    return task.audited || !task.assignment.task.has_block() || !task.assignment.prepared ||
           (!task.answer && std::ranges::none_of(task.leases, can_hurry));
  };
  CountTime(job, now);
  book_.RemoveTasks(job, is_of_no_use, now);
  for (const TaskId id : book_.TasksOf(job)) {
    for (const LeaseBook::Lease* lease : book_.task(id).leases) book_.Hurry(*lease);
  }
  EndIfSettled(job, now);
}

void JobTable::NoteRunning(JobId job, double since, double now) {
  Active& active = active_.at(job);
  const double from = std::exchange(active.running, true)
                          ? active.ran_at
                          : std::max({since, active.ran_at, ticked_at_});
  active.ran_at = now;
  active.changed = true;
  v1::JobStatus& status = statuses_.at(job);
  status.set_state(v1::JOB_STATE_RUNNING);
  status.set_running_seconds(status.running_seconds() +
                             std::clamp(now - from, 0.0, limits::kStall));
}

bool JobTable::CountTime(JobId job, double now) {
  Active& active = active_.at(job);
  for (const TaskId id : book_.TasksOf(job)) {
    for (const LeaseBook::Lease* lease : book_.task(id).leases) {
      if (lease->suspended || !(lease->started_at || lease->progressed_at)) continue;
      NoteRunning(job, lease->started_at.value_or(now), now);
      return true;
    }
  }
  if (!active.work->IsBusy()) return active.running = false;
  NoteRunning(job, now, now);
  return true;
}

void JobTable::Tick(double now) {
  for (auto next = active_.begin(); next != active_.end();) {
    const JobId job = next->first;
    Active& active = (next++)->second;
    v1::JobStatus& status = statuses_.at(job);
    if (CountTime(job, now)) {
      active.history.emplace_back(now, Status(job)->done());
      while (now - active.history.front().first > kRateWindow) active.history.pop_front();
    } else if (now - active.ran_at > limits::kNoticeableWait || book_.workers().empty()) {
      status.set_state(v1::JOB_STATE_QUEUED);
      active.history.clear();
    }

    const v1::Experiment& experiment = active.work->experiment();
    if (active.stop) {
      EndIfSettled(job, now);
    } else if (experiment.has_timeout() &&
               status.running_seconds() - status.timeout_from_seconds() >= experiment.timeout()) {
      WindDown(job,
               {v1::JOB_STATE_TIMED_OUT,
                absl::StrCat("it ran for its timeout of ", experiment.timeout(), " s")},
               now);
    }
  }
  ReleaseParcels();
  ticked_at_ = now;
}

void JobTable::ReleaseParcels() {
  std::set<std::string> wanted;
  for (const auto& [job, active] : active_) {
    if (const auto parcel = active.work->workload()->parcel()) wanted.insert(parcel->key);
  }
  book_.ReleaseParcelsBut(wanted);
}

absl::Status JobTable::SaveProgress() {
  for (auto& [job, active] : active_) {
    if (!std::exchange(active.changed, false)) continue;
    Refresh(job);
    DEME_RETURN_IF_ERROR(ledger_.PutStatus(statuses_.at(job)));
  }
  return absl::OkStatus();
}

void JobTable::EndIfSettled(JobId job, double now) {
  const Active* active = FindActive(job);
  if (active == nullptr) return;
  const RunPlan& plan = active->work->plan();
  const bool has_tasks = !book_.TasksOf(job).empty();
  if (has_tasks || holds_.contains(job) || !plan.settled()) {
    if (const std::optional<Stop> stop = active->stop;
        stop && (!has_tasks || now >= stop->deadline)) {
      Halt(job, stop->state, stop->reason, now);
    }
    return;
  }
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
  if (active_.contains(job)) CountTime(job, now);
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
      Replan(job, active->work->workload(), now);
    } else if (contributed || planning_.contains(job)) {
      Replan(job, nullptr, now);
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
  if (IsActive(status.state())) status.set_reason(WhyWaiting(job));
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
  return status;
}

std::string JobTable::WhyWaiting(JobId job) const {
  const auto found = active_.find(job);
  const bool runs_programs =
      found != active_.end() && found->second.work->workload()->runs_programs();
  constexpr char kNoConsent[] =
      "waiting for a worker with --allow-programs and --credentials: none is connected";
  if (book_.workers().empty()) {
    return runs_programs ? kNoConsent : "waiting for workers: none is connected";
  }
  if (planning_.contains(job)) return "waiting while its earlier results are read";
  const JobWork& work = *found->second.work;
  if (statuses_.at(job).state() == v1::JOB_STATE_RUNNING || work.IsBusy()) return "";
  Engines needed = work.WaitingEngines();
  for (const TaskId id : book_.TasksOf(job)) needed.insert(book_.task(id).assignment.engine);
  for (const std::string& engine : needed) {
    if (book_.FleetFor(engine).workers > 0) continue;
    if (runs_programs) return kNoConsent;
    return absl::StrCat("waiting for a worker that can run ", engine,
                        ": none of those connected can");
  }
  if (holds_.contains(job)) return "waiting while the coordinator checks a worker's result";
  return "waiting for its turn: other jobs hold the workers' threads";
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
  if (active_.size() + planning_.size() < limits::kUnfinishedJobs) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat(limits::kUnfinishedJobs, " jobs are queued or running, which is the limit"));
}

}  // namespace deme
