#pragma once

#include <map>
#include <string>
#include <vector>

#include "coordinator/scheduling/job_table.h"
#include "coordinator/scheduling/lease_book.h"
#include "coordinator/scheduling/options.h"

namespace deme {

// Has a share of results computed again by another worker, and finds out who is wrong when the two
// disagree.
class Auditor {
 public:
  struct Verdict {
    JobId job = 0;
    std::vector<std::string> wrong_workers;
  };

  Auditor(double share, JobTable& jobs, LeaseBook& book, Effects& effects,
          CoordinatorCounters& counters)
      : share_(share), jobs_(jobs), book_(book), effects_(effects), counters_(counters) {}

  // After `worker`'s result for `task` was accepted.
  void Consider(LeaseBook::Task task, const v1::TaskResult& result, LeaseBook::Worker& worker);
  // Takes the result of an audit task.
  void Compare(LeaseBook::Task task, const v1::TaskResult& result, const std::string& worker);
  // Takes the coordinator's own result for a dispute. Without one, nobody can be blamed.
  Verdict Judge(DisputeId dispute, const absl::StatusOr<v1::TaskResult>& truth);
  // Drops the audits that only their author is left to do.
  void DropHopeless(double now);

 private:
  struct Dispute {
    JobId job = 0;
    std::vector<Opinion> opinions;
  };

  double share_;
  JobTable& jobs_;
  LeaseBook& book_;
  Effects& effects_;
  CoordinatorCounters& counters_;
  DisputeId last_dispute_ = 0;
  std::map<DisputeId, Dispute> disputes_;
};

}  // namespace deme
