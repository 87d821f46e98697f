#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>
#include <utility>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_output.h"

namespace deme::cli {
namespace {

// Time for a coordinator's machine to reboot, or its pod to be placed again.
constexpr double kRebootSeconds = 600;
constexpr double kRefreshSeconds = 0.2;

struct WaitFlags {
  int64_t job = 0;
  bool json = false;
  ClientFlags client;
};

results::Overview OverviewOf(const v1::JobOverview& message) {
  results::Overview overview = {.columns = {message.columns().begin(), message.columns().end()},
                                .notes = {message.notes().begin(), message.notes().end()},
                                .digest = message.digest()};
  for (const v1::JobOverview::Row& row : message.rows()) {
    overview.rows.emplace_back(row.cells().begin(), row.cells().end());
  }
  return overview;
}

absl::Status Wait(const WaitFlags& flags) {
  v1::JobStatus job;
  std::optional<ProgressBar> bar;
  DEME_ASSIGN_OR_RETURN(ClientOptions options, flags.client.Read());
  options.outage_seconds = std::max(options.outage_seconds, kRebootSeconds);
  options.on_retry = [&](const absl::Status&) {
    if (bar) bar->Update(job.done(), job.total(), 0, "waiting for the coordinator to come back");
    return true;
  };
  const std::unique_ptr<JobClient> client = JobClient::Create(std::move(options));

  DEME_ASSIGN_OR_RETURN(job, client->Status(flags.job, 0));
  bar.emplace(ProgressUnit(job));
  while (!HasEnded(job)) {
    ShowProgress(job, *bar);
    if (job.state() == v1::JOB_STATE_PAUSED) {
      std::this_thread::sleep_for(std::chrono::duration<double>(kRefreshSeconds));
    }
    DEME_ASSIGN_OR_RETURN(job, client->Status(flags.job, kRefreshSeconds));
  }
  DEME_ASSIGN_OR_RETURN(const v1::JobOverview overview, client->Overview(flags.job));
  bar.reset();
  PrintOutcome(job, OverviewOf(overview), /*folder=*/"", flags.json);
  return ErrorUnlessDone(job);
}

}  // namespace

Command WaitCommand() {
  auto flags = std::make_shared<WaitFlags>();
  Command command = {.name = "wait",
                     .summary = "Show a job's progress until it ends, and then its outcome.",
                     .examples = {"deme wait 7 && deme fetch 7 --out results"},
                     .options = {JobOption(&flags->job), JsonOption(&flags->json)},
                     .run = [flags] { return Wait(*flags); }};
  flags->client.AddTo(command);
  return command;
}

}  // namespace deme::cli
