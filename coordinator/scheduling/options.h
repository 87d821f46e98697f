#pragma once

#include <cstdint>

namespace deme {

struct CoordinatorOptions {
  // A worker that is silent for this long loses its leases.
  double worker_timeout_seconds = 10;
  // The share of tasks that a second worker computes again.
  double audit_share = 0.01;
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
