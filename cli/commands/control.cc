// The commands that take one action on a job (cancel, pause, resume and delete) or a worker.
#include <memory>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_output.h"
#include "cli/terminal/output.h"

namespace deme::cli {
namespace {

struct ControlFlags {
  int64_t job = 0;
  ClientFlags client;
};

absl::Status Control(const ControlFlags& flags, v1::JobAction action) {
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<JobClient> client, flags.client.Connect());
  DEME_ASSIGN_OR_RETURN(const v1::JobStatus job, client->Control(flags.job, action));
  Note(action == v1::JOB_ACTION_DELETE ? absl::StrCat("job ", flags.job, " is deleted")
                                       : JobSentence(job));
  return absl::OkStatus();
}

Command ControlCommand(const std::string& name, const std::string& summary, v1::JobAction action) {
  auto flags = std::make_shared<ControlFlags>();
  Command command = {.name = name,
                     .summary = summary,
                     .examples = {"deme " + name + " 7"},
                     .options = {JobOption(&flags->job)},
                     .run = [flags, action] { return Control(*flags, action); }};
  flags->client.AddTo(command);
  return command;
}

}  // namespace

Command CancelCommand() {
  return ControlCommand("cancel", "End a job. What it has finished can still be fetched.",
                        v1::JOB_ACTION_CANCEL);
}

Command PauseCommand() {
  return ControlCommand("pause", "Free a job's workers until it is resumed.", v1::JOB_ACTION_PAUSE);
}

Command ResumeCommand() {
  return ControlCommand("resume", "Carry on with a paused, cancelled, failed or timed-out job.",
                        v1::JOB_ACTION_RESUME);
}

Command DeleteCommand() {
  return ControlCommand("delete", "Remove a job and its results from the coordinator for good.",
                        v1::JOB_ACTION_DELETE);
}

Command ReadmitCommand() {
  struct Flags {
    std::string worker;
    ClientFlags client;
  };
  auto flags = std::make_shared<Flags>();
  Command command = {
      .name = "readmit",
      .summary = "Let a worker that was shut out join again.",
      .examples = {"deme readmit node17"},
      .options = {{"NAME", "", "The worker, as `deme workers` lists it.", &flags->worker, true}},
      .run = [flags]() -> absl::Status {
        DEME_ASSIGN_OR_RETURN(const std::unique_ptr<JobClient> client, flags->client.Connect());
        DEME_RETURN_IF_ERROR(client->Readmit(flags->worker));
        Note(absl::StrCat("worker ", Harmless(flags->worker), " may join again"));
        return absl::OkStatus();
      }};
  flags->client.AddTo(command);
  return command;
}

}  // namespace deme::cli
