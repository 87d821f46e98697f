#pragma once

#include <functional>
#include <vector>

#include "coordinator/scheduling/job_table.h"
#include "coordinator/scheduling/lease_book.h"
#include "coordinator/scheduling/options.h"

namespace deme {

// Decides who gets which task: idle threads first, fastest first; then each worker's next tasks, so
// that it never waits for the network; then repeats of stragglers for threads that are still idle.
// A job whose turn has come does not wait for a long task of another's, but interrupts it.
class Dispatcher {
 public:
  using Worker = LeaseBook::Worker;
  using Lease = LeaseBook::Lease;
  using Task = LeaseBook::Task;

  Dispatcher(JobTable& jobs, LeaseBook& book, CoordinatorCounters& counters)
      : jobs_(jobs), book_(book), counters_(counters) {}

  // Looks only at idle workers and at `changed`, so that its cost does not grow with a busy
  // cluster.
  void Dispatch(std::vector<Worker*> changed, double now);
  void DispatchToAll(double now);

  // Puts a job's account right, now that a lease is known to have cost `seconds`.
  void Charge(Lease& lease, double seconds);
  // Ends the lease and lets its task wait again, with no attempt used up.
  void HandBack(Lease& lease, double now);
  // Charges for long tasks as they run. Due at each tick.
  void ChargeLongTasks();

  static bool IsOverdue(const Lease& lease, double now);

 private:
  using JobFilter = std::function<bool(JobId, const JobTable::Active&)>;

  void UpdateShares();
  std::vector<Worker*> IdleWorkers();
  void FeedIdleWorkers(std::vector<Worker*>& changed, double now);
  bool Feed(Worker& worker, double now);
  bool IsOpenTo(const Worker& worker, JobId job);
  // Whether the job may have another lease. A worker may start any that it holds.
  bool IsBelowCap(JobId job);
  bool MayTake(const Worker& worker, const Task& task);
  // Whether it gets no more programs, so that a task can soon have it alone.
  bool IsClearing(const Worker& worker);
  void ClearFor(const Task& task, Worker& worker);
  // With a filter, these look for a task that is fit to interrupt others.
  Task* WaitingTaskFor(Worker& worker, const JobFilter& filter = {});
  Task* NewTaskFor(const Worker& worker, double now, const JobFilter& filter = {});
  Task* PausedTaskFor(const Worker& worker, JobId job);
  bool HasBacklog(JobId job) const;
  void Grant(Task& task, Worker& worker, double now, bool interrupts = false);
  // Takes a lease that does not seem to have started. A program's moves only once that is certain.
  void TakeBack(Lease& lease, double now);
  void TakeBackStranded(Worker& worker, double now);
  void Interrupt(Worker& worker, double now);
  bool IsDue(const JobTable::Active& job, double now) const;
  void RepeatStragglers(double now);
  bool IsWorthRepeating(const Lease& lease, const Worker& worker, double now);

  JobTable& jobs_;
  LeaseBook& book_;
  CoordinatorCounters& counters_;
  FairShare& fair_share_ = jobs_.fair_share();
  double next_search_at_ = 0;
};

}  // namespace deme
