#include "worker/worker.h"

#include <memory>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/terminal/stop_signal.h"
#include "cli/terminal/units.h"
#include "core/model/permission.h"
#include "core/model/registry.h"
#include "worker/hello.h"

namespace deme::cli {
namespace {

struct WorkerFlags {
  std::optional<int64_t> threads;
  std::string name;
  std::string idle_exit;
  bool exit_with_run = false;
  bool allow_programs = false;
  DialFlags dial;
  LogFlags log;
};

absl::Status Work(const WorkerFlags& flags) {
  CatchStopSignals();
  DEME_RETURN_IF_ERROR(flags.log.Apply());
  DEME_ASSIGN_OR_RETURN(const int threads, ChosenThreads(flags.threads));
  DEME_ASSIGN_OR_RETURN(const ClientOptions target, flags.dial.Read(Role::kWorker));
  WorkerOptions options = {.coordinator = target.coordinator,
                           .access = target.access,
                           .executor = Execute,
                           .await_stop = [](double seconds) { return AwaitStopSignal(seconds); },
                           .exit_with_run = flags.exit_with_run};
  if (!flags.idle_exit.empty()) {
    DEME_ASSIGN_OR_RETURN(options.idle_exit_seconds, ParseDuration(flags.idle_exit, "--idle-exit"));
  }
  if (flags.allow_programs) AllowPrograms();
  DEME_ASSIGN_OR_RETURN(options.hello, MakeHello(flags.name, threads));
  return RunWorker(options);
}

}  // namespace

Command WorkerCommand() {
  auto flags = std::make_shared<WorkerFlags>();
  Command command = {
      .name = "worker",
      .summary = "Compute for a coordinator.",
      .examples = {"deme worker --threads 4",
                   "deme worker --coordinator lab:7420 --credentials worker.credentials"},
      .options = {ThreadsOption(&flags->threads),
                  {.name = "--name",
                   .value_name = "NAME",
                   .help = "Identifies the worker, and replaces one of the same name. By default "
                           "the host's name, the process id and something unique.",
                   .target = &flags->name,
                   .variable = "DEME_WORKER_NAME"},
                  {"--idle-exit", "DURATION", "Leave after this long without a task.",
                   &flags->idle_exit},
                  {"--exit-with-run", "", "Leave when the `deme run` that it joined ends.",
                   &flags->exit_with_run},
                  {"--allow-programs", "",
                   "Also run jobs' own programs, with all of this user's rights. It needs "
                   "--credentials.",
                   &flags->allow_programs}},
      .run = [flags] { return Work(*flags); }};
  flags->dial.AddTo(command);
  flags->log.AddTo(command);
  return command;
}

}  // namespace deme::cli
