#include "coordinator/scheduling/dispatcher.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "coordinator/scheduling/limits.h"

namespace deme {
namespace {

using Lease = LeaseBook::Lease;
using Worker = LeaseBook::Worker;

bool IsAvailable(const Worker& worker) {
  return !worker.quiet && worker.queued_bytes < limits::kQueuedBytesPerWorker &&
         (worker.leases.empty() || !worker.leases.front()->task->retries.alone());
}

bool IsIdle(const Worker& worker) {
  return IsAvailable(worker) && worker.leases.size() < worker.threads();
}

bool HoldsPrograms(const Worker& worker) {
  return std::ranges::any_of(
      worker.leases, [](const Lease* lease) { return lease->task->assignment.runs_programs; });
}

// Such a task waits for its job's turn, where any other goes ahead of all new ones.
bool HasPaused(const LeaseBook::Task& task) {
  return task.assignment.is_training_piece() && !task.audited && task.retries.fresh();
}

bool IsLong(const Lease& lease, double now) {
  return lease.started_at && lease.progressed_at && now - *lease.started_at > limits::kLongTask;
}

// Whether a lease in its queue would have to wait for long: every thread has a long task, or tasks
// take turns already.
bool IsHeldUp(const Worker& worker, double now) {
  const size_t threads = worker.threads();
  return (worker.leases.size() >= threads && IsLong(*worker.leases[threads - 1], now)) ||
         (worker.leases.size() > threads && worker.leases[threads]->started_at);
}

bool WantsMore(const Worker& worker, double now) {
  const size_t held = worker.leases.size();
  if (!IsAvailable(worker) || held >= limits::kLeasesPerThread * worker.threads()) return false;
  if (IsHeldUp(worker, now)) return false;
  if (held < 2 * worker.threads()) return true;
  // A round ends with its last piece, so long queues of them would leave other threads idle.
  if (worker.leases.back()->task->assignment.piece.items > 0) return false;
  double seconds_left = limits::kPrefetchTime * static_cast<double>(worker.threads());
  for (size_t i = worker.threads(); i < held && seconds_left > 0; ++i) {
    seconds_left -= worker.leases[i]->answer_seconds;
  }
  return seconds_left > 0;
}

// Seconds until the lease's task would be finished, were it left where it is.
double TimeLeft(const Lease& lease, double now) {
  if (Dispatcher::IsOverdue(lease, now)) return std::numeric_limits<double>::infinity();
  if (lease.started_at) return *lease.started_at + lease.expected_seconds - now;
  const Lease& oldest = *lease.worker->leases.front();
  return std::max(0.0, *oldest.started_at + oldest.answer_seconds - now) + lease.expected_seconds;
}

}  // namespace

bool Dispatcher::IsOverdue(const Lease& lease, double now) {
  return lease.started_at &&
         now - *lease.started_at > 2 * lease.answer_seconds + limits::kOverdueMargin;
}

void Dispatcher::Dispatch(std::vector<Worker*> changed, double now) {
  if (jobs_.active().empty() || book_.workers().empty()) return;
  UpdateShares();
  FeedIdleWorkers(changed, now);
  const bool is_shared = jobs_.active().size() > 1;
  const bool has_due_job = is_shared && std::ranges::any_of(jobs_.active(), [&](const auto& entry) {
                             return IsDue(entry.second, now);
                           });
  // Tasks shrink as they are handed out, so those who were fed last go first now.
  std::ranges::reverse(changed);
  for (Worker* worker : changed) {
    if (is_shared && !worker->leases.empty()) {
      const size_t held = worker->leases.size();
      TakeBackStranded(*worker, now);
      if (has_due_job || worker->leases.size() < held || IsLong(*worker->leases.front(), now)) {
        Interrupt(*worker, now);
      }
    }
    while (WantsMore(*worker, now) && Feed(*worker, now)) {
    }
  }
  RepeatStragglers(now);
}

void Dispatcher::FeedIdleWorkers(std::vector<Worker*>& changed, double now) {
  // What a worker could not get, a slower one gets only if it is a program or a task to be retried.
  bool only_programs = false;
  for (Worker* worker : IdleWorkers()) {
    if (only_programs && !worker->runs_programs) continue;
    const size_t held = worker->leases.size();
    while (IsIdle(*worker) && Feed(*worker, now)) {
    }
    if (worker->leases.size() != held) changed.push_back(worker);
    if (IsIdle(*worker) && book_.waiting_tasks().empty() && worker->barred_jobs.empty()) {
      if (worker->runs_programs) break;
      only_programs = true;
    }
  }
}

void Dispatcher::DispatchToAll(double now) {
  std::vector<Worker*> all;
  for (auto& [session, worker] : book_.workers()) all.push_back(&worker);
  Dispatch(std::move(all), now);
}

void Dispatcher::UpdateShares() {
  const double threads = book_.capacity();
  double runs = 0;
  for (const auto& [job, active] : jobs_.active()) {
    runs += static_cast<double>(active.work->plan().UnsettledRuns());
  }
  for (auto& [job, active] : jobs_.active()) {
    const double others = runs - static_cast<double>(active.work->plan().UnsettledRuns());
    const v1::Experiment& experiment = active.work->experiment();
    const double cap = experiment.has_max_threads() ? experiment.max_threads() : threads;
    const double fair = std::min(cap, threads * fair_share_.Part(active.account));
    double share = std::min(cap, std::max(fair, threads - others));
    share =
        std::min(share, static_cast<double>(book_.FleetFor(active.work->runs_programs()).threads));
    active.work->set_share({.threads = std::max(1.0, share), .contended = others > threads - fair});
  }
}

std::vector<Worker*> Dispatcher::IdleWorkers() {
  std::vector<Worker*> idle;
  for (const SessionId session : book_.idle_workers()) {
    if (Worker* worker = book_.FindWorker(session); IsIdle(*worker)) idle.push_back(worker);
  }
  std::ranges::stable_sort(idle, std::greater(), &Worker::speed);
  return idle;
}

bool Dispatcher::Feed(Worker& worker, double now) {
  Task* task = WaitingTaskFor(worker);
  if (task == nullptr) task = NewTaskFor(worker, now);
  if (task == nullptr) return false;
  while (task->retries.alone() && !worker.leases.empty()) book_.Revoke(*worker.leases.back(), now);
  Grant(*task, worker, now);
  return true;
}

bool Dispatcher::IsOpenTo(const Worker& worker, JobId job) {
  if (!jobs_.TakesLeases(job) || worker.barred_jobs.contains(job)) return false;
  return worker.runs_programs || !jobs_.FindActive(job)->work->runs_programs();
}

bool Dispatcher::IsBelowCap(JobId job) {
  const v1::Experiment& experiment = jobs_.FindActive(job)->work->experiment();
  return !experiment.has_max_threads() || book_.LeasesOf(job) < experiment.max_threads();
}

bool Dispatcher::MayTake(const Worker& worker, const Task& task) {
  if (!IsOpenTo(worker, task.job)) return false;
  if (!task.assignment.runs_programs) {
    return task.avoid != worker.status.name() || (!task.audited && book_.workers().size() == 1);
  }
  const auto rank = [&](const Worker& one) {
    return task.retries.RankOf(one.status.name(), one.joined_at);
  };
  const int own = rank(worker);
  return own == 0 || std::ranges::none_of(book_.workers(), [&](const auto& other) {
           return other.second.runs_programs && rank(other.second) < own;
         });
}

bool Dispatcher::IsClearing(const Worker& worker) {
  const Task* guest = book_.FindTask(worker.guest);
  return guest != nullptr && guest->retries.alone() && guest->leases.empty() &&
         HoldsPrograms(worker);
}

void Dispatcher::ClearFor(const Task& task, Worker& worker) {
  for (auto& [session, host] : book_.workers()) {
    if (host.guest != task.id) continue;
    if (IsClearing(host) && MayTake(host, task)) return;
    host.guest = 0;
  }
  worker.guest = task.id;
}

LeaseBook::Task* Dispatcher::WaitingTaskFor(Worker& worker, const JobFilter& filter) {
  for (const TaskId id : book_.waiting_tasks()) {
    Task* task = book_.FindTask(id);
    if (HasPaused(*task) || !MayTake(worker, *task) || !IsBelowCap(task->job)) continue;
    if (task->retries.alone()) {
      if (filter) continue;
      if (!HoldsPrograms(worker)) return task;
      ClearFor(*task, worker);
    } else if (!(task->assignment.runs_programs && IsClearing(worker)) &&
               (!filter || filter(task->job, *jobs_.FindActive(task->job)))) {
      return task;
    }
  }
  return nullptr;
}

LeaseBook::Task* Dispatcher::PausedTaskFor(const Worker& worker, JobId job) {
  for (const TaskId id : book_.waiting_tasks()) {
    Task* task = book_.FindTask(id);
    if (task->job == job && HasPaused(*task) && MayTake(worker, *task)) return task;
  }
  return nullptr;
}

bool Dispatcher::HasBacklog(JobId job) const {
  const size_t limit = limits::kWaitingTasksPerThread * book_.threads();
  if (book_.waiting_tasks().size() < limit) return false;
  const auto is_its = [&](TaskId id) { return book_.task(id).job == job; };
  return std::cmp_greater_equal(std::ranges::count_if(book_.waiting_tasks(), is_its), limit);
}

LeaseBook::Task* Dispatcher::NewTaskFor(const Worker& worker, double now, const JobFilter& filter) {
  std::vector<std::pair<FairShare::Standing, JobId>> turns;
  for (const auto& [job, active] : jobs_.active()) {
    if (!filter || filter(job, active)) turns.emplace_back(active.account.standing(), job);
  }
  std::ranges::sort(turns);
  for (const auto& [standing, job] : turns) {
    if (!IsOpenTo(worker, job) || !IsBelowCap(job)) continue;
    if (Task* paused = PausedTaskFor(worker, job)) {
      fair_share_.NoteServed(jobs_.FindActive(job)->account);
      return paused;
    }
    if (HasBacklog(job)) continue;
    JobWork& work = *jobs_.FindActive(job)->work;
    if (work.runs_programs() && IsClearing(worker)) continue;
    absl::StatusOr<std::optional<Assignment>> next = work.Next(worker.session, now);
    if (!next.ok()) {
      jobs_.Fail(job, next.status(), now);
    } else if (next->has_value()) {
      fair_share_.NoteServed(jobs_.FindActive(job)->account);
      Task& task = book_.AddTask(job, **std::move(next));
      if (!task.assignment.prepared) work.Prepare(task.id, task.assignment);
      return &task;
    }
  }
  return nullptr;
}

void Dispatcher::Grant(Task& task, Worker& worker, double now, bool interrupts) {
  JobTable::Active& job = *jobs_.FindActive(task.job);
  const double expected = job.work->ExpectedSeconds(task.assignment, worker.session, now);
  Lease& lease = book_.Grant(task, worker, expected, interrupts, now);
  fair_share_.CatchUp(job.account);
  Charge(lease, std::min(lease.answer_seconds, limits::kBlockBudget));
  if (lease.started_at) jobs_.NoteRunning(task.job, now, now);
  ++counters_.tasks_leased;
}

void Dispatcher::Charge(Lease& lease, double seconds) {
  FairShare::Charge(jobs_.FindActive(lease.task->job)->account,
                    seconds - std::exchange(lease.charged_seconds, seconds));
}

void Dispatcher::HandBack(Lease& lease, double now) {
  const JobId job = lease.task->job;
  Charge(lease, lease.counted_busy_seconds);
  book_.Release(lease, now);
  jobs_.EndIfSettled(job, now);
}

void Dispatcher::ChargeLongTasks() {
  bool has_long_task = false;
  for (auto& [id, lease] : book_.leases()) {
    if (lease.run_seconds <= limits::kBlockBudget) continue;
    Charge(lease, lease.run_seconds);
    has_long_task = true;
  }
  if (!has_long_task) return;
  std::vector<const FairShare::Account*> at_work;
  for (const auto& [job, active] : jobs_.active()) {
    if (book_.LeasesOf(job) > 0) at_work.push_back(&active.account);
  }
  fair_share_.Advance(at_work);
}

void Dispatcher::TakeBack(Lease& lease, double now) {
  if (lease.task->assignment.runs_programs && lease.task->assignment.prepared)
    return book_.Withdraw(lease, now);
  Charge(lease, 0);
  book_.Revoke(lease, now);
}

// Leases in the worker's queue whose jobs have nothing under way there, and that would not start
// soon or have not.
void Dispatcher::TakeBackStranded(Worker& worker, double now) {
  if (worker.leases.size() <= worker.threads()) return;
  const bool is_blocked = IsLong(*worker.leases[worker.threads() - 1], now);
  for (size_t i = worker.leases.size(); i-- > worker.threads();) {
    Lease& lease = *worker.leases[i];
    const bool is_stale = now - lease.leased_at > limits::kLongTask;
    if (lease.started_at || lease.progressed_at || !(is_blocked || is_stale)) continue;
    const auto is_under_way = [&](const Lease* other) {
      return other->started_at && other->task->job == lease.task->job;
    };
    if (std::ranges::any_of(worker.leases, is_under_way)) continue;
    TakeBack(lease, now);
  }
}

bool Dispatcher::IsDue(const JobTable::Active& job, double now) const {
  return !job.running && now - job.ran_at >= limits::kPatience && fair_share_.HasTurn(job.account);
}

void Dispatcher::Interrupt(Worker& worker, double now) {
  if (now - worker.heard_at > limits::kPatience) return;
  // One interruption more than it has threads would set aside an earlier one before it has run.
  for (size_t granted = 0; granted < worker.threads(); ++granted) {
    if (!IsAvailable(worker) || worker.leases.size() < worker.threads()) return;
    std::map<JobId, size_t> started_of;
    size_t started = 0;
    size_t short_ones = 0;
    // Of the jobs with long tasks here, that of the one that has had most.
    FairShare::Standing lead = {-std::numeric_limits<double>::infinity(), 0};
    // Of those that stand still because their tasks here are set aside, that of the neediest.
    FairShare::Standing rear = {std::numeric_limits<double>::infinity(), 0};
    for (const Lease* lease : worker.leases) {
      if (!lease->started_at) break;
      const JobTable::Active& job = *jobs_.FindActive(lease->task->job);
      if (lease->suspended && !job.running) rear = std::min(rear, job.account.standing());
      ++started;
      ++started_of[lease->task->job];
      if (IsLong(*lease, now)) {
        lead = std::max(lead, job.account.standing());
      } else {
        ++short_ones;
      }
    }
    const JobFilter may_interrupt = [&](JobId id, const JobTable::Active& job) {
      const size_t own = started_of.contains(id) ? started_of.at(id) : 0;
      const size_t room =
          limits::kStartedPerThread * worker.threads() + (own == 0 ? limits::kSpareStarts : 0);
      if (own >= worker.threads() || started >= room) return false;
      const FairShare::Standing standing = job.account.standing();
      return (short_ones < worker.threads() && standing < lead && standing <= rear) ||
             (own == 0 && IsDue(job, now));
    };
    Task* task = WaitingTaskFor(worker, may_interrupt);
    if (task == nullptr) task = NewTaskFor(worker, now, may_interrupt);
    if (task == nullptr) return;
    Grant(*task, worker, now, /*interrupts=*/true);
  }
}

void Dispatcher::RepeatStragglers(double now) {
  if (book_.workers().size() < 2 || now < next_search_at_) return;
  const std::vector<Worker*> idle = IdleWorkers();
  if (idle.empty()) return;
  // The search visits every lease, which a large cluster cannot afford after every report.
  if (const size_t leases = book_.leases().size(); leases > limits::kLeasesSearchedFreely) {
    next_search_at_ = now + static_cast<double>(leases) * limits::kSearchPausePerLease;
  }

  std::vector<std::pair<double, Lease*>> stragglers;
  for (auto& [id, lease] : book_.leases()) {
    const auto is_overdue = [&](const Lease* rival) { return IsOverdue(*rival, now); };
    const Task& task = *lease.task;
    // A program may have effects besides its answer.
    if (task.assignment.runs_programs &&
        (lease.started_at || lease.progressed_at || lease.withdrawn))
      continue;
    const bool may_repeat =
        task.retries.fresh() && task.assignment.prepared && task.leases.front() == &lease &&
        (task.leases.size() == 1 ||
         (task.leases.size() == 2 && std::ranges::all_of(task.leases, is_overdue)));
    if (may_repeat && IsWorthRepeating(lease, *idle.front(), now)) {
      stragglers.emplace_back(TimeLeft(lease, now), &lease);
    }
  }
  std::ranges::stable_sort(stragglers, std::greater(), &std::pair<double, Lease*>::first);

  auto first_idle = idle.begin();
  for (const auto& [time_left, lease] : stragglers) {
    while (first_idle != idle.end() && !IsIdle(**first_idle)) ++first_idle;
    Task& task = *lease->task;
    const auto is_other = [&](const Worker* worker) {
      return IsIdle(*worker) && worker->status.name() != task.avoid && MayTake(*worker, task) &&
             std::ranges::find(task.leases, worker, &Lease::worker) == task.leases.end();
    };
    const auto helper = std::find_if(first_idle, idle.end(), is_other);
    if (helper == idle.end() || !IsWorthRepeating(*lease, **helper, now)) continue;
    if (lease->started_at && !IsBelowCap(task.job)) continue;
    if (lease->started_at) {
      ++counters_.tasks_repeated;
    } else {
      TakeBack(*lease, now);
    }
    if (task.assignment.runs_programs) {
      // The helper gets it once it has been handed back.
      first_idle = helper + 1;
      continue;
    }
    Grant(task, **helper, now);
  }
}

bool Dispatcher::IsWorthRepeating(const Lease& lease, const Worker& worker, double now) {
  JobWork& work = *jobs_.FindActive(lease.task->job)->work;
  const double latency = work.pace().latency();
  const double needs = work.ExpectedSeconds(lease.task->assignment, worker.session, now) + latency;
  // A task that has not started is moved, which wastes nothing.
  const double advantage = lease.started_at ? limits::kRepeatAdvantage : 1;
  return needs * advantage < TimeLeft(lease, now - latency) - latency;
}

}  // namespace deme
