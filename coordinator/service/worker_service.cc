#include "coordinator/service/worker_service.h"

#include <spdlog/spdlog.h>

#include <atomic>
#include <chrono>
#include <utility>

#include "coordinator/service/guard.h"
#include "core/rpc/channel.h"
#include "core/rpc/fragments.h"

namespace deme {
namespace {

constexpr size_t kMaxHelloBytes = 1 << 16;
// A stream that was quiet for one of these gets a heartbeat at the next.
constexpr std::chrono::seconds kBeatInterval{1};

}  // namespace

// The coordinator calls in with its lock held, so it is never called with `mutex_` held.
class WorkerService::Conversation final
    : public grpc::ServerBidiReactor<v1::Fragment, v1::Fragment>,
      public WorkerLink,
      public std::enable_shared_from_this<Conversation> {
 public:
  Conversation(WorkerService& service, std::string peer)
      : service_(service), coordinator_(service.coordinator_), peer_(std::move(peer)) {}

  void ReadNext() {
    const std::lock_guard lock(mutex_);
    if (!finished_) StartRead(&incoming_);
  }

  void Send(v1::Orders orders) override {
    Write(orders);
    joined_ = spoke_ = true;
  }

  void Beat() {
    if (!joined_ || spoke_.exchange(false)) return;
    Write({});
  }

  void Close(const absl::Status& reason) override {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(finished_, true)) Finish(rpc::ToGrpc(reason));
  }

  bool HasBacklog() const override { return undelivered_; }

 private:
  void Write(const v1::Orders& orders) {
    absl::StatusOr<std::string> serialised = rpc::Serialise(orders);
    if (!serialised.ok()) return Close(serialised.status());
    std::unique_lock lock(mutex_);
    if (finished_) return;
    if (const absl::Status status = outbox_.Push(*std::move(serialised)); !status.ok()) {
      lock.unlock();
      return Close(status);
    }
    if (const v1::Fragment* next = outbox_.BeginWrite()) StartWrite(next);
  }

  void OnReadDone(bool ok) override {
    if (!ok) return Close(absl::UnavailableError("the stream has ended"));
    undelivered_ = true;
    service_.deliveries_.Post([self = shared_from_this()] { self->Deliver(); });
  }

  void OnWriteDone(bool ok) override {
    if (!ok) return Close(absl::UnavailableError("the stream has ended"));
    const std::lock_guard lock(mutex_);
    outbox_.EndWrite();
    if (finished_) return;
    if (const v1::Fragment* next = outbox_.BeginWrite()) StartWrite(next);
  }

  void OnDone() override {
    service_.deliveries_.Post([self = shared_from_this()] { self->Depart(); });
  }

  void Deliver() {
    const absl::Status status = TakeFragment();
    undelivered_ = false;
    if (status.ok()) return ReadNext();
    spdlog::warn("turned away the worker at {}: {}", peer_, MessageOf(status));
    Close(status);
  }

  void Depart() {
    std::unique_lock lock(service_.mutex_);
    service_.conversations_.erase(this);
    const bool sent_away = service_.farewell_.has_value();
    lock.unlock();
    if (!session_) return;
    if (sent_away) {
      v1::Report blameless;
      blameless.set_leaving(true);
      coordinator_.Receive(*session_, std::move(blameless));
    }
    coordinator_.Disconnect(*session_);
  }

  absl::Status TakeFragment() {
    v1::WorkerMessage message;
    DEME_ASSIGN_OR_RETURN(
        const bool whole,
        inbox_.Add(incoming_, message, session_ ? rpc::kMaxMessageBytes : kMaxHelloBytes));
    if (!whole) {
      // The worker's heartbeats are queued behind this message.
      if (session_) coordinator_.Heard(*session_);
    } else if (session_ && message.has_report()) {
      coordinator_.Receive(*session_, std::move(*message.mutable_report()));
    } else if (!session_ && message.has_hello()) {
      return Join(message.hello());
    } else {
      return absl::PermissionDeniedError("a worker sends one hello, and then only reports");
    }
    return absl::OkStatus();
  }

  absl::Status Join(const v1::Hello& hello) {
    const absl::StatusOr<Coordinator::SessionId> session =
        coordinator_.Join(hello, shared_from_this());
    if (session.ok()) {
      session_ = *session;
      return absl::OkStatus();
    }
    const absl::Status& refusal = session.status();
    const bool may_pass = absl::IsUnavailable(refusal) || absl::IsResourceExhausted(refusal);
    return may_pass ? refusal : absl::PermissionDeniedError(refusal.message());
  }

  WorkerService& service_;
  Coordinator& coordinator_;
  const std::string peer_;
  std::atomic<bool> undelivered_ = false;
  std::atomic<bool> joined_ = false;
  std::atomic<bool> spoke_ = false;

  // Used by one read or delivery at a time.
  v1::Fragment incoming_;
  rpc::Inbox inbox_;
  std::optional<Coordinator::SessionId> session_;

  std::mutex mutex_;
  rpc::Outbox outbox_;
  bool finished_ = false;
};

grpc::ServerBidiReactor<v1::Fragment, v1::Fragment>* WorkerService::Work(
    grpc::CallbackServerContext* context) {
  const auto conversation = std::make_shared<Conversation>(*this, context->peer());
  const absl::Status admitted = AdmitWorker(port_, *context);
  const std::lock_guard lock(mutex_);
  conversations_.emplace(conversation.get(), conversation);
  if (!admitted.ok()) conversation->Close(admitted);
  if (farewell_) conversation->Close(*farewell_);
  conversation->ReadNext();
  return conversation.get();
}

WorkerService::WorkerService(Coordinator& coordinator, const RpcServerOptions& port)
    : coordinator_(coordinator), port_(port), heart_(kBeatInterval, [this] {
        const std::lock_guard lock(mutex_);
        for (const auto& [key, conversation] : conversations_) conversation->Beat();
      }) {}

void WorkerService::CloseAll(const absl::Status& farewell) {
  const std::lock_guard lock(mutex_);
  if (!farewell_) farewell_ = farewell;
  for (const auto& [key, conversation] : conversations_) conversation->Close(*farewell_);
}

}  // namespace deme
