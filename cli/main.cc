#include <malloc.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <memory>

#include "absl/synchronization/mutex.h"
#include "cli/commands/commands.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "cli/parser.h"
#include "cli/terminal/logging.h"
#include "cli/terminal/output.h"
#include "core/base/version.h"

namespace deme::cli {
namespace {

std::vector<Command> Commands();

Command CompletionCommand() {
  auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print a script that completes deme's commands in a shell.",
          .examples = {"source <(deme completion bash)",
                       "deme completion fish > ~/.config/fish/completions/deme.fish"},
          .options = {{"SHELL", "", "One of bash, zsh and fish.", shell.get(), true}},
          .run = [shell]() -> absl::Status {
            DEME_ASSIGN_OR_RETURN(const std::string script, CompletionScript(*shell, Commands()));
            Print(script);
            return absl::OkStatus();
          }};
}

Command ManCommand() {
  return {.name = "man",
          .summary = "Print the manual page.",
          .examples = {"deme man | man -l -"},
          .run = [] {
            Print(ManPage(Commands()));
            return absl::OkStatus();
          }};
}

std::vector<CommandGroup> Groups() {
  std::vector<CommandGroup> groups = CommandsByJob();
  groups.push_back({"Set up a shell", {CompletionCommand(), ManCommand()}});
  return groups;
}

std::vector<Command> Commands() {
  std::vector<Command> commands;
  for (CommandGroup& group : Groups())
    std::ranges::move(group.commands, std::back_inserter(commands));
  return commands;
}

bool AsksForHelp(const std::string& argument) { return argument == "--help" || argument == "-h"; }

absl::Status Dispatch(std::vector<std::string> arguments) {
  const std::vector<Command> commands = Commands();
  if (arguments.empty()) {
    return absl::InvalidArgumentError("a command is missing\nSee `deme --help` for the list.");
  }
  if (arguments[0] == "--version") {
    Print("deme " + ProgramVersion());
    return absl::OkStatus();
  }
  if (arguments[0] == "help" || AsksForHelp(arguments[0])) {
    if (arguments.size() == 1) {
      Print(ProgramHelp(Groups()));
      return absl::OkStatus();
    }
    arguments = {arguments[1], "--help"};
  }

  const auto command = std::ranges::find(commands, arguments[0], &Command::name);
  if (command == commands.end()) {
    std::vector<std::string> names;
    for (const Command& known : commands) names.push_back(known.name);
    return absl::InvalidArgumentError(absl::StrCat("there is no command \"", arguments[0], "\"",
                                                   Suggestion(arguments[0], names),
                                                   "\nSee `deme --help` for the list."));
  }
  arguments.erase(arguments.begin());
  if (std::ranges::any_of(arguments, AsksForHelp)) {
    Print(CommandHelp(*command));
    return absl::OkStatus();
  }
  if (const absl::Status parsed = ParseArguments(*command, arguments); !parsed.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(parsed.message(), "\nSee `deme ", command->name, " --help`."));
  }
  return command->run();
}

int ExitStatus(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kOk:
      return 0;
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kOutOfRange:
      return 2;
    case absl::StatusCode::kUnavailable:
    case absl::StatusCode::kDeadlineExceeded:
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
      return 3;
    default:
      return 1;
  }
}

}  // namespace
}  // namespace deme::cli

int main(int argc, char** argv) {
  // A closed connection or a file size limit then gives an error, which can be handled.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // gRPC's own log repeats, in its own format, what we report anyway.
  setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);
  // Debian's Abseil would search for deadlocks at each of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
#ifdef __GLIBC__
  // A large population is freed and made again in each generation. Handing its pages back to the
  // system every time would cost a coordinator a fifth of its processor time.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif

  absl::Status status = deme::cli::ConfigureLogging("info", /*json=*/false);
  if (status.ok()) status = deme::cli::Dispatch({argv + 1, argv + argc});
  if (status.ok() && deme::cli::OutputWasLost()) {
    status = absl::DataLossError("could not write to standard output");
  }
  if (!status.ok()) deme::cli::ReportFailure(deme::MessageOf(status));
  return deme::cli::ExitStatus(status);
}
