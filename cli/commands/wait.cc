#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>
#include <utility>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_output.h"
#include "cli/terminal/output.h"

namespace deme::cli {
namespace {

// Time for a coordinator's machine to reboot, or its pod to be placed again.
constexpr double kRebootSeconds = 600;
constexpr double kRefreshSeconds = 0.2;
// Without a bar to draw. The answer comes at once when the job ends.
constexpr double kQuietRefreshSeconds = 1;

struct WaitFlags {
  std::vector<int64_t> jobs;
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

  JobReports reports(flags.jobs.size(), flags.json);
  return ForEachJob(flags.jobs, [&](int64_t id) -> absl::Status {
    bar.reset();
    DEME_ASSIGN_OR_RETURN(job, client->Status(id, 0));
    bar.emplace(ProgressUnit(job));
    while (!HasEnded(job)) {
      ShowProgress(job, *bar);
      if (job.state() == v1::JOB_STATE_PAUSED) {
        std::this_thread::sleep_for(std::chrono::duration<double>(kRefreshSeconds));
      }
      const double seconds = IsTerminal(Stream::kError) ? kRefreshSeconds : kQuietRefreshSeconds;
      DEME_ASSIGN_OR_RETURN(job, client->Status(id, seconds));
    }
    DEME_ASSIGN_OR_RETURN(const v1::JobOverview message, client->Overview(id));
    bar.reset();
    const results::Overview overview = OverviewOf(message);
    const bool is_alone = flags.jobs.size() == 1;
    const std::string name = absl::StrCat("job ", id);
    reports.Add(OutcomeJson(job, overview, /*folder=*/""),
                (is_alone ? "" : name + "\n") + OutcomeText(job, overview, /*folder=*/""));
    return is_alone ? ErrorUnlessDone(job) : WithContext(ErrorUnlessDone(job), name);
  });
}

}  // namespace

Command WaitCommand() {
  auto flags = std::make_shared<WaitFlags>();
  Command command = {.name = "wait",
                     .summary = "Show a job's progress until it ends, and then its outcome.",
                     .examples = {"deme wait 7 && deme fetch 7 --out results"},
                     .options = {JobsOption(&flags->jobs), JsonOption(&flags->json)},
                     .run = [flags] { return Wait(*flags); }};
  flags->client.AddTo(command);
  return command;
}

}  // namespace deme::cli
