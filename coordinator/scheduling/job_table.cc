#include "coordinator/scheduling/job_table.h"

#include <algorithm>

#include "coordinator/scheduling/limits.h"
#include "coordinator/scheduling/standstill.h"
#include "core/model/job_state.h"

namespace deme {
namespace {

// A job's rate is its progress over this many seconds.
constexpr double kRateWindow = 10;

absl::Status CannotBe(const v1::JobStatus& status, const char* changed) {
  return absl::FailedPreconditionError(absl::StrCat(
      "job ", status.id(), " is ", JobStateName(status.state()), ", so it cannot be ", changed));
}

v1::Job JobMessage(const v1::JobStatus& status, const v1::Experiment& experiment) {
  v1::Job job;
  *job.mutable_status() = status;
  *job.mutable_experiment() = experiment;
  return job;
}

}  // namespace

JobTable::JobTable(const WorkTools& tools, WorkloadFactory factory, LeaseBook& book,
                   Journal& journal, Effects& effects)
    : tools_(tools),
      ledger_(tools.ledger),
      factory_(std::move(factory)),
      book_(book),
      journal_(journal),
      effects_(effects) {}

absl::Status JobTable::Restore() {
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::JobStatus> statuses, ledger_.Statuses());
  for (const v1::JobStatus& status : statuses) {
    statuses_[status.id()] = status;
    if (!IsActive(status.state())) continue;
    DEME_RETURN_IF_ERROR(TakeBackSuspectRuns(status.id()));
    Replan(status.id(), nullptr);
  }
  return absl::OkStatus();
}

absl::StatusOr<JobTable::Submitted> JobTable::Submit(std::shared_ptr<const Workload> workload,
                                                     v1::JobStatus identity,
                                                     const std::string& request_id, double now) {
  if (request_id.size() > limits::kNameBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a request id has at most ", limits::kNameBytes, " bytes"));
  }
  const v1::User owner = identity.owner();
  const std::string request =
      owner.personal() && !request_id.empty() ? owner.name() + "\n" + request_id : request_id;
  DEME_ASSIGN_OR_RETURN(const std::optional<JobId> earlier, ledger_.JobOfRequest(request));
  if (earlier) return Submitted{*earlier};
  DEME_RETURN_IF_ERROR(CheckRoom());
  DEME_ASSIGN_OR_RETURN(const JobId job, ledger_.ReserveJob(request));
  identity.set_id(job);
  identity.set_submitted_unix_seconds(journal_.unix_seconds());
  statuses_[job] = std::move(identity);
  journal_.Add({.kind = "submitted",
                .text = absl::StrCat("job ", job, " (", workload->experiment().name(),
                                     ") was submitted", By(owner)),
                .job = job,
                .user = owner});
  DEME_RETURN_IF_ERROR(Start(job, std::move(workload), now));
  return Submitted{job, /*is_new=*/true};
}

absl::Status JobTable::Control(JobId job, v1::JobAction action, const v1::User& user, double now) {
  DEME_RETURN_IF_ERROR(CheckExists(job));
  const v1::JobStatus& status = statuses_.at(job);
  const v1::JobState state = status.state();
  switch (action) {
    case v1::JOB_ACTION_CANCEL:
      if (state == v1::JOB_STATE_CANCELLED) return absl::OkStatus();
      if (!IsActive(state) && state != v1::JOB_STATE_PAUSED) return CannotBe(status, "cancelled");
      StopAtRequest(job, {.state = v1::JOB_STATE_CANCELLED, .user = user}, now);
      return absl::OkStatus();
    case v1::JOB_ACTION_PAUSE:
      if (state == v1::JOB_STATE_PAUSED) return absl::OkStatus();
      if (!IsActive(state)) return CannotBe(status, "paused");
      StopAtRequest(job, {.state = v1::JOB_STATE_PAUSED, .user = user}, now);
      return absl::OkStatus();
    case v1::JOB_ACTION_RESUME:
      if (IsActive(state)) return absl::OkStatus();
      if (state == v1::JOB_STATE_DONE && status.suspect().empty())
        return CannotBe(status, "resumed");
      DEME_RETURN_IF_ERROR(CheckRoom());
      journal_.Add({"resumed", absl::StrCat("job ", job, " was resumed", By(user)), job, "", user});
      return Restart(job, nullptr, now);
    case v1::JOB_ACTION_DELETE:
      DropWork(job, now);
      planning_.erase(job);
      statuses_.erase(job);
      effects_.commit = true;
      journal_.Add({"deleted", absl::StrCat("job ", job, " was deleted", By(user)), job, "", user});
      return ledger_.DeleteJob(job);
    default:
      return absl::InvalidArgumentError("unknown action on a job");
  }
}

absl::Status JobTable::Continue(JobId job, std::shared_ptr<const Workload> workload,
                                const v1::User& user, double now) {
  DEME_RETURN_IF_ERROR(CheckExists(job));
  if (!IsActive(statuses_.at(job).state())) DEME_RETURN_IF_ERROR(CheckRoom());
  journal_.Add({"extended", absl::StrCat("job ", job, " was extended", By(user)), job, "", user});
  return Start(job, std::move(workload), now);
}

absl::Status JobTable::SetPriority(JobId job, const v1::Experiment& experiment,
                                   const v1::User& user) {
  DEME_RETURN_IF_ERROR(CheckExists(job));
  const uint32_t priority = experiment.priority();
  if (statuses_.at(job).priority() == priority) return absl::OkStatus();
  statuses_.at(job).set_priority(priority);
  if (Active* active = FindActive(job)) fair_share_.SetPriority(active->account, priority);
  journal_.Add({"priority", absl::StrCat("job ", job, " was given priority ", priority, By(user)),
                job, "", user});
  Refresh(job);
  effects_.commit = true;
  return ledger_.PutJob(JobMessage(statuses_.at(job), experiment));
}

absl::Status JobTable::Start(JobId job, std::shared_ptr<const Workload> workload, double now) {
  v1::JobStatus& status = statuses_.at(job);
  status.set_name(workload->experiment().name());
  status.set_progress_unit(workload->progress_unit());
  status.set_priority(workload->experiment().priority());
  status.set_max_threads(workload->experiment().max_threads());
  DEME_RETURN_IF_ERROR(ledger_.PutJob(JobMessage(status, workload->experiment())));
  return Restart(job, std::move(workload), now);
}

absl::Status JobTable::Restart(JobId job, std::shared_ptr<const Workload> workload, double now) {
  v1::JobStatus& status = statuses_.at(job);
  Refresh(job);
  DEME_RETURN_IF_ERROR(ledger_.DropFailures(job));
  status.clear_failed_runs();
  if (workload) status.set_total(workload->TotalProgress());
  Active* active = FindActive(job);
  const bool drains = active != nullptr && active->drains;
  if (!drains) DEME_RETURN_IF_ERROR(TakeBackSuspectRuns(job));
  // A job that had ended gets its whole timeout again.
  if (!IsActive(status.state()) && status.state() != v1::JOB_STATE_PAUSED) {
    status.set_timeout_from_seconds(status.running_seconds());
  }
  status.set_state(v1::JOB_STATE_QUEUED);
  status.clear_reason();
  status.clear_finished_unix_seconds();
  // A program's runs may be hours into their work, and an extension changes none of them.
  if (active != nullptr && active->work->runs_programs()) {
    active->stop.reset();
  } else {
    DropWork(job, now);
  }
  if (drains) {
    Save(job);
  } else {
    Replan(job, std::move(workload));
  }
  return absl::OkStatus();
}

std::vector<v1::Block> JobTable::TakenBlocks(JobId job) const {
  if (!active_.contains(job)) return {};
  std::vector<v1::Block> blocks = active_.at(job).work->SpreadRuns();
  for (const TaskId id : book_.TasksOf(job)) {
    const Assignment& assignment = book_.task(id).assignment;
    if (assignment.task.has_block()) blocks.push_back(assignment.block);
  }
  return blocks;
}

void JobTable::Replan(JobId job, std::shared_ptr<const Workload> workload) {
  planning_[job] = std::make_shared<char>();
  Save(job);
  std::set<int64_t> busy;
  for (const v1::Block& block : TakenBlocks(job)) busy.insert(block.condition());
  const bool is_new = workload && ledger_.EndCondition(job).value_or(0) == 0;
  using Work = absl::StatusOr<std::unique_ptr<JobWork>>;
  const auto load = [job, workload = std::move(workload), tools = tools_, busy = std::move(busy),
                     factory = factory_](Watch& watch) -> Work {
    if (workload) return JobWork::Load(job, workload, tools, busy, watch);
    DEME_ASSIGN_OR_RETURN(const v1::Experiment experiment, tools.ledger.ExperimentOf(job));
    DEME_ASSIGN_OR_RETURN(std::shared_ptr<const Workload> stored, factory(experiment));
    return JobWork::Load(job, std::move(stored), tools, busy, watch);
  };
  const auto work = std::make_shared<Work>();
  effects_.chores.push_back({.job = job,
                             .length = is_new ? Chore::Length::kInstant : Chore::Length::kLong,
                             .wanted = planning_[job],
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
  if (const absl::Status status = work.ok() ? (*work)->Begin(TakenBlocks(job)) : work.status();
      !status.ok()) {
    if (is_active) Fail(job, status, now);
    return;
  }
  if (Active* active = FindActive(job)) {
    active->work->TakePlanOf(**work);
    fair_share_.SetPriority(active->account, statuses_.at(job).priority());
    return Save(job);
  }
  const v1::JobStatus& status = statuses_.at(job);
  Active& active = active_[job] = {.work = *std::move(work),
                                   .account = fair_share_.Open(status),
                                   .ran_at = now,
                                   .moved_at = now};
  for (int i = 0; i < status.workers_size(); ++i)
    active.worker_places[status.workers(i).name()] = i;
  Save(job);
  if (!is_active) DropWork(job, now);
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

void JobTable::AddUse(JobId job, const v1::WorkerShare& use) {
  Active& active = active_.at(job);
  v1::JobStatus& status = statuses_.at(job);
  const bool has_room = status.workers_size() < limits::kWorkersPerJob;
  const std::string name =
      has_room || active.worker_places.contains(use.name()) ? use.name() : kFurtherWorkers;
  const auto [place, is_new] = active.worker_places.try_emplace(name, status.workers_size());
  if (is_new) status.add_workers()->set_name(name);
  v1::WorkerShare& share = *status.mutable_workers(place->second);
  share.set_cpu_seconds(share.cpu_seconds() + use.cpu_seconds());
  share.set_busy_seconds(share.busy_seconds() + use.busy_seconds());
  share.set_tasks_done(share.tasks_done() + use.tasks_done());
  status.set_cpu_seconds(status.cpu_seconds() + use.cpu_seconds());
  active.changed = true;
}

void JobTable::NoteRetry(Journal::Entry entry) {
  v1::JobStatus& status = statuses_.at(entry.job);
  status.set_retries(status.retries() + 1);
  journal_.AddRoutine(std::move(entry), status.retries());
}

void JobTable::NoteAudit(Journal::Entry entry) {
  v1::JobStatus& status = statuses_.at(entry.job);
  status.set_audits(status.audits() + 1);
  journal_.AddRoutine(std::move(entry), status.audits());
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
      NotePace(job, now);
    } else if (now - active.ran_at > limits::kNoticeableWait || book_.workers().empty()) {
      status.set_state(v1::JOB_STATE_QUEUED);
      active.history.clear();
      active.moved_at = now;
    }

    const v1::Experiment& experiment = active.work->experiment();
    if (!active.stop && experiment.has_timeout() && !planning_.contains(job) &&
        status.running_seconds() - status.timeout_from_seconds() >= experiment.timeout()) {
      WindDown(job,
               {v1::JOB_STATE_TIMED_OUT,
                absl::StrCat("it ran for its timeout of ", experiment.timeout(), " s")},
               now);
    } else if (active.stop || active.drains) {
      EndIfSettled(job, now);
    }
  }
  ReleaseParcels();
  ticked_at_ = now;
}

void JobTable::NotePace(JobId job, double now) {
  Active& active = active_.at(job);
  const int64_t done = Done(job);
  if (!active.history.empty() && done > active.history.back().second) {
    active.move_seconds = now - std::exchange(active.moved_at, now);
  }
  active.history.emplace_back(now, done);
  while (now - active.history.front().first > kRateWindow) active.history.pop_front();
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

void JobTable::Refresh(JobId job) {
  const Active* active = FindActive(job);
  if (active == nullptr) return;
  v1::JobStatus& status = statuses_.at(job);
  status.set_done(active->work->plan().done());
  if (planning_.contains(job)) return;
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
  if (status.state() == v1::JOB_STATE_PAUSED && status.reason().empty()) {
    status.set_reason("at a client's request");
  }
  if (found == active_.end()) return status;

  const Active& active = found->second;
  status.set_done(Done(job));
  if (!planning_.contains(job)) {
    status.set_total(active.work->plan().total());
    status.set_failed_runs(active.work->plan().failed_runs());
  }
  if (active.history.size() > 1) {
    const auto [then, done_then] = active.history.front();
    const auto [now, done_now] = active.history.back();
    status.set_rate(std::max(0.0, static_cast<double>(done_now - done_then) / (now - then)));
  }
  return status;
}

int64_t JobTable::Done(JobId job) const {
  const JobWork& work = *active_.at(job).work;
  const int64_t total = work.plan().total();
  int64_t done = work.Done();
  for (const TaskId id : book_.TasksOf(job)) {
    const LeaseBook::Task& task = book_.task(id);
    if (task.audited || !task.assignment.task.has_block()) continue;
    int64_t furthest = 0;
    for (const LeaseBook::Lease* lease : task.leases) furthest = std::max(furthest, lease->done);
    done += std::min(furthest, total);
  }
  return std::min(done, total);
}

std::string JobTable::WhyWaiting(JobId job) const {
  if (IsStopping(job)) return "stopping, once its workers have handed in their finished runs";
  if (active_.contains(job) && active_.at(job).drains)
    return "waiting for its runs under way, before those of a wrong worker are taken back";
  Standstill standstill = {.job = job,
                           .is_running = statuses_.at(job).state() == v1::JOB_STATE_RUNNING,
                           .is_held = holds_.contains(job)};
  if (const auto found = active_.find(job); found != active_.end()) {
    standstill.work = found->second.work.get();
    standstill.seconds = ticked_at_ - found->second.moved_at;
    standstill.usual_seconds = found->second.move_seconds;
  }
  return ReasonFor(standstill, book_, ticked_at_);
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
