#include "coordinator/scheduling/scheduler.h"

#include <algorithm>
#include <utility>

#include "coordinator/scheduling/limits.h"
#include "coordinator/scheduling/printable_line.h"
#include "core/model/job_state.h"

namespace deme {
namespace {

constexpr char kEndsItsWorker[] =
    "the program brought down the machine that ran it, as by using up its memory";

absl::Status CheckHello(const v1::Hello& hello) {
  const auto is_label = [](const std::string& text) {
    const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
    return text.size() <= limits::kNameBytes && std::ranges::none_of(text, is_control);
  };
  if (hello.name().empty() || !is_label(hello.name()) || !is_label(hello.instruction_set()) ||
      !is_label(hello.program_version())) {
    return absl::InvalidArgumentError(
        absl::StrCat("a worker's name is 1 to ", limits::kNameBytes, " bytes of printable text"));
  }
  if (hello.threads() < 1 || hello.threads() > limits::kThreadsPerWorker) {
    return absl::InvalidArgumentError(
        absl::StrCat("a worker has 1 to ", limits::kThreadsPerWorker, " threads"));
  }
  return absl::OkStatus();
}

absl::Status ShutOutError(const std::string& reason) {
  return absl::PermissionDeniedError(absl::StrCat("this worker is shut out: ", reason));
}

}  // namespace

Scheduler::Scheduler(Ledger& ledger, WorkloadFactory factory, const CoordinatorOptions& options)
    : ledger_(ledger),
      options_(options),
      jobs_({ledger, effects_.chores, options.large_bytes}, std::move(factory), book_, journal_,
            effects_),
      auditor_(options.audit_share, jobs_, book_, journal_, effects_, counters_) {}

absl::Status Scheduler::Restore(double now) {
  ticked_at_ = now;
  journal_.Keep({"started", "the coordinator started"});
  DEME_ASSIGN_OR_RETURN(shut_out_, ledger_.ShutOutWorkers());
  std::erase_if(shut_out_, [](const auto& entry) { return entry.second.empty(); });
  DEME_RETURN_IF_ERROR(register_.Restore());
  return jobs_.Restore();
}

absl::StatusOr<Scheduler::Submitted> Scheduler::Submit(std::shared_ptr<const Workload> workload,
                                                       v1::JobStatus identity,
                                                       const std::string& request_id, double now) {
  absl::StatusOr<Submitted> job =
      jobs_.Submit(std::move(workload), std::move(identity), request_id, now);
  DispatchToAll(now);
  return job;
}

absl::Status Scheduler::Control(JobId job, v1::JobAction action, const v1::User& user, double now) {
  absl::Status status = jobs_.Control(job, action, user, now);
  DispatchToAll(now);
  return status;
}

absl::Status Scheduler::Continue(JobId job, std::shared_ptr<const Workload> workload,
                                 const v1::User& user, double now) {
  absl::Status status = jobs_.Continue(job, std::move(workload), user, now);
  DispatchToAll(now);
  return status;
}

void Scheduler::DispatchToAll(double now) {
  DoInstantChores(now);
  dispatcher_.DispatchToAll(now);
}

absl::StatusOr<SessionId> Scheduler::Join(const v1::Hello& hello, double now) {
  DEME_RETURN_IF_ERROR(CheckHello(hello));
  if (shut_out_.contains(hello.name())) return ShutOutError(shut_out_.at(hello.name()));
  if (Worker* earlier = FindWorker(hello.name())) {
    effects_.dropped_workers[earlier->session] =
        absl::AlreadyExistsError(absl::StrCat("another worker has joined as ", hello.name()));
    RemoveWorker(*earlier, "was lost", now);
  }
  if (book_.workers().size() >= limits::kWorkers) {
    return absl::ResourceExhaustedError(
        absl::StrCat(limits::kWorkers, " workers are connected, which is the limit"));
  }
  Worker& worker = book_.AddWorker(hello, now);
  register_.Arrive(worker);
  journal_.Add({.kind = "worker_joined",
                .text = absl::StrCat("worker ", hello.name(), " joined with ", hello.threads(),
                                     hello.threads() == 1 ? " thread" : " threads"),
                .worker = hello.name()});
  dispatcher_.Dispatch({&worker}, now);
  return worker.session;
}

void Scheduler::Receive(SessionId session, v1::Report report, double now) {
  Worker* worker = book_.FindWorker(session);
  if (worker == nullptr) return;
  worker->heard_at = now;
  const bool was_quiet = std::exchange(worker->quiet, false);

  for (const v1::Progress& progress : report.running()) {
    Lease* lease = book_.FindLease(*worker, progress.lease());
    if (lease == nullptr) continue;
    book_.NoteProgress(*lease, progress, now);
    CountUse(*lease, progress.run_seconds(), progress.cpu_seconds(), /*is_done=*/false, now);
  }
  for (v1::Completion& completion : *report.mutable_completions()) {
    // A late or repeated result finds its lease gone, and so counts for nothing.
    if (Lease* lease = book_.FindLease(*worker, completion.lease())) {
      Complete(*lease, completion, now);
    }
  }

  if (report.leaving()) {
    effects_.dropped_workers[session] = absl::OkStatus();
    RemoveWorker(*worker, "", now);
    DispatchToAll(now);
  } else if (was_quiet || !report.completions().empty()) {
    dispatcher_.Dispatch({worker}, now);
  }
}

void Scheduler::Heard(SessionId session, double now) {
  Worker* worker = book_.FindWorker(session);
  if (worker == nullptr) return;
  // No report of progress could get through meanwhile, so that time is held against no task.
  const double blocked = now - std::exchange(worker->heard_at, now);
  for (Lease* lease : worker->leases) {
    if (lease->progressed_at) *lease->progressed_at += blocked;
  }
}

void Scheduler::Disconnect(SessionId session, double now) {
  Worker* worker = book_.FindWorker(session);
  if (worker == nullptr) return;
  RemoveWorker(*worker, "was lost", now);
  DispatchToAll(now);
}

absl::Status Scheduler::Readmit(const std::string& name, const v1::User& user) {
  if (shut_out_.erase(name) == 0) {
    return absl::NotFoundError(
        absl::StrCat("no worker named ", PrintableLine(name), " is shut out"));
  }
  effects_.commit = true;
  journal_.Add(
      {"worker_readmitted", absl::StrCat("worker ", name, " may join again"), 0, name, user});
  return ledger_.ShutOut(name, "");
}

void Scheduler::NoteAccess(const std::string& change, const std::string& name,
                           const v1::User& user) {
  effects_.commit = true;
  journal_.Add({.kind = change,
                .text = absl::StrCat("credentials for ", name, " were ", change, By(user)),
                .user = user});
}

void Scheduler::Complete(Lease& lease, v1::Completion& completion, double now) {
  // No honest worker knows of a lease that has not been sent.
  if (!lease.task->assignment.prepared) return;
  const bool has_headway = lease.task->assignment.has_headway() && !lease.task->audited &&
                           completion.result().has_headway();
  const bool is_done = has_headway ? completion.result().has_piece() : completion.has_result();
  CountUse(lease, completion.run_seconds(), completion.cpu_seconds(), is_done, now);
  if (completion.has_error()) {
    return strikes_.Against(lease, {.cause = "reported: " + PrintableLine(completion.error())},
                            now);
  }
  if (has_headway && lease.task->assignment.runs_programs) {
    if (!headways_.TakeOfProgram(lease, completion.result(), now)) return;
  } else if (has_headway && !is_done) {
    return headways_.TakeOfTrainings(lease, completion, now);
  }
  if (!is_done) return dispatcher_.HandBack(lease, now);
  const double seconds = Measure(lease, completion, now);
  Worker& worker = *lease.worker;
  LeaseBook::Task& task = *lease.task;
  const JobId job = task.job;
  const std::string& name = worker.status.name();
  book_.Release(lease, now);

  if (task.audited) {
    auditor_.Compare(book_.RemoveTask(task, now), {name, std::move(*completion.mutable_result())});
    jobs_.EndIfSettled(job, now);
    return;
  }
  book_.Close(task,
              {.session = worker.session,
               .worker = name,
               .result = std::shared_ptr<v1::TaskResult>(completion.release_result()),
               .seconds = seconds,
               .is_to_be_audited = auditor_.Picks(task, worker),
               .next_run_error = PrintableLine(completion.next_run_error())},
              now);
  jobs_.FindActive(job)->work->Check(task.id, task.assignment, *task.answer);
  DoInstantChores(now);
}

void Scheduler::DoInstantChores(double now) {
  while (true) {
    const auto found = std::ranges::find(effects_.chores, Chore::Length::kInstant, &Chore::length);
    if (found == effects_.chores.end()) return;
    const Chore chore = std::move(*found);
    effects_.chores.erase(found);
    ChoreWatch watch;
    chore.work(watch);
    TakeOutcome(chore, 0, now);
  }
}

void Scheduler::Finish(const Chore& chore, double seconds, double now) {
  if (!chore.wanted.expired() && jobs_.FindActive(chore.job) != nullptr) {
    jobs_.NoteRunning(chore.job, now - seconds, now);
  }
  if (TakeOutcome(chore, seconds, now)) dispatcher_.Dispatch({}, now);
}

void Scheduler::Abandon(const Chore& chore, const absl::Status& cause, double now) {
  if (chore.wanted.expired()) return;
  jobs_.Fail(chore.job, cause, now);
  DispatchToAll(now);
}

bool Scheduler::TakeOutcome(const Chore& chore, double seconds, double now) {
  if (chore.wanted.expired()) return false;
  ChoreOutcome outcome = chore.finish(seconds, now);
  if (!outcome.failure.ok()) {
    jobs_.Fail(chore.job, outcome.failure, now);
    return true;
  }
  for (auto& [id, bulk] : outcome.prepared) {
    if (LeaseBook::Task* task = book_.FindTask(id)) book_.Prepare(*task, std::move(bulk));
  }
  for (const auto& [id, status] : outcome.checked) {
    LeaseBook::Task* task = book_.FindTask(id);
    if (task == nullptr) continue;
    outcome.has_new_work |= !status.ok() || task->answer->is_to_be_audited;
    if (!status.ok()) {
      Refuse(*task, status, now);
    } else {
      Accept(book_.RemoveTask(*task, now), now);
    }
  }
  jobs_.EndIfSettled(chore.job, now);
  return outcome.has_new_work;
}

void Scheduler::Accept(LeaseBook::Task done, double now) {
  if (done.assignment.is_training_piece()) {
    const absl::Status kept =
        jobs_.FindActive(done.job)->work->KeepResult(done.assignment, *done.answer);
    if (!kept.ok()) return jobs_.Fail(done.job, kept, now);
  }
  if (done.answer->is_to_be_audited) return auditor_.Audit(std::move(done));
  if (!done.answer->next_run_error.empty()) strikes_.AgainstNextRun(done, now);
}

void Scheduler::Refuse(LeaseBook::Task& task, const absl::Status& flaw, double now) {
  const Answer answer = book_.Reopen(task);
  const std::string text = PrintableLine(MessageOf(flaw));
  auditor_.Question(task, answer, text);
  strikes_.Against(task, answer.worker,
                   {Retries::Fault::kRefused, "sent a malformed result: " + text}, now);
}

double Scheduler::Measure(Lease& lease, const v1::Completion& completion, double now) {
  Worker& worker = *lease.worker;
  Pace& pace = jobs_.FindActive(lease.task->job)->work->pace();
  const double turnaround = now - lease.leased_at;
  const double seconds =
      completion.run_seconds() >= 0 ? std::min(completion.run_seconds(), turnaround) : 0;
  // The work of trainings is that of all their parts.
  const double earlier = lease.task->assignment.piece.seconds;
  pace.Observe(worker.session, completion.result().work(), earlier + seconds, now);
  pace.ObserveLatency(turnaround - std::max(completion.held_seconds(), seconds));
  book_.SetSpeed(worker, pace.RelativeRate(worker.session, now));
  ++counters_.tasks_completed;
  dispatcher_.Charge(lease, seconds);
  jobs_.NoteRunning(lease.task->job, now - seconds, now);

  // A worker that always loses the race would otherwise never be measured.
  for (const Lease* loser : lease.task->leases) {
    if (loser == &lease || loser->suspended || !Dispatcher::IsOverdue(*loser, now)) continue;
    pace.Observe(loser->worker->session, completion.result().work(),
                 earlier + (now - *loser->started_at), now);
    book_.SetSpeed(*loser->worker, pace.RelativeRate(loser->worker->session, now));
    loser->worker->quiet = true;
  }
  return seconds;
}

void Scheduler::CountUse(Lease& lease, double busy_seconds, double cpu_seconds, bool is_done,
                         double now) {
  // These come from a worker, and NaN must not pass.
  const auto rise = [](double& counted, double reported, double most) {
    const double before = counted;
    if (reported > counted) counted = std::min(reported, most);
    return counted - before;
  };
  const double held = now - lease.leased_at;
  v1::WorkerStatus& worker = lease.worker->status;
  v1::WorkerShare use;
  use.set_name(worker.name());
  use.set_busy_seconds(rise(lease.counted_busy_seconds, busy_seconds, held));
  // A program may have threads of its own.
  use.set_cpu_seconds(
      rise(lease.counted_cpu_seconds, cpu_seconds, held * limits::kThreadsPerWorker));
  use.set_tasks_done(is_done ? 1 : 0);
  worker.set_busy_seconds(worker.busy_seconds() + use.busy_seconds());
  worker.set_cpu_seconds(worker.cpu_seconds() + use.cpu_seconds());
  worker.set_tasks_done(worker.tasks_done() + use.tasks_done());
  jobs_.AddUse(lease.task->job, use);
}

void Scheduler::RemoveWorker(Worker& worker, const std::string& cause, double now) {
  if (!cause.empty()) ++counters_.workers_lost;
  const std::string& name = worker.status.name();
  journal_.Add({.kind = cause.empty() ? "worker_left" : "worker_lost",
                .text = absl::StrCat("worker ", name, " ", cause.empty() ? "left" : cause),
                .worker = name,
                .is_warning = !cause.empty()});
  const bool in_doubt = worker.revoked_at && now - *worker.revoked_at < limits::kRevocationTime;
  // Those that had not started go first, lest they seem to start as the others end.
  while (!worker.leases.empty()) {
    Lease& lease = *worker.leases.back();
    const bool was_running =
        lease.task->assignment.prepared && (lease.started_at || lease.progressed_at);
    if (!cause.empty() && was_running && !(in_doubt && lease.task->retries.Pardon())) {
      strikes_.Against(lease, {Retries::Fault::kLost, cause + " while running it", kEndsItsWorker},
                       now);
    } else {
      book_.Release(lease, now);
    }
  }
  for (auto& [job, active] : jobs_.active()) active.work->pace().Forget(worker.session);
  register_.Depart(worker, now);
  book_.RemoveWorker(worker);
}

void Scheduler::SettleDispute(DisputeId dispute, absl::StatusOr<v1::TaskResult> truth, double now) {
  const absl::Status computed = truth.status();
  const Auditor::Blame blame = auditor_.Judge(dispute, std::move(truth));
  for (const std::string& name : blame.wrong_workers) {
    ShutOut(name, absl::StrCat("its result for a task of job ", blame.job, " was wrong"), now);
  }
  if (!computed.ok() && jobs_.FindActive(blame.job) != nullptr) {
    jobs_.Fail(blame.job, WithContext(computed, "a task whose result is in doubt fails here"), now);
  }
  jobs_.EndIfSettled(blame.job, now);
  DispatchToAll(now);
}

void Scheduler::ShutOut(const std::string& name, const std::string& reason, double now) {
  if (!shut_out_.emplace(name, reason).second) return;
  journal_.Add({.kind = "worker_shut_out",
                .text = absl::StrCat("worker ", name, " is shut out: ", reason),
                .worker = name,
                .is_warning = true});
  if (Worker* worker = FindWorker(name)) {
    effects_.dropped_workers[worker->session] = ShutOutError(reason);
    RemoveWorker(*worker, "", now);
  }
  effects_.commit = true;
  absl::Status status = ledger_.ShutOut(name, reason);
  status.Update(jobs_.Distrust(name, now));
  // No job may go on with results that could not be taken back.
  if (status.ok()) return;
  for (const v1::JobStatus& job : jobs_.Statuses()) {
    if (IsActive(job.state())) jobs_.Fail(job.id(), status, now);
  }
}

Scheduler::Worker* Scheduler::FindWorker(const std::string& name) {
  for (auto& [session, worker] : book_.workers()) {
    if (worker.status.name() == name) return &worker;
  }
  return nullptr;
}

void Scheduler::Tick(double now) {
  const double elapsed = now - std::exchange(ticked_at_, now);
  if (elapsed > limits::kStall) {
    for (const auto& [session, worker] : book_.workers()) Heard(session, now);
  }
  DropSilentWorkers(now);
  strikes_.AgainstStuckTasks(now);
  auditor_.DropHopeless(now);
  jobs_.Tick(now);
  dispatcher_.ChargeLongTasks();
  DispatchToAll(now);
}

void Scheduler::DropSilentWorkers(double now) {
  for (auto next = book_.workers().begin(); next != book_.workers().end();) {
    Worker& worker = (next++)->second;
    if (now - worker.heard_at <= options_.worker_timeout_seconds) continue;
    const std::string cause =
        absl::StrCat("was silent for ", options_.worker_timeout_seconds, " s");
    effects_.dropped_workers[worker.session] =
        absl::UnavailableError(absl::StrCat("this worker ", cause));
    RemoveWorker(worker, cause, now);
  }
}

absl::Status Scheduler::SaveProgress() {
  for (auto& [session, worker] : book_.workers()) {
    DEME_RETURN_IF_ERROR(register_.Save(worker, ticked_at_));
  }
  return jobs_.SaveProgress();
}

Effects Scheduler::TakeEffects() { return std::exchange(effects_, {}); }

std::vector<v1::WorkerStatus> Scheduler::Workers(double now, bool with_departed) const {
  std::vector<v1::WorkerStatus> statuses;
  for (const auto& [session, worker] : book_.workers()) {
    statuses.push_back(register_.StatusOf(worker, now));
  }
  const auto& departed = register_.departed();
  for (const auto& [name, reason] : shut_out_) {
    v1::WorkerStatus& status =
        statuses.emplace_back(departed.contains(name) ? departed.at(name) : v1::WorkerStatus());
    status.set_name(name);
    status.set_shut_out(reason);
    status.set_departed(true);
    // It offers the cluster none.
    status.clear_threads();
  }
  if (!with_departed) return statuses;
  const auto present = std::ssize(statuses);
  for (const auto& [name, status] : departed) {
    if (!shut_out_.contains(name)) statuses.push_back(status);
  }
  std::ranges::sort(statuses.begin() + present, statuses.end(), std::greater(),
                    &v1::WorkerStatus::seen_unix_seconds);
  return statuses;
}

}  // namespace deme
