#include "coordinator/local/local_worker.h"

#include <atomic>
#include <utility>

#include "core/model/registry.h"
#include "worker/worker.h"

namespace deme {

class LocalWorker::Link final : public WorkerLink {
 public:
  explicit Link(Engine& engine) : engine_(engine) {}

  void Send(v1::Orders orders) override {
    const std::lock_guard lock(mutex_);
    if (!closed_) engine_.Take(std::move(orders));
  }

  // If the reason is final, joining again gives it too.
  void Close(const absl::Status& /*reason*/) override {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }

  bool closed() const { return closed_; }

 private:
  Engine& engine_;
  // Once the link is closed, the engine may be gone.
  std::mutex mutex_;
  std::atomic<bool> closed_ = false;
};

LocalWorker::LocalWorker(Coordinator& coordinator, v1::Hello hello)
    : coordinator_(coordinator),
      hello_(std::move(hello)),
      engine_(static_cast<int>(hello_.threads()), Execute,
              [this](v1::Report report) { Report(std::move(report)); }) {
  TidyUpAfterWorkers();
}

LocalWorker::~LocalWorker() {
  engine_.Leave();
  if (link_) link_->Close(absl::OkStatus());
}

absl::Status LocalWorker::KeepJoined() {
  if (engine_.StuckSeconds() > kStuckSeconds) return absl::InternalError("a task has hung");
  if (link_ && !link_->closed()) return absl::OkStatus();
  engine_.DropAll();
  link_ = std::make_shared<Link>(engine_);
  // A first result may be ready before the session is known.
  const std::lock_guard lock(mutex_);
  DEME_ASSIGN_OR_RETURN(session_, coordinator_.Join(hello_, link_));
  return absl::OkStatus();
}

void LocalWorker::Report(v1::Report report) {
  const std::lock_guard lock(mutex_);
  if (session_) coordinator_.Receive(*session_, std::move(report));
}

}  // namespace deme
