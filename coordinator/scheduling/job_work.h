#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "coordinator/scheduling/pace.h"
#include "coordinator/scheduling/run_plan.h"
#include "coordinator/scheduling/sizing.h"
#include "coordinator/scheduling/spread_driver.h"

namespace deme {

// A task, with what its job needs to know when the result comes.
struct Assignment {
  v1::Task task;
  v1::Block block;
  SpreadDriver::Piece piece;
  // 0 if unknown.
  double expected_work = 0;
};

// Turns one running job into tasks, and their results into entries in the ledger. It knows nothing
// of leases: each assignment comes back exactly once, through `Accept` or `GiveUp`.
class JobWork {
 public:
  static absl::StatusOr<std::unique_ptr<JobWork>> Load(JobId job,
                                                       std::shared_ptr<const Workload> workload,
                                                       Ledger& ledger);

  // A task for `worker`, if there is one.
  absl::StatusOr<std::optional<Assignment>> Next(SessionId worker, double now);
  // A malformed result gives INVALID_ARGUMENT.
  absl::Status Accept(const Assignment& assignment, const v1::TaskResult& result,
                      const std::string& worker, double now);
  // Giving up a piece ends its run: the run's other pieces must not come back.
  absl::Status GiveUp(const Assignment& assignment, const std::string& cause);

  // How long `worker` would take to finish the assignment, whatever its budget.
  double ExpectedSeconds(const Assignment& assignment, SessionId worker, double now) const;
  // Includes the rounds of spread runs that are not saved yet.
  int64_t Done() const;

  void set_share(Share share) { share_ = share; }
  const std::shared_ptr<const Workload>& workload() const { return workload_; }
  const v1::Experiment& experiment() const { return workload_->experiment(); }
  const RunPlan& plan() const { return plan_; }
  Pace& pace() { return pace_; }

 private:
  JobWork(JobId job, std::shared_ptr<const Workload> workload, Ledger& ledger);

  absl::StatusOr<Assignment> TakeBlock(BlockKey key, int64_t runs, int64_t step);
  std::optional<Assignment> CutPiece(BlockKey key, SessionId worker, double now);
  absl::Status AcceptStretch(const v1::BlockTask& task, const v1::TaskResult& result,
                             const std::string& worker);
  absl::Status AcceptPiece(const Assignment& assignment, const v1::TaskResult& result,
                           const std::string& worker, double now);

  double StepWork(int64_t condition) const;
  Estimate EstimateFor(int64_t condition, double relative_rate = 1) const;
  double RoundThreads(int64_t condition) const;

  JobId job_;
  std::shared_ptr<const Workload> workload_;
  Ledger& ledger_;
  RunPlan plan_;
  Pace pace_;
  Share share_{.threads = 1};
  double latest_step_work_ = 0;
  std::map<BlockKey, SpreadDriver> spread_;
};

}  // namespace deme
