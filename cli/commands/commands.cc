#include "cli/commands/commands.h"

namespace deme::cli {

std::vector<Command> AllCommands() {
  std::vector<Command> commands;
  // On one machine.
  commands.push_back(RunCommand());
  commands.push_back(CheckCommand());
  commands.push_back(ScaleCommand());
  commands.push_back(EvaluateCommand());
  commands.push_back(TasksCommand());

  // On result folders.
  commands.push_back(ViewCommand());
  commands.push_back(RenderCommand());
  commands.push_back(ExportCommand());
  commands.push_back(VerifyCommand());
  commands.push_back(CompareCommand());
  commands.push_back(TraceCommand());

  // Servers.
  commands.push_back(CoordinatorCommand());
  commands.push_back(WorkerCommand());
  commands.push_back(CredentialsCommand());

  // Clients of a coordinator.
  commands.push_back(SubmitCommand());
  commands.push_back(WaitCommand());
  commands.push_back(StatusCommand());
  commands.push_back(FetchCommand());
  commands.push_back(CancelCommand());
  commands.push_back(PauseCommand());
  commands.push_back(ResumeCommand());
  commands.push_back(ExtendCommand());
  commands.push_back(PriorityCommand());
  commands.push_back(DeleteCommand());
  commands.push_back(BackupCommand());
  commands.push_back(JobsCommand());
  commands.push_back(WorkersCommand());
  commands.push_back(EventsCommand());
  commands.push_back(ReadmitCommand());
  commands.push_back(GrantCommand());
  commands.push_back(RevokeCommand());
  commands.push_back(PeopleCommand());
  return commands;
}

}  // namespace deme::cli
