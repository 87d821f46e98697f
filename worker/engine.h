#pragma once

#include <functional>
#include <memory>

#include "core/base/status.h"
#include "core/math/watch.h"
#include "deme/v1/worker.pb.h"

namespace deme {

using Executor = std::function<absl::StatusOr<v1::TaskResult>(const v1::Task&, Watch&)>;

// Computes leases on threads of its own and reports on them, as worker.proto says. Knows nothing of
// how orders and reports travel. Every method may be called from any thread.
class Engine {
 public:
  // Gets reports one at a time and in order. It may call `Take`.
  using Sink = std::function<void(v1::Report)>;

  Engine(int threads, Executor executor, Sink sink);
  // Drops all leases. A task that will not stop is left behind, and never reported.
  ~Engine();

  // Only queues: it neither blocks nor calls the sink.
  void Take(v1::Orders orders);

  // Forgets every lease and unreported result. No later report mentions them.
  void DropAll();
  // Recalls its tasks, makes a last report with their results and `leaving`, and takes no more.
  void Leave();

  // For how long it has held no lease.
  double IdleSeconds() const;
  // For how long a task has gone on computing since it was dropped; 0 if none does.
  double StuckSeconds() const;

 private:
  class State;
  // Shared with the threads, one of which may outlive the engine.
  std::shared_ptr<State> state_;
};

}  // namespace deme
