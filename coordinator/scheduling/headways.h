#pragma once

#include <string>

#include "coordinator/scheduling/auditor.h"
#include "coordinator/scheduling/dispatcher.h"
#include "coordinator/scheduling/job_table.h"
#include "coordinator/scheduling/lease_book.h"
#include "coordinator/scheduling/strikes.h"

namespace deme {

// Takes in how far a worker has got with a piece, so that the next attempt goes on from there.
class Headways {
 public:
  using Lease = LeaseBook::Lease;

  Headways(JobTable& jobs, LeaseBook& book, Dispatcher& dispatcher, Strikes& strikes,
           Auditor& auditor)
      : jobs_(jobs), book_(book), dispatcher_(dispatcher), strikes_(strikes), auditor_(auditor) {}

  // Of a program's piece, finished or not. Gives false if that has ended the lease.
  bool TakeOfProgram(Lease& lease, const v1::TaskResult& result, double now);
  // Of a piece that has paused. It ends the lease.
  void TakeOfTrainings(Lease& lease, const v1::Completion& completion, double now);

 private:
  // Gives false if that has failed the job.
  bool Keep(Lease& lease, const std::string& state, double now);

  JobTable& jobs_;
  LeaseBook& book_;
  Dispatcher& dispatcher_;
  Strikes& strikes_;
  Auditor& auditor_;
};

}  // namespace deme
