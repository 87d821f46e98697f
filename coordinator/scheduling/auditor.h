#pragma once

#include <map>
#include <string>
#include <vector>

#include "coordinator/scheduling/job_table.h"
#include "coordinator/scheduling/lease_book.h"
#include "coordinator/scheduling/options.h"

namespace deme {

// Has a share of results computed again by another worker, and finds out who is wrong when the two
// disagree or a result is malformed.
class Auditor {
 public:
  struct Blame {
    JobId job = 0;
    std::vector<std::string> wrong_workers;
  };

  Auditor(double share, JobTable& jobs, LeaseBook& book, Journal& journal, Effects& effects,
          CoordinatorCounters& counters)
      : share_(share),
        jobs_(jobs),
        book_(book),
        journal_(journal),
        effects_(effects),
        counters_(counters) {}

  // Whether this result of the worker's is one of the sample.
  bool Picks(const LeaseBook::Task& task, LeaseBook::Worker& worker) const;
  // Takes a task whose answer was picked and then accepted.
  void Audit(LeaseBook::Task task);
  // Takes the result of an audit task.
  void Compare(LeaseBook::Task task, Opinion second);
  // Takes a malformed answer. The fault may be the program's own, so the worker is not blamed yet.
  void Question(const LeaseBook::Task& task, const Answer& answer, const std::string& flaw);
  // Takes the coordinator's own result for a dispute. Without one, nobody can be blamed.
  Blame Judge(DisputeId dispute, absl::StatusOr<v1::TaskResult> truth);
  // Drops the audits that nobody but their author is left to do.
  void DropHopeless(double now);

 private:
  struct Dispute {
    JobId job = 0;
    std::vector<Opinion> opinions;
    // The worker that is barred from the job meanwhile, if any.
    SessionId barred = 0;
  };

  void Open(Dispute dispute, Effects::Dispute task, const std::string& cause);

  double share_;
  JobTable& jobs_;
  LeaseBook& book_;
  Journal& journal_;
  Effects& effects_;
  CoordinatorCounters& counters_;
  DisputeId last_dispute_ = 0;
  std::map<DisputeId, Dispute> disputes_;
};

}  // namespace deme
