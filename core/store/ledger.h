#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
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

// A message as the ledger keeps it: the bytes of a small one, or a hold on the parts of a large
// one, which stay readable while the hold lasts.
struct Sealed {
  std::string bytes;
  std::shared_ptr<const int64_t> parts;
  size_t size = 0;
};

// A stretch that is quick to put into the ledger, however large it is.
struct SealedStretch {
  v1::Block block;
  int64_t first_step = 0;
  int64_t end_step = 0;
  int64_t spent = 0;
  bool failed = false;
  Sealed body;
  // Of size 0 if it has none.
  Sealed states;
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

  // These two take as long as their messages are large, but hold up no other call meanwhile.
  // `stretch` is left as it was. `between_parts` is the caller's chance to commit.
  virtual absl::StatusOr<SealedStretch> SealStretch(JobId job, v1::Stretch& stretch,
                                                    const std::function<void()>& between_parts) = 0;
  // Merges into `message`.
  virtual absl::Status Read(const Sealed& sealed, google::protobuf::MessageLite& message) = 0;

  // Keeps the states from which each of `workers` first took the block, so that `RollBack` loses
  // little, until the stretch that `finishes` the block.
  virtual absl::Status PutStretch(JobId job, const SealedStretch& stretch,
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
  virtual absl::StatusOr<Sealed> LastStates(JobId job, const v1::Block& block) = 0;

  // Replaces what was kept of that piece of the run. The worker has then contributed to the run.
  virtual absl::Status KeepPiece(JobId job, const v1::Block& run, const v1::KeptPiece& piece,
                                 const std::string& worker) = 0;
  virtual absl::StatusOr<std::vector<v1::KeptPiece>> KeptPieces(JobId job,
                                                                const v1::Block& run) = 0;
  // Those of steps before `end_step`.
  virtual absl::Status DropPieces(JobId job, const v1::Block& run, int64_t end_step) = 0;

  virtual absl::StatusOr<bool> HasContributed(JobId job, const std::string& worker) = 0;
  // Takes every block back to before the worker's first contribution to it.
  virtual absl::Status RollBack(JobId job, const std::string& worker) = 0;
  // An empty reason lets the worker back in, while its earlier results stay in doubt.
  virtual absl::Status ShutOut(const std::string& worker, const std::string& reason) = 0;
  // Reasons by worker name.
  virtual absl::StatusOr<std::map<std::string, std::string>> ShutOutWorkers() = 0;

  // Workers' totals, by name.
  virtual absl::Status PutWorker(const v1::WorkerStatus& worker) = 0;
  virtual absl::Status DropWorker(const std::string& name) = 0;
  virtual absl::StatusOr<std::vector<v1::WorkerStatus>> Workers() = 0;
  // Gives it an id, and forgets the oldest of too many.
  virtual absl::Status AddEvent(const v1::Event& event) = 0;
};

}  // namespace deme
