#pragma once

#include <string>

#include "coordinator/scheduling/job_table.h"
#include "coordinator/scheduling/lease_book.h"
#include "coordinator/scheduling/options.h"

namespace deme {

// Decides what comes of an attempt that went wrong: another one, or the failure of a candidate or
// a run.
class Strikes {
 public:
  struct Strike {
    Retries::Fault fault = Retries::Fault::kErred;
    // Follows the worker's name, as in "reported: ...".
    std::string cause;
    // For a program's piece: why its candidate has failed, should no attempt be left. Without one,
    // its whole search has. It names no worker, so that tables are the same on any cluster.
    std::string candidate_cause;
  };

  Strikes(JobTable& jobs, LeaseBook& book, Journal& journal, CoordinatorCounters& counters)
      : jobs_(jobs), book_(book), journal_(journal), counters_(counters) {}

  // Ends the lease.
  void Against(LeaseBook::Lease& lease, const Strike& strike, double now);
  // For a task whose lease has ended.
  void Against(LeaseBook::Task& task, const std::string& worker, const Strike& strike, double now);
  // Counts the attempt that a block's result says was made at the run after its own.
  void AgainstNextRun(const LeaseBook::Task& done, double now);
  void AgainstStuckTasks(double now);

 private:
  void FailCandidate(LeaseBook::Task& task, const std::string& worker, const Strike& strike);
  void GiveUp(LeaseBook::Task& task, const std::string& worker, const Strike& strike, double now);

  JobTable& jobs_;
  LeaseBook& book_;
  Journal& journal_;
  CoordinatorCounters& counters_;
};

}  // namespace deme
