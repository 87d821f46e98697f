#include "worker/connection.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/rpc/channel.h"
#include "core/rpc/fragments.h"
#include "deme/v1/service.grpc.pb.h"

namespace deme {
namespace {

using Clock = std::chrono::steady_clock;

// A coordinator that has accepted the worker is given up after this much silence.
constexpr std::chrono::seconds kLongestSilence{10};
// A ping waits behind results on a slow link, so it serves only until the worker is accepted.
constexpr double kPingSeconds = 60;

class GrpcConnection final : public Connection,
                             public grpc::ClientBidiReactor<v1::Fragment, v1::Fragment> {
 public:
  GrpcConnection(const Address& address, const Access& access, const v1::Hello& hello,
                 OrdersHandler take, bool patient)
      : address_(address),
        access_(access),
        take_(std::move(take)),
        stub_(v1::WorkerService::NewStub(rpc::Dial(
            address, access, patient ? rpc::Attempt::kLong : rpc::Attempt::kShort, kPingSeconds))) {
    rpc::AddSecret(access, context_);
    stub_->async()->Work(&context_, this);
    // Writes start outside gRPC's callbacks, so the call must be kept from ending under them.
    AddHold();
    v1::WorkerMessage message;
    *message.mutable_hello() = hello;
    Write(message);
    StartRead(&incoming_);
    StartCall();
  }

  ~GrpcConnection() override {
    context_.TryCancel();
    std::unique_lock lock(mutex_);
    ended_.wait(lock, [this] { return outcome_.has_value(); });
  }

  void Send(v1::Report report) override {
    v1::WorkerMessage message;
    *message.mutable_report() = std::move(report);
    Write(message);
  }

  bool accepted() override { return accepted_; }

  std::optional<absl::Status> AwaitEnd(double seconds) override {
    std::unique_lock lock(mutex_);
    if (!ended_.wait_for(lock, std::chrono::duration<double>(seconds),
                         [this] { return outcome_.has_value(); })) {
      CheckSilence();
      return std::nullopt;
    }
    if (!fault_.ok()) return fault_;
    lock.unlock();
    const absl::Status status = rpc::Explain(*outcome_, address_, access_);
    if (absl::IsUnauthenticated(status) || absl::IsAlreadyExists(status)) {
      return absl::PermissionDeniedError(status.message());
    }
    return status;
  }

 private:
  void Write(const v1::WorkerMessage& message) {
    const std::lock_guard lock(mutex_);
    if (!writable_) return;
    if (absl::Status status = outbox_.Push(message); !status.ok()) return Fail(std::move(status));
    if (const v1::Fragment* next = outbox_.BeginWrite()) StartWrite(next);
  }

  void OnWriteDone(bool ok) override {
    const std::lock_guard lock(mutex_);
    writable_ = writable_ && ok;
    outbox_.EndWrite();
    if (!writable_) return;
    if (const v1::Fragment* next = outbox_.BeginWrite()) StartWrite(next);
  }

  void OnReadDone(bool ok) override {
    if (ok) {
      v1::Orders orders;
      const absl::StatusOr<bool> whole = inbox_.Add(incoming_, orders);
      heard_ = true;
      if (whole.value_or(false)) {
        accepted_ = true;
        take_(std::move(orders));
      }
      if (whole.ok()) return StartRead(&incoming_);
      const std::lock_guard lock(mutex_);
      Fail(whole.status());
    }
    {
      const std::lock_guard lock(mutex_);
      writable_ = false;
    }
    RemoveHold();
  }

  void OnDone(const grpc::Status& status) override {
    const std::lock_guard lock(mutex_);
    outcome_ = status;
    ended_.notify_all();
  }

  // These two need `mutex_`.
  void CheckSilence() {
    const Clock::time_point now = Clock::now();
    // A longer gap means that this process stood still, not the coordinator.
    silence_ +=
        std::min<Clock::duration>(now - std::exchange(checked_at_, now), std::chrono::seconds(1));
    if (heard_.exchange(false)) silence_ = {};
    if (!accepted_ || silence_ < kLongestSilence || !fault_.ok()) return;
    Fail(absl::UnavailableError(absl::StrCat("cannot reach the coordinator at ", address_.Text(),
                                             ": it was silent for ", kLongestSilence.count(),
                                             " s")));
  }

  void Fail(absl::Status fault) {
    fault_ = std::move(fault);
    writable_ = false;
    context_.TryCancel();
  }

  const Address address_;
  const Access access_;
  const OrdersHandler take_;
  const std::unique_ptr<v1::WorkerService::Stub> stub_;
  grpc::ClientContext context_;
  v1::Fragment incoming_;
  rpc::Inbox inbox_;
  std::atomic<bool> accepted_ = false;
  std::atomic<bool> heard_ = false;

  std::mutex mutex_;
  std::condition_variable ended_;
  rpc::Outbox outbox_;
  bool writable_ = true;
  Clock::time_point checked_at_ = Clock::now();
  Clock::duration silence_{};
  absl::Status fault_;
  std::optional<grpc::Status> outcome_;
};

}  // namespace

std::unique_ptr<Connection> Connection::Open(const Address& address, const Access& access,
                                             const v1::Hello& hello, OrdersHandler take,
                                             bool patient) {
  return std::make_unique<GrpcConnection>(address, access, hello, std::move(take), patient);
}

}  // namespace deme
