#include "cli/commands/commands.h"

namespace deme::cli {

std::vector<CommandGroup> CommandsByJob() {
  return {
      {"Run an experiment on this machine", {RunCommand(), CheckCommand(), ScaleCommand()}},
      {"Look at results", {ViewCommand(), CompareCommand(), VerifyCommand(), TraceCommand()}},
      {"Work with robots", {TasksCommand(), EvaluateCommand(), RenderCommand(), ExportCommand()}},
      {"Run a job on a cluster",
       {SubmitCommand(), WaitCommand(), StatusCommand(), FetchCommand(), JobsCommand()}},
      {"Change a job on a cluster",
       {PauseCommand(), ResumeCommand(), ExtendCommand(), PriorityCommand(), CancelCommand(),
        DeleteCommand()}},
      {"Operate a cluster",
       {CoordinatorCommand(), WorkerCommand(), WorkersCommand(), EventsCommand(), ReadmitCommand(),
        BackupCommand()}},
      {"Decide who may use a cluster",
       {CredentialsCommand(), GrantCommand(), RevokeCommand(), PeopleCommand()}}};
}

}  // namespace deme::cli
