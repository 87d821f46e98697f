// The commands that take one action on jobs (cancel, pause, resume, delete and priority) or on a
// worker.
#include <memory>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_output.h"
#include "cli/terminal/output.h"

namespace deme::cli {
namespace {

struct ControlFlags {
  std::vector<int64_t> jobs;
  int64_t priority = 0;
  std::string worker;
  ClientFlags client;
};

absl::Status Control(v1::JobAction action, JobClient& client, const ControlFlags& flags) {
  return ForEachJob(flags.jobs, [&](int64_t id) -> absl::Status {
    DEME_ASSIGN_OR_RETURN(const v1::JobStatus job, client.Control(id, action));
    Note(action == v1::JOB_ACTION_DELETE ? absl::StrCat("job ", id, " is deleted")
                                         : JobSentence(job));
    return absl::OkStatus();
  });
}

absl::Status SetPriority(JobClient& client, const ControlFlags& flags) {
  return ForEachJob(flags.jobs, [&](int64_t id) -> absl::Status {
    DEME_ASSIGN_OR_RETURN(const v1::JobStatus job, client.SetPriority(id, flags.priority));
    Note(absl::StrCat("job ", id, " has priority ", job.priority()));
    return absl::OkStatus();
  });
}

absl::Status Readmit(JobClient& client, const ControlFlags& flags) {
  DEME_RETURN_IF_ERROR(client.Readmit(flags.worker));
  Note(absl::StrCat("worker ", Harmless(flags.worker), " may join again"));
  return absl::OkStatus();
}

Command ControlCommand(const std::string& name, const std::string& summary, v1::JobAction action) {
  auto flags = std::make_shared<ControlFlags>();
  return ClientCommand({.name = name,
                        .summary = summary,
                        .examples = {"deme " + name + " 7", "deme " + name + " 7 8 9"},
                        .options = {JobsOption(&flags->jobs)}},
                       flags, std::bind_front(Control, action));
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

Command PriorityCommand() {
  auto flags = std::make_shared<ControlFlags>();
  return ClientCommand(
      {.name = "priority",
       .summary = "Change a job's part of its owner's threads.",
       .examples = {"deme priority 7 10"},
       .options = {JobsOption(&flags->jobs),
                   {"N", "", "The new priority, from 1 to 1000.", &flags->priority, true}}},
      flags, SetPriority);
}

Command ReadmitCommand() {
  auto flags = std::make_shared<ControlFlags>();
  return ClientCommand(
      {.name = "readmit",
       .summary = "Let a worker that was shut out join again.",
       .examples = {"deme readmit node17"},
       .options = {{"NAME", "", "The worker, as `deme workers` lists it.", &flags->worker, true}}},
      flags, Readmit);
}

}  // namespace deme::cli
