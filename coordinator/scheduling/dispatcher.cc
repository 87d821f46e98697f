#include "coordinator/scheduling/dispatcher.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "coordinator/scheduling/limits.h"

namespace deme {
namespace {

using Lease = LeaseBook::Lease;
using Worker = LeaseBook::Worker;

bool IsAvailable(const Worker& worker) {
  return !worker.quiet && worker.queued_bytes < limits::kQueuedBytesPerWorker &&
         (worker.leases.empty() || !worker.leases.front()->task->isolated);
}

bool IsIdle(const Worker& worker) {
  return IsAvailable(worker) && worker.leases.size() < worker.threads();
}

bool WantsMore(const Worker& worker) {
  const size_t held = worker.leases.size();
  if (!IsAvailable(worker) || held >= limits::kLeasesPerThread * worker.threads()) return false;
  if (held < 2 * worker.threads()) return true;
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
  for (Worker* worker : IdleWorkers()) {
    const size_t held = worker->leases.size();
    while (IsIdle(*worker) && Feed(*worker, now)) {
    }
    if (worker->leases.size() != held) changed.push_back(worker);
    // What a faster worker could not get, a slower one gets only if it is a task to be retried.
    if (IsIdle(*worker) && book_.waiting_tasks().empty()) break;
  }
  for (Worker* worker : changed) {
    while (WantsMore(*worker) && Feed(*worker, now)) {
    }
  }
  RepeatStragglers(now);
}

void Dispatcher::DispatchToAll(double now) {
  std::vector<Worker*> all;
  for (auto& [session, worker] : book_.workers()) all.push_back(&worker);
  Dispatch(std::move(all), now);
}

void Dispatcher::UpdateShares() {
  const double threads = book_.capacity();
  double priorities = 0;
  double runs = 0;
  for (const auto& [job, active] : jobs_.active()) {
    priorities += active.work->experiment().priority();
    runs += static_cast<double>(active.work->plan().UnsettledRuns());
  }
  for (auto& [job, active] : jobs_.active()) {
    const double others = runs - static_cast<double>(active.work->plan().UnsettledRuns());
    const double fair = threads * active.work->experiment().priority() / priorities;
    active.work->set_share(
        {.threads = std::max({1.0, fair, threads - others}), .contended = others > threads - fair});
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
  while (task->isolated && !worker.leases.empty()) book_.Revoke(*worker.leases.back(), now);
  Grant(*task, worker, now);
  return true;
}

LeaseBook::Task* Dispatcher::WaitingTaskFor(const Worker& worker) {
  for (const TaskId id : book_.waiting_tasks()) {
    Task* task = book_.FindTask(id);
    const bool has_no_choice = book_.workers().size() == 1 && !task->audited;
    if (task->avoid != worker.status.name() || has_no_choice) return task;
  }
  return nullptr;
}

LeaseBook::Task* Dispatcher::NewTaskFor(const Worker& worker, double now) {
  if (book_.waiting_tasks().size() >= limits::kWaitingTasksPerThread * book_.threads()) {
    return nullptr;
  }
  std::vector<std::pair<double, JobId>> turns;
  for (const auto& [job, active] : jobs_.active()) turns.emplace_back(active.virtual_seconds, job);
  std::ranges::sort(turns);
  for (const auto& [virtual_seconds, job] : turns) {
    absl::StatusOr<std::optional<Assignment>> next =
        jobs_.FindActive(job)->work->Next(worker.session, now);
    if (!next.ok()) {
      jobs_.Fail(job, next.status(), now);
    } else if (next->has_value()) {
      virtual_now_ = std::max(virtual_now_, virtual_seconds);
      return &book_.AddTask(job, **std::move(next));
    }
  }
  return nullptr;
}

void Dispatcher::Grant(Task& task, Worker& worker, double now) {
  JobTable::Active& job = *jobs_.FindActive(task.job);
  book_.Grant(task, worker, job.work->ExpectedSeconds(task.assignment, worker.session, now), now);
  job.virtual_seconds = std::max(job.virtual_seconds, virtual_now_) +
                        task.leases.back()->answer_seconds / job.work->experiment().priority();
  jobs_.NoteLease(task.job);
  ++counters_.tasks_leased;
}

void Dispatcher::Settle(const Lease& lease, double seconds) {
  JobTable::Active& job = *jobs_.FindActive(lease.task->job);
  job.virtual_seconds += (seconds - lease.answer_seconds) / job.work->experiment().priority();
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
    const bool may_repeat =
        !task.mistrusted && task.leases.front() == &lease &&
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
      return IsIdle(*worker) && worker->status.name() != task.avoid &&
             std::ranges::find(task.leases, worker, &Lease::worker) == task.leases.end();
    };
    const auto helper = std::find_if(first_idle, idle.end(), is_other);
    if (helper == idle.end() || !IsWorthRepeating(*lease, **helper, now)) continue;
    if (lease->started_at) {
      ++counters_.tasks_repeated;
    } else {
      Settle(*lease, 0);
      book_.Revoke(*lease, now);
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
