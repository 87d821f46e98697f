#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "deme/v1/job.pb.h"
#include "deme/v1/task.pb.h"

namespace deme {

using JobId = int64_t;

// How far a block has got.
struct BlockProgress {
  int64_t first_replicate = 0;
  int64_t runs = 0;
  int64_t end_step = 0;
  bool failed = false;
  bool has_states = false;
};

// All that the scheduler must remember across a restart, and its only seam to the outside world.
// After a crash the ledger is as it was between two of the scheduler's events.
class Ledger {
 public:
  virtual ~Ledger() = default;

  // Gives an id that no job has had before.
  virtual absl::StatusOr<JobId> ReserveJob(const std::string& request_id) = 0;
  virtual absl::StatusOr<std::optional<JobId>> JobOfRequest(const std::string& request_id) = 0;
  virtual absl::Status PutJob(const v1::Job& job) = 0;
  virtual absl::Status PutStatus(const v1::JobStatus& status) = 0;
  virtual absl::Status DeleteJob(JobId job) = 0;
  // In order of id.
  virtual absl::StatusOr<std::vector<v1::JobStatus>> Statuses() = 0;
  virtual absl::StatusOr<v1::Experiment> ExperimentOf(JobId job) = 0;

  // Keeps the states from which each of `workers` first took the block, so that `RollBack` loses
  // little, until the stretch that `finishes` the block.
  virtual absl::Status PutStretch(JobId job, const v1::Stretch& stretch,
                                  const std::set<std::string>& workers, bool finishes) = 0;
  virtual absl::Status DropBlock(JobId job, const v1::Block& block) = 0;
  virtual absl::Status DropFailures(JobId job) = 0;
  // One past the highest condition that has a block.
  virtual absl::StatusOr<int64_t> EndCondition(JobId job) = 0;
  // In order of replicate.
  virtual absl::StatusOr<std::vector<BlockProgress>> Blocks(JobId job, int64_t condition) = 0;
  // Without its states.
  virtual absl::StatusOr<v1::Stretch> LastStretch(JobId job, const v1::Block& block) = 0;
  // A stretch that holds only the block's latest states.
  virtual absl::StatusOr<v1::Stretch> LastStates(JobId job, const v1::Block& block) = 0;

  virtual absl::StatusOr<bool> HasContributed(JobId job, const std::string& worker) = 0;
  // Takes every block back to before the worker's first contribution to it.
  virtual absl::Status RollBack(JobId job, const std::string& worker) = 0;
  virtual absl::Status ShutOut(const std::string& worker, const std::string& reason) = 0;
  // Reasons by worker name.
  virtual absl::StatusOr<std::map<std::string, std::string>> ShutOutWorkers() = 0;
};

}  // namespace deme
