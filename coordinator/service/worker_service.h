#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "coordinator/runtime/coordinator.h"
#include "coordinator/runtime/metronome.h"
#include "coordinator/service/rpc_server.h"
#include "coordinator/service/serial_queue.h"
#include "deme/v1/service.grpc.pb.h"

namespace deme {

// Links workers' streams to the coordinator. A stream needs no thread of its own.
class WorkerService final : public v1::WorkerService::CallbackService {
 public:
  WorkerService(Coordinator& coordinator, const RpcServerOptions& port);

  grpc::ServerBidiReactor<v1::Fragment, v1::Fragment>* Work(
      grpc::CallbackServerContext* context) override;

  // Ends all conversations, also future ones, with the first `farewell` that it is given.
  void CloseAll(const absl::Status& farewell);

 private:
  class Conversation;

  Coordinator& coordinator_;
  const RpcServerOptions& port_;
  std::mutex mutex_;
  std::unordered_map<Conversation*, std::shared_ptr<Conversation>> conversations_;
  std::optional<absl::Status> farewell_;
  // gRPC's few callback threads also answer pings and new connections, so they must never wait for
  // the coordinator. A stream has at most one fragment here.
  SerialQueue deliveries_;
  // Of its own, so that workers stay while the coordinator is busy.
  Metronome heart_;
};

}  // namespace deme
