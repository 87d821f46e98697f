#include "coordinator/runtime/coordinator.h"

#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <ctime>
#include <memory>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/terminal/stop_signal.h"
#include "coordinator/dashboard/dashboard.h"
#include "coordinator/service/operator_routes.h"
#include "coordinator/service/rpc_server.h"
#include "core/access/tls.h"
#include "core/base/version.h"
#include "core/folder/new_folder.h"
#include "core/folder/private_folder.h"

namespace deme::cli {
namespace {

constexpr double kHealthPollSeconds = 0.25;
constexpr std::time_t kWarningSeconds = 86400;

struct ServeFlags {
  std::string data;
  std::string listen = kDefaultCoordinatorAddress;
  HttpFlags http;
  AccessFlags access;
  CoordinatorFlags coordinator;
  LogFlags log;
};

// Takes the web server over, so that it stops before the coordinator that its routes use.
absl::Status ServeUntilStopped(const ServeFlags& flags, const RpcServerOptions& options,
                               std::unique_ptr<http::Server> web, Coordinator& coordinator) {
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<RpcServer> rpc,
                        RpcServer::Start(coordinator, options));
  AddOperatorRoutes(*web, coordinator);
  AddDashboard(*web, coordinator);
  web->Start();
  spdlog::info("deme {} listens on {}, with its dashboard at {} and its data in {}",
               ProgramVersion(), rpc->address().Text(), web->url(), flags.data);
  if (options.access.insecure && !options.access.credentials) {
    spdlog::warn("--insecure: whoever can reach these ports can read, change and delete every job");
  }
  DEME_RETURN_IF_ERROR(flags.coordinator.WriteAddresses(rpc->address(), web->url()));
  std::time_t warned = std::time(nullptr);
  while (coordinator.Health().ok() && !AwaitStopSignal(kHealthPollSeconds)) {
    if (!options.access.credentials || std::time(nullptr) - warned < kWarningSeconds) continue;
    warned = std::time(nullptr);
    const std::string warning = ExpiryWarning(*options.access.credentials, warned);
    if (!warning.empty()) spdlog::warn("{}", warning);
  }
  spdlog::info("stopping");
  coordinator.WindDown();
  return absl::OkStatus();
}

absl::Status Serve(const ServeFlags& flags) {
  CatchStopSignals();
  DEME_RETURN_IF_ERROR(flags.log.Apply());
  DEME_ASSIGN_OR_RETURN(const CoordinatorOptions options, flags.coordinator.Read());
  RpcServerOptions rpc;
  DEME_ASSIGN_OR_RETURN(rpc.address, ParseAddress(flags.listen, "--listen"));
  DEME_ASSIGN_OR_RETURN(rpc.access, flags.access.Read(Role::kCoordinator));
  DEME_RETURN_IF_ERROR(CheckExposure(rpc.address, rpc.access));
  DEME_ASSIGN_OR_RETURN(std::unique_ptr<http::Server> web, flags.http.Bind(rpc.access));

  NewFolders folders;
  DEME_RETURN_IF_ERROR(folders.Create(flags.data));
  DEME_RETURN_IF_ERROR(MakeDataFolderPrivate(flags.data));
  umask(S_IRWXG | S_IRWXO);
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Store> store,
                        Store::Open(std::filesystem::path(flags.data) / kCoordinatorStoreName));
  {
    DEME_ASSIGN_OR_RETURN(const auto coordinator, Coordinator::Start(*store, options));
    DEME_RETURN_IF_ERROR(ServeUntilStopped(flags, rpc, std::move(web), *coordinator));
  }
  const absl::Status health = store->Health();
  if (health.ok()) return health;
  return absl::DataLossError(absl::StrCat(
      health.message(),
      "\nAll that was committed is safe. Mend that, and start the coordinator again."));
}

}  // namespace

Command CoordinatorCommand() {
  auto flags = std::make_shared<ServeFlags>();
  Command command = {
      .name = "coordinator",
      .summary = "Keep jobs, hand their work to workers, and serve the dashboard.",
      .examples = {"deme coordinator --data cluster",
                   "deme coordinator --data cluster --listen :7420 --credentials "
                   "coordinator.credentials"},
      .options = {{"--data", "DIR", "Where jobs and results are kept, for this account alone.",
                   &flags->data, true},
                  {"--listen", "ADDR",
                   "Where workers and clients connect. Port 0 takes a free one.", &flags->listen}},
      .run = [flags] { return Serve(*flags); }};
  flags->http.AddTo(command);
  flags->access.AddTo(command);
  flags->coordinator.AddTo(command);
  flags->log.AddTo(command);
  return command;
}

}  // namespace deme::cli
