#include "coordinator/service/rpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <sys/resource.h>

#include <chrono>
#include <utility>

#include "coordinator/service/guard.h"
#include "coordinator/service/job_service.h"
#include "coordinator/service/worker_service.h"
#include "core/rpc/fragments.h"

namespace deme {
namespace {

// Clients' calls under way, each of which has a thread.
constexpr int kMaxClientCalls = 512;

// Each worker takes a file descriptor, and the usual soft limit is 1,024.
void AllowManyConnections() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

void Configure(grpc::ServerBuilder& builder) {
  // Otherwise a second coordinator would quietly share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // These pings only clear away dead connections; the scheduler notices silence far sooner. On a
  // slow link, one waits for minutes behind the data.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 300000);
  builder.AddChannelArgument("grpc.http2.ping_timeout_ms", 300000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 1000);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 10000);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 16);
  builder.SetMaxReceiveMessageSize(rpc::kMaxRequestBytes);
  // A compressed message could swell far past that limit.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxClientCalls));
}

class GrpcServer final : public RpcServer {
 public:
  GrpcServer(Coordinator& coordinator, RpcServerOptions options)
      : options_(std::move(options)),
        people_(coordinator.people()),
        workers_(coordinator, options_),
        jobs_(MakeJobService(coordinator, options_)) {}

  ~GrpcServer() override {
    if (!server_) return;
    workers_.CloseAll(absl::UnavailableError("it is stopping"));
    server_->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
  }

  absl::Status Listen() {
    AllowManyConnections();
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    Configure(builder);
    const std::string address = options_.address.Text();
    builder.AddListeningPort(address, PortSecurity(options_.access, people_),
                             &options_.address.port);
    builder.RegisterService(&workers_);
    builder.RegisterService(jobs_.get());
    server_ = builder.BuildAndStart();
    if (server_) return absl::OkStatus();
    return absl::AlreadyExistsError(
        absl::StrCat("cannot listen on ", address,
                     ": the port is in use (by another coordinator?), or the address is not this "
                     "machine's; choose another with --listen"));
  }

  void DismissWorkers() override { workers_.CloseAll(absl::OkStatus()); }

  Address address() const override { return options_.address; }

 private:
  RpcServerOptions options_;
  const People& people_;
  WorkerService workers_;
  std::unique_ptr<grpc::Service> jobs_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(Coordinator& coordinator,
                                                            const RpcServerOptions& options) {
  DEME_RETURN_IF_ERROR(CheckExposure(options.address, options.access));
  auto server = std::make_unique<GrpcServer>(coordinator, options);
  DEME_RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace deme
