#pragma once

#include <cstddef>
#include <cstdint>

namespace deme {

struct CoordinatorOptions {
  // A worker that is silent for this long loses its leases.
  double worker_timeout_seconds = 10;
  // The share of tasks that a second worker computes again.
  double audit_share = 0.01;
  // States and orders of this size are handled outside the scheduler's events.
  size_t large_bytes = size_t{1} << 20;
};

// Counts since the coordinator started.
struct CoordinatorCounters {
  int64_t tasks_leased = 0;
  int64_t tasks_completed = 0;
  int64_t tasks_retried = 0;
  int64_t tasks_repeated = 0;
  int64_t audits = 0;
  int64_t audit_disagreements = 0;
  int64_t workers_lost = 0;
  int64_t commits = 0;
};

}  // namespace deme
