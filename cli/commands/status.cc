// The commands that show what a coordinator has: status, jobs and workers.
#include <memory>
#include <utility>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_output.h"

namespace deme::cli {
namespace {

struct QueryFlags {
  int64_t job = 0;
  bool json = false;
  ClientFlags client;
};

Command Query(Command command, const std::shared_ptr<QueryFlags>& flags,
              absl::Status (*ask)(JobClient&, const QueryFlags&)) {
  command.options.push_back(JsonOption(&flags->json));
  flags->client.AddTo(command);
  command.run = [flags, ask]() -> absl::Status {
    DEME_ASSIGN_OR_RETURN(const std::unique_ptr<JobClient> client, flags->client.Connect());
    return ask(*client, *flags);
  };
  return command;
}

absl::Status ShowStatus(JobClient& client, const QueryFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const v1::JobStatus job, client.Status(flags.job, 0));
  PrintJob(job, flags.json);
  return absl::OkStatus();
}

absl::Status ShowJobs(JobClient& client, const QueryFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const v1::JobList list, client.Jobs());
  PrintJobs({list.jobs().begin(), list.jobs().end()}, flags.json);
  return absl::OkStatus();
}

absl::Status ShowWorkers(JobClient& client, const QueryFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const v1::WorkerList list, client.Workers());
  PrintWorkers({list.workers().begin(), list.workers().end()}, flags.json);
  return absl::OkStatus();
}

}  // namespace

Command StatusCommand() {
  auto flags = std::make_shared<QueryFlags>();
  return Query({.name = "status",
                .summary = "Show a job's state and progress.",
                .examples = {"deme status 7", "deme status 7 --json | jq -r .state"},
                .options = {JobOption(&flags->job)}},
               flags, ShowStatus);
}

Command JobsCommand() {
  return Query({.name = "jobs",
                .summary = "List a coordinator's jobs.",
                .examples = {"deme jobs", "deme jobs --json"}},
               std::make_shared<QueryFlags>(), ShowJobs);
}

Command WorkersCommand() {
  return Query({.name = "workers",
                .summary = "List a coordinator's workers.",
                .examples = {"deme workers", "deme workers --json | jq 'map(.threads) | add'"}},
               std::make_shared<QueryFlags>(), ShowWorkers);
}

}  // namespace deme::cli
