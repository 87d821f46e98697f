// The commands that show what a coordinator has: status, jobs, workers and events.
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/str_join.h"
#include "cli/commands/cluster_options.h"
#include "cli/commands/cluster_output.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_output.h"
#include "cli/terminal/output.h"
#include "cli/terminal/units.h"
#include "core/views/status_json.h"

namespace deme::cli {
namespace {

struct QueryFlags {
  std::vector<int64_t> jobs;
  bool mine = false;
  std::vector<std::string> states;
  std::string name;
  std::string owner;
  bool all = false;
  std::string since;
  std::optional<int64_t> job;
  std::string worker;
  int64_t limit = 1000;
  bool json = false;
  ClientFlags client;
};

absl::Status ShowStatus(JobClient& client, const QueryFlags& flags) {
  JobReports reports(flags.jobs.size(), flags.json);
  return ForEachJob(flags.jobs, [&](int64_t id) -> absl::Status {
    DEME_ASSIGN_OR_RETURN(const v1::JobStatus job, client.Status(id, 0));
    reports.Add(views::JobJson(job), JobText(job));
    return absl::OkStatus();
  });
}

absl::Status ShowJobs(JobClient& client, const QueryFlags& flags) {
  const absl::StatusOr<std::vector<v1::JobState>> states =
      JobStatesNamed(absl::StrJoin(flags.states, ","));
  DEME_RETURN_IF_ERROR(WithContext(states.status(), "--state"));
  v1::ListRequest filter;
  filter.set_mine(flags.mine);
  filter.mutable_states()->Add(states->begin(), states->end());
  filter.set_name(flags.name);
  filter.set_owner(flags.owner);
  const bool is_filtered = filter.ByteSizeLong() > 0;
  filter.set_brief(!flags.json);
  DEME_ASSIGN_OR_RETURN(const v1::JobList list, client.Jobs(filter));
  if (list.jobs().empty() && !flags.json) {
    Note(is_filtered ? "No job matches." : "There are no jobs. `deme submit FILE` adds one.");
  } else {
    PrintJobs({list.jobs().begin(), list.jobs().end()}, flags.json);
  }
  return absl::OkStatus();
}

absl::Status ShowWorkers(JobClient& client, const QueryFlags& flags) {
  v1::ListRequest filter;
  filter.set_all(flags.all);
  DEME_ASSIGN_OR_RETURN(const v1::WorkerList list, client.Workers(filter));
  PrintWorkers({list.workers().begin(), list.workers().end()}, flags.json);
  return absl::OkStatus();
}

absl::Status ShowEvents(JobClient& client, const QueryFlags& flags) {
  v1::ListEventsRequest filter;
  if (!flags.since.empty()) {
    DEME_ASSIGN_OR_RETURN(const double since, ParseDuration(flags.since, "--since"));
    // To the coordinator, 0 is no bound.
    filter.set_since_seconds(std::max(since, 1e-9));
  }
  if (flags.job.value_or(1) < 1) return absl::InvalidArgumentError("--job must be at least 1");
  if (flags.limit < 1) return absl::InvalidArgumentError("--limit must be at least 1");
  filter.set_job(flags.job.value_or(0));
  filter.set_worker(flags.worker);
  filter.set_limit(flags.limit);
  DEME_ASSIGN_OR_RETURN(const v1::EventList list, client.Events(filter));
  PrintEvents({list.events().begin(), list.events().end()}, flags.json);
  if (list.more()) Note("There are earlier events. A larger --limit shows them.");
  return absl::OkStatus();
}

}  // namespace

Command StatusCommand() {
  auto flags = std::make_shared<QueryFlags>();
  return ClientCommand({.name = "status",
                        .summary = "Show a job's state, progress and workers.",
                        .examples = {"deme status 7", "deme status 7 --json | jq -r .state"},
                        .options = {JobsOption(&flags->jobs), JsonOption(&flags->json)}},
                       flags, ShowStatus);
}

Command JobsCommand() {
  auto flags = std::make_shared<QueryFlags>();
  return ClientCommand(
      {.name = "jobs",
       .summary = "List a coordinator's jobs.",
       .examples = {"deme jobs --mine --state running,queued", "deme jobs --json"},
       .options = {{"--mine", "", "Only your own.", &flags->mine},
                   {"--owner", "NAME", "Only this owner's.", &flags->owner},
                   {"--state", "STATE", "Only those in such a state as running or done.",
                    &flags->states},
                   {"--name", "TEXT", "Only those with this in their name, in any letter case.",
                    &flags->name},
                   JsonOption(&flags->json)}},
      flags, ShowJobs);
}

Command WorkersCommand() {
  auto flags = std::make_shared<QueryFlags>();
  return ClientCommand(
      {.name = "workers",
       .summary = "List a coordinator's workers, with all that they have done.",
       .examples = {"deme workers --all", "deme workers --json | jq 'map(.threads) | add'"},
       .options = {{"--all", "", "Those that have departed too.", &flags->all},
                   JsonOption(&flags->json)}},
      flags, ShowWorkers);
}

Command EventsCommand() {
  auto flags = std::make_shared<QueryFlags>();
  return ClientCommand(
      {.name = "events",
       .summary = "Show what has happened to jobs and workers.",
       .examples = {"deme events --since 12h", "deme events --job 7"},
       .options = {{"--since", "DURATION", "Only this far back.", &flags->since},
                   {"--job", "ID", "Only this job's.", &flags->job},
                   {"--worker", "NAME", "Only this worker's.", &flags->worker},
                   {"--limit", "N", "Only this many of the newest.", &flags->limit},
                   JsonOption(&flags->json)}},
      flags, ShowEvents);
}

}  // namespace deme::cli
