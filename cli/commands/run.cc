#include <spdlog/spdlog.h>

#include <memory>
#include <optional>
#include <utility>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/commands/job_output.h"
#include "cli/terminal/stop_signal.h"
#include "coordinator/local/local_worker.h"
#include "coordinator/service/rpc_server.h"
#include "core/experiment/extension.h"
#include "core/folder/folder.h"
#include "core/folder/new_folder.h"
#include "web/assets.h"
#include "worker/hello.h"

namespace deme::cli {
namespace {

namespace fs = std::filesystem;

constexpr double kRefreshSeconds = 0.1;

struct RunFlags {
  std::string file;
  std::string out;
  std::optional<int64_t> threads;
  std::vector<std::string> assignments;
  bool resume = false;
  bool json = false;
  std::string listen;
  AccessFlags access;
  CoordinatorFlags coordinator;
  LogFlags log = {.level = ""};
};

// All that the flags say, checked before anything is created.
struct Plan {
  v1::Experiment experiment;
  int threads = 0;
  CoordinatorOptions coordinator;
  std::optional<RpcServerOptions> server;
};

absl::Status CheckFolder(const RunFlags& flags) {
  const absl::Status vacant = CheckVacant(flags.out);
  if (vacant.ok()) return vacant;
  std::error_code ignored;
  if (!fs::exists(fs::path(flags.out) / kCheckpointName, ignored)) {
    if (!flags.resume) return vacant;
    return absl::FailedPreconditionError(
        absl::StrCat(flags.out, " has no ", kCheckpointName, ", so there is nothing to resume"));
  }
  if (flags.resume) return absl::OkStatus();
  return absl::AlreadyExistsError(absl::StrCat(vacant.message(), ", or continue it with --resume"));
}

absl::StatusOr<Plan> MakePlan(const RunFlags& flags) {
  Plan plan;
  if (flags.threads == 0 && flags.listen.empty()) {
    return absl::InvalidArgumentError("--threads 0 needs --listen, so that workers can join");
  }
  DEME_ASSIGN_OR_RETURN(plan.threads, ChosenThreads(flags.threads, flags.listen.empty() ? 1 : 0));
  DEME_ASSIGN_OR_RETURN(plan.coordinator, flags.coordinator.Read());
  if (!flags.listen.empty()) {
    RpcServerOptions server = {.single_job = true};
    DEME_ASSIGN_OR_RETURN(server.address, ParseAddress(flags.listen, "--listen"));
    DEME_ASSIGN_OR_RETURN(server.access, flags.access.Read(Role::kCoordinator));
    DEME_RETURN_IF_ERROR(CheckExposure(server.address, server.access));
    plan.server = std::move(server);
  }
  DEME_ASSIGN_OR_RETURN(const Design design, ReadAndWarn(flags.file, flags.assignments));
  plan.experiment = design.experiment();
  DEME_RETURN_IF_ERROR(CheckFolder(flags));
  return plan;
}

// Returns when the job has ended, which a stop signal brings about.
absl::Status Attend(Coordinator& coordinator, int64_t id, int threads) {
  std::optional<LocalWorker> worker;
  if (threads > 0) {
    DEME_ASSIGN_OR_RETURN(v1::Hello hello, MakeHello("", threads));
    worker.emplace(coordinator, std::move(hello));
  }
  DEME_ASSIGN_OR_RETURN(v1::JobStatus job, coordinator.Status(id));
  ProgressBar bar(ProgressUnit(job));
  while (!HasEnded(job)) {
    if (worker) DEME_RETURN_IF_ERROR(worker->KeepJoined());
    if (AwaitStopSignal(job.state() == v1::JOB_STATE_PAUSED ? kRefreshSeconds : 0)) {
      // It fails if the job has just ended anyway, or if the store has, which shows next.
      coordinator.Control(id, v1::JOB_ACTION_CANCEL).IgnoreError();
    }
    DEME_ASSIGN_OR_RETURN(job, coordinator.Await(id, kRefreshSeconds));
    if (!HasEnded(job)) ShowProgress(job, bar);
  }
  return absl::OkStatus();
}

// Takes the store's job, or a new one, as far as it goes.
absl::Status Compute(const RunFlags& flags, const Plan& plan, Store& store) {
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::Job> stored, store.Jobs());
  if (std::error_code ignored; stored.empty()) {
    if (fs::exists(fs::path(flags.out) / kManifestName, ignored)) {
      return absl::FailedPreconditionError(
          absl::StrCat(flags.out, " has results, but its ", kCheckpointName, " is empty"));
    }
  } else {
    // Another run may have used the folder since the first look.
    DEME_RETURN_IF_ERROR(CheckFolder(flags));
    DEME_RETURN_IF_ERROR(WithContext(CheckContinues(stored[0].experiment(), plan.experiment),
                                     "cannot resume " + flags.out));
  }
  DEME_ASSIGN_OR_RETURN(const auto coordinator, Coordinator::Start(store, plan.coordinator));
  std::unique_ptr<RpcServer> server;
  if (plan.server) {
    DEME_ASSIGN_OR_RETURN(server, RpcServer::Start(*coordinator, *plan.server));
    spdlog::info("workers can join at {}", server->address().ToDial().Text());
    DEME_RETURN_IF_ERROR(flags.coordinator.WriteAddresses(server->address(), ""));
  }

  DEME_ASSIGN_OR_RETURN(const int64_t id, stored.empty()
                                              ? coordinator->Submit(plan.experiment, "")
                                              : absl::StatusOr<int64_t>(stored[0].status().id()));
  DEME_RETURN_IF_ERROR(MarkRunning(flags.out, plan.experiment));
  if (!stored.empty()) DEME_RETURN_IF_ERROR(coordinator->Continue(id, plan.experiment));
  DEME_RETURN_IF_ERROR(Attend(*coordinator, id, plan.threads));
  if (server) server->DismissWorkers();
  return absl::OkStatus();
}

absl::Status Conclude(const RunFlags& flags, Store& store) {
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::Job> jobs, store.Jobs());
  const v1::JobStatus& status = jobs.front().status();
  DEME_ASSIGN_OR_RETURN(
      const results::Overview overview,
      WriteResults(flags.out, jobs.front(), *store.Results(status.id()), web::ReportPage()));
  PrintOutcome(status, overview, flags.out, flags.json);
  return Verdict(status);
}

absl::Status Resumable(const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), MessageOf(status) + "\nThe same command with --resume carries on."};
}

absl::Status Run(RunFlags flags) {
  // Alone, the progress bar says it all. With workers, it matters who comes and goes.
  if (flags.log.level.empty()) flags.log.level = flags.listen.empty() ? "warning" : "info";
  DEME_RETURN_IF_ERROR(flags.log.Apply());
  DEME_ASSIGN_OR_RETURN(const Plan plan, MakePlan(flags));

  CatchStopSignals();
  const bool is_new = CheckVacant(flags.out).ok();
  NewFolders folders;
  DEME_RETURN_IF_ERROR(folders.Create(flags.out));
  const fs::path checkpoint = fs::path(flags.out) / kCheckpointName;
  DEME_ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::Open(checkpoint));
  const absl::Status computed = Compute(flags, plan, *store);
  if (!store->Health().ok()) return Resumable(absl::DataLossError(store->Health().message()));
  if (computed.ok()) return Resumable(Conclude(flags, *store));
  // A run that never started, as when its port is taken, leaves nothing behind.
  if (const auto jobs = store->Statuses(); is_new && jobs.ok() && jobs->empty()) {
    store.reset();
    std::error_code ignored;
    fs::remove(checkpoint, ignored);
  }
  return computed;
}

}  // namespace

Command RunCommand() {
  auto flags = std::make_shared<RunFlags>();
  Command command = {
      .name = "run",
      .summary = "Run an experiment on this machine, and write its result folder.",
      .examples = {"deme run study.yaml --out results",
                   "deme run study.yaml --out results --resume --set replicates=1000",
                   "deme run study.yaml --out results --listen :7420 --credentials "
                   "coordinator.credentials"},
      .options = {{"FILE", "", "The experiment, in YAML or JSON.", &flags->file, true},
                  {"--out", "DIR", "The result folder.", &flags->out, true},
                  ThreadsOption(&flags->threads),
                  SetOption(&flags->assignments),
                  {"--resume", "",
                   "Carry on from what the folder holds, if it exists. Counts may be larger.",
                   &flags->resume},
                  JsonOption(&flags->json),
                  {"--listen", "ADDR", "Let workers join here. Then --threads may be 0.",
                   &flags->listen}},
      .run = [flags] { return Run(*flags); }};
  flags->access.AddTo(command);
  flags->coordinator.AddTo(command);
  flags->log.AddTo(command);
  return command;
}

}  // namespace deme::cli
