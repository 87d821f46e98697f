#pragma once

#include <vector>

#include "coordinator/scheduling/job_table.h"
#include "coordinator/scheduling/lease_book.h"
#include "coordinator/scheduling/options.h"

namespace deme {

// Decides who gets which task: idle threads first, fastest first; then each worker's next tasks, so
// that it never waits for the network; then repeats of stragglers for threads that are still idle.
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

  // Puts a job's account right once a lease's real cost is known.
  void Settle(const Lease& lease, double seconds);

  static bool IsOverdue(const Lease& lease, double now);

 private:
  void UpdateShares();
  std::vector<Worker*> IdleWorkers();
  bool Feed(Worker& worker, double now);
  Task* WaitingTaskFor(const Worker& worker);
  Task* NewTaskFor(const Worker& worker, double now);
  void Grant(Task& task, Worker& worker, double now);
  void RepeatStragglers(double now);
  bool IsWorthRepeating(const Lease& lease, const Worker& worker, double now);

  JobTable& jobs_;
  LeaseBook& book_;
  CoordinatorCounters& counters_;
  // The virtual time of the job served last. A job that had nothing to run starts from here, so
  // that it cannot save up a claim on the whole cluster.
  double virtual_now_ = 0;
  double next_search_at_ = 0;
};

}  // namespace deme
