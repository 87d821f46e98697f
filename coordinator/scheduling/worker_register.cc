#include "coordinator/scheduling/worker_register.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "coordinator/scheduling/limits.h"

namespace deme {
namespace {

v1::WorkerStatus AsDeparted(v1::WorkerStatus status) {
  status.set_departed(true);
  status.clear_tasks_held();
  return status;
}

}  // namespace

absl::Status WorkerRegister::Restore() {
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::WorkerStatus> stored, ledger_.Workers());
  for (const v1::WorkerStatus& status : stored) departed_[status.name()] = AsDeparted(status);
  return absl::OkStatus();
}

void WorkerRegister::Arrive(Worker& worker) {
  const auto entry = departed_.extract(worker.status.name());
  if (!entry) return;
  const v1::WorkerStatus& earlier = entry.mapped();
  worker.status.set_connected_seconds(earlier.connected_seconds());
  worker.status.set_thread_seconds(earlier.thread_seconds());
  worker.status.set_busy_seconds(earlier.busy_seconds());
  worker.status.set_cpu_seconds(earlier.cpu_seconds());
  worker.status.set_tasks_done(earlier.tasks_done());
  worker.status.set_tasks_failed(earlier.tasks_failed());
}

// A ledger that cannot write fails the commit too, and that stops the coordinator.
void WorkerRegister::Depart(const Worker& worker, double now) {
  const v1::WorkerStatus status = AsDeparted(StatusOf(worker, now));
  ledger_.PutWorker(departed_[status.name()] = status).IgnoreError();
  if (departed_.size() <= limits::kDepartedWorkers) return;
  const auto oldest = std::ranges::min_element(
      departed_, {}, [](const auto& entry) { return entry.second.seen_unix_seconds(); });
  ledger_.DropWorker(oldest->first).IgnoreError();
  departed_.erase(oldest);
}

absl::Status WorkerRegister::Save(Worker& worker, double now) {
  const bool has_worked = worker.status.busy_seconds() != worker.saved_busy_seconds;
  if (!has_worked && now - worker.saved_at < limits::kIdleWorkerSaveInterval) {
    return absl::OkStatus();
  }
  worker.saved_at = now;
  worker.saved_busy_seconds = worker.status.busy_seconds();
  return ledger_.PutWorker(StatusOf(worker, now));
}

v1::WorkerStatus WorkerRegister::StatusOf(const Worker& worker, double now) const {
  v1::WorkerStatus status = worker.status;
  const double connected = std::max(0.0, now - worker.joined_at);
  status.set_connected_seconds(status.connected_seconds() + connected);
  status.set_thread_seconds(status.thread_seconds() + connected * status.threads());
  status.set_tasks_held(worker.leases.size());
  status.set_seen_unix_seconds(journal_.unix_seconds());
  return status;
}

}  // namespace deme
