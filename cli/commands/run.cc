#include <spdlog/spdlog.h>

#include <memory>
#include <optional>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/commands/job_output.h"
#include "cli/terminal/stop_signal.h"
#include "coordinator/local/run_experiment.h"
#include "core/folder/resumption.h"
#include "core/model/permission.h"

namespace deme::cli {
namespace {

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

absl::StatusOr<RunOptions> ReadOptions(const RunFlags& flags) {
  RunOptions options{.folder = flags.out, .resume = flags.resume, .resume_name = "--resume"};
  if (flags.threads == 0 && flags.listen.empty()) {
    return absl::InvalidArgumentError("--threads 0 needs --listen, so that workers can join");
  }
  DEME_ASSIGN_OR_RETURN(options.threads,
                        ChosenThreads(flags.threads, flags.listen.empty() ? 1 : 0));
  DEME_ASSIGN_OR_RETURN(options.coordinator, flags.coordinator.Read());
  if (flags.listen.empty()) return options;

  RpcServerOptions& server = options.server.emplace();
  DEME_ASSIGN_OR_RETURN(server.address, ParseAddress(flags.listen, "--listen"));
  DEME_ASSIGN_OR_RETURN(server.access, flags.access.Read(Role::kCoordinator));
  DEME_RETURN_IF_ERROR(CheckExposure(server.address, server.access));
  options.on_listening = [&flags](const Address& address) {
    spdlog::info("workers can join at {}", address.ToDial().Text());
    return flags.coordinator.WriteAddresses(address, "");
  };
  return options;
}

// Naming a program to `deme run` is consent for this process's own threads.
absl::Status PrepareForProgram(const RunOptions& options) {
  if (options.threads > 0) AllowPrograms();
  if (!options.server || options.server->access.credentials) return absl::OkStatus();
  constexpr char kCause[] = "workers run a program only for a coordinator with --credentials";
  if (options.threads == 0) return absl::InvalidArgumentError(kCause);
  spdlog::warn("{}, so none can help with this run", kCause);
  return absl::OkStatus();
}

absl::Status Run(RunFlags flags) {
  // Alone, the progress bar says it all. With workers, it matters who comes and goes.
  if (flags.log.level.empty()) flags.log.level = flags.listen.empty() ? "warning" : "info";
  DEME_RETURN_IF_ERROR(flags.log.Apply());
  DEME_ASSIGN_OR_RETURN(RunOptions options, ReadOptions(flags));
  ReadPurpose purpose;
  if (flags.resume) purpose.continues = ExperimentToResume(flags.out);
  DEME_ASSIGN_OR_RETURN(const Design design, ReadAndWarn(flags.file, flags.assignments, purpose));
  if (design.runs_programs()) DEME_RETURN_IF_ERROR(PrepareForProgram(options));

  CatchStopSignals();
  options.should_stop = [] { return AwaitStopSignal(0); };
  std::optional<ProgressBar> bar(design.progress_unit());
  options.on_progress = [&](const v1::JobStatus& job) {
    if (HasEnded(job)) return bar.reset();
    ShowProgress(job, *bar);
  };
  DEME_ASSIGN_OR_RETURN(const RunOutcome outcome, RunExperiment(design.experiment(), options));
  PrintOutcome(outcome.job, outcome.overview, flags.out, flags.json);
  return WithResumeAdvice(ErrorUnlessDone(outcome.job), options);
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
      .options = {ExperimentOption(&flags->file),
                  {"--out", "DIR", "The result folder.", &flags->out, true},
                  ThreadsOption(&flags->threads),
                  SetOption(&flags->assignments),
                  {"--resume", "",
                   "Carry on from what the folder holds, if it exists. Counts may be larger.",
                   &flags->resume},
                  JsonOption(&flags->json),
                  {"--listen", "ADDR", "Let workers join here. Then --threads may be 0.",
                   &flags->listen}},
      .provisos = {{{"--credentials", "--insecure", "--address-file", "--worker-timeout",
                     "--audit-share"},
                    [flags] { return !flags->listen.empty(); },
                    "without --listen"}},
      .run = [flags] { return Run(*flags); }};
  flags->access.AddTo(command);
  flags->coordinator.AddTo(command);
  flags->log.AddTo(command);
  return command;
}

}  // namespace deme::cli
