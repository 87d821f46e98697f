#include "coordinator/local/run_experiment.h"

#include <chrono>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "coordinator/local/local_worker.h"
#include "core/experiment/extension.h"
#include "core/folder/folder.h"
#include "core/folder/new_folder.h"
#include "core/model/job_state.h"
#include "web/assets.h"
#include "worker/hello.h"

namespace deme {
namespace {

namespace fs = std::filesystem;

constexpr double kRefreshSeconds = 0.1;

absl::Status CheckFolder(const RunOptions& options) {
  const absl::Status vacant = CheckVacant(options.folder);
  if (vacant.ok()) return vacant;
  std::error_code ignored;
  if (!fs::exists(options.folder / kCheckpointName, ignored)) {
    if (!options.resume) return vacant;
    return absl::FailedPreconditionError(absl::StrCat(
        options.folder.string(), " has no ", kCheckpointName, ", so there is nothing to resume"));
  }
  if (options.resume) return absl::OkStatus();
  return absl::AlreadyExistsError(
      absl::StrCat(vacant.message(), ", or continue it with ", options.resume_name));
}

absl::Status WorkUntilEnded(Coordinator& coordinator, int64_t id, const RunOptions& options) {
  std::optional<LocalWorker> worker;
  if (options.threads > 0) {
    DEME_ASSIGN_OR_RETURN(v1::Hello hello, MakeHello("", options.threads));
    worker.emplace(coordinator, std::move(hello));
  }
  v1::JobStatus job;
  do {
    if (worker) DEME_RETURN_IF_ERROR(worker->KeepJoined());
    if (job.state() == v1::JOB_STATE_PAUSED) {
      std::this_thread::sleep_for(std::chrono::duration<double>(kRefreshSeconds));
    }
    if (options.should_stop && options.should_stop()) {
      // It fails if the job has just ended anyway, or if the store has, which shows next.
      coordinator.Control(id, v1::JOB_ACTION_CANCEL, {}).IgnoreError();
    }
    DEME_ASSIGN_OR_RETURN(job, coordinator.Await(id, kRefreshSeconds));
    if (options.on_progress) options.on_progress(job);
  } while (!HasEnded(job));
  return absl::OkStatus();
}

// Takes the store's job, or a new one, as far as it goes.
absl::Status Compute(const v1::Experiment& experiment, const RunOptions& options, Store& store) {
  const std::string folder = options.folder.string();
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::Job> stored, store.Jobs());
  if (std::error_code ignored; stored.empty()) {
    if (fs::exists(options.folder / kManifestName, ignored)) {
      return absl::FailedPreconditionError(
          absl::StrCat(folder, " has results, but its ", kCheckpointName, " is empty"));
    }
  } else {
    // Another run may have used the folder since the first look.
    DEME_RETURN_IF_ERROR(CheckFolder(options));
    DEME_RETURN_IF_ERROR(
        WithContext(CheckContinues(stored[0].experiment(), experiment), "cannot resume " + folder));
  }
  DEME_ASSIGN_OR_RETURN(const auto coordinator, Coordinator::Start(store, options.coordinator));
  std::unique_ptr<RpcServer> server;
  if (options.server) {
    RpcServerOptions for_one_job = *options.server;
    for_one_job.single_job = true;
    DEME_ASSIGN_OR_RETURN(server, RpcServer::Start(*coordinator, for_one_job));
    if (options.on_listening) DEME_RETURN_IF_ERROR(options.on_listening(server->address()));
  }

  DEME_ASSIGN_OR_RETURN(const int64_t id, stored.empty()
                                              ? coordinator->Submit(experiment, "", {})
                                              : absl::StatusOr<int64_t>(stored[0].status().id()));
  DEME_RETURN_IF_ERROR(MarkRunning(options.folder, experiment));
  if (!stored.empty()) DEME_RETURN_IF_ERROR(coordinator->Continue(id, experiment, {}));
  DEME_RETURN_IF_ERROR(WorkUntilEnded(*coordinator, id, options));
  if (server) server->DismissWorkers();
  return absl::OkStatus();
}

absl::StatusOr<RunOutcome> WriteFolder(const fs::path& folder, Store& store) {
  DEME_RETURN_IF_ERROR(store.Shrink());
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::Job> jobs, store.Jobs());
  RunOutcome outcome{.job = jobs.front().status()};
  DEME_ASSIGN_OR_RETURN(
      outcome.overview,
      WriteResults(folder, jobs.front(), *store.Results(outcome.job.id()), web::ReportPage()));
  return outcome;
}

}  // namespace

absl::StatusOr<RunOutcome> RunExperiment(const v1::Experiment& experiment,
                                         const RunOptions& options) {
  if (options.threads < (options.server ? 0 : 1)) {
    return absl::InvalidArgumentError("a run needs a thread, or a server that workers can join");
  }
  DEME_RETURN_IF_ERROR(CheckFolder(options));
  const bool is_new = CheckVacant(options.folder).ok();
  NewFolders folders;
  DEME_RETURN_IF_ERROR(folders.Create(options.folder));
  const fs::path checkpoint = options.folder / kCheckpointName;
  DEME_ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::Open(checkpoint));
  const absl::Status computed = Compute(experiment, options, *store);
  if (!store->Health().ok()) {
    return WithResumeAdvice(absl::DataLossError(store->Health().message()), options);
  }
  if (computed.ok()) {
    absl::StatusOr<RunOutcome> outcome = WriteFolder(options.folder, *store);
    DEME_RETURN_IF_ERROR(WithResumeAdvice(outcome.status(), options));
    return outcome;
  }
  // A run that never started, as when its port is taken, leaves nothing behind.
  if (const auto jobs = store->Statuses(); is_new && jobs.ok() && jobs->empty()) {
    store.reset();
    std::error_code ignored;
    fs::remove(checkpoint, ignored);
  }
  return computed;
}

absl::Status WithResumeAdvice(const absl::Status& status, const RunOptions& options) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(status.message(), "\nThe same command with ",
                                      options.resume_name, " carries on.")};
}

}  // namespace deme
