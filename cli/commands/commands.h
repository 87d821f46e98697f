#pragma once

#include <vector>

#include "cli/command.h"

namespace deme::cli {

// In the order that help shows them.
std::vector<CommandGroup> CommandsByJob();

Command RunCommand();
Command CheckCommand();
Command ScaleCommand();
Command EvaluateCommand();
Command VerifyCommand();
Command CompareCommand();
Command TraceCommand();
Command ViewCommand();
Command RenderCommand();
Command ExportCommand();
Command TasksCommand();

Command CoordinatorCommand();
Command WorkerCommand();
Command CredentialsCommand();

Command SubmitCommand();
Command WaitCommand();
Command StatusCommand();
Command FetchCommand();
Command CancelCommand();
Command PauseCommand();
Command ResumeCommand();
Command ExtendCommand();
Command PriorityCommand();
Command DeleteCommand();
Command BackupCommand();
Command JobsCommand();
Command WorkersCommand();
Command EventsCommand();
Command ReadmitCommand();
Command GrantCommand();
Command RevokeCommand();
Command PeopleCommand();

}  // namespace deme::cli
