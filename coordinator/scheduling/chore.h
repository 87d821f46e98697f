#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/math/watch.h"
#include "core/store/ledger.h"

namespace deme {

using TaskId = uint64_t;

// The part of a task that can be large, such as its states. It is shared, and merged into the rest
// only when the task is sent.
using Bulk = std::shared_ptr<const v1::Task>;

// What a finished chore means for the rest of the scheduler.
struct ChoreOutcome {
  struct Prepared {
    TaskId task = 0;
    Bulk bulk;
  };

  struct Checked {
    TaskId task = 0;
    // Not OK if its result is malformed.
    absl::Status status;
  };

  std::vector<Prepared> prepared;
  std::vector<Checked> checked;
  // Whether the job may have tasks to give that it did not have before.
  bool has_new_work = false;
  // Not OK if the job cannot go on.
  absl::Status failure;
};

class ChoreWatch : public Watch {
 public:
  // Lets the ledger be committed, between two parts of a large write.
  virtual void AllowCommit() {}
};

// Work of the coordinator's own that may take too long for an event: breeding, or reading and
// writing large states. Whoever drives the scheduler does it between events, on any thread, and
// then gives it to `Scheduler::Finish`.
struct Chore {
  enum class Length : uint8_t {
    // The scheduler does it within the event.
    kInstant,
    // Not worth waking another thread for.
    kShort,
    kLong,
  };

  JobId job = 0;
  Length length = Length::kLong;
  // The chore is pointless once this has expired, and `finish` is not called.
  std::weak_ptr<const void> wanted;
  // Touches nothing that an event does, except for the ledger.
  std::function<void(ChoreWatch&)> work;
  // Is told how long `work` took.
  std::function<ChoreOutcome(double seconds, double now)> finish;
};

}  // namespace deme
