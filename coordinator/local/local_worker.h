#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "coordinator/runtime/coordinator.h"
#include "worker/engine.h"

namespace deme {

// A worker in its coordinator's process. Orders and reports are plain calls.
class LocalWorker {
 public:
  // The coordinator must outlive the worker.
  LocalWorker(Coordinator& coordinator, v1::Hello hello);
  ~LocalWorker();

  // Joins at first, and again whenever the coordinator has dropped it. Call it regularly.
  absl::Status KeepJoined();

 private:
  class Link;

  void Report(v1::Report report);

  Coordinator& coordinator_;
  const v1::Hello hello_;
  std::shared_ptr<Link> link_;
  std::mutex mutex_;
  std::optional<Coordinator::SessionId> session_;
  Engine engine_;
};

}  // namespace deme
