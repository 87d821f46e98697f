#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/access/credentials.h"
#include "worker/engine.h"

namespace deme {

// A task notices within 50 ms that it was dropped, so one that takes this long has hung.
inline constexpr double kStuckSeconds = 10;

struct WorkerOptions {
  Address coordinator;
  Access access;
  v1::Hello hello;
  Executor executor;
  // Waits up to so many seconds, and says whether the worker should leave.
  std::function<bool(double)> await_stop;

  // Leaves after this long without a task, connected or not.
  std::optional<double> idle_exit_seconds;
  // Leaves when its coordinator is a `deme run` that has ended.
  bool exit_with_run = false;
  double stuck_seconds = kStuckSeconds;
};

// Works for the coordinator, waiting for it and coming back to it as often as need be. Gives OK
// after an orderly leave, PERMISSION_DENIED if refused, and INTERNAL if a task has hung.
absl::Status RunWorker(const WorkerOptions& options);

}  // namespace deme
