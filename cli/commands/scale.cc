#include <filesystem>
#include <memory>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_output.h"
#include "cli/terminal/logging.h"
#include "cli/terminal/output.h"
#include "cli/terminal/stop_signal.h"
#include "cli/terminal/units.h"
#include "coordinator/local/run_experiment.h"
#include "core/base/refusal.h"
#include "core/folder/draft_folder.h"
#include "core/folder/staging.h"
#include "core/model/permission.h"
#include "core/results/csv.h"
#include "core/views/scaling.h"
#include "worker/default_threads.h"

namespace deme::cli {
namespace {

using views::ScalingPoint;

constexpr char kScalingTable[] = "scaling.csv";
constexpr char kScalingChart[] = "scaling.svg";
constexpr int64_t kMostScaledThreads = 1'000'000;
constexpr int64_t kMostRepeats = 100;
constexpr double kScalePollSeconds = 0.2;
// In a shorter run, starting and sizing the first tasks weigh too much.
constexpr double kTellingSeconds = 2;

struct ScaleFlags {
  std::string file;
  std::string threads;
  std::string out;
  int64_t repeats = 1;
  std::vector<std::string> assignments;
  bool allow_programs = false;
  bool local = false;
  ClientFlags client = {.dial = {.coordinator = ""}};

  // Empty for this machine.
  std::string cluster() const { return local ? "" : client.dial.coordinator; }
};

// Runs the experiment to its end on this many threads, with a progress bar.
using Timer = std::function<absl::StatusOr<RunOutcome>(int64_t threads, ProgressBar& bar)>;

absl::StatusOr<std::set<int64_t>> ThreadCounts(const std::string& text) {
  std::set<int64_t> counts;
  for (const absl::string_view item :
       absl::StrSplit(text, absl::ByAnyChar(", "), absl::SkipEmpty())) {
    int64_t count = 0;
    if (!absl::SimpleAtoi(item, &count) || count < 1 || count > kMostScaledThreads) {
      return Refusal("--threads: \"", item,
                     "\" is not a number of threads; give a list such as 1,2,4,8");
    }
    counts.insert(count);
  }
  if (counts.size() < 2) return Refusal("--threads needs two counts or more, such as 1,2,4,8");
  return counts;
}

absl::StatusOr<Timer> LocalTimer(const ScaleFlags& flags, const Design& design, int64_t most,
                                 const std::filesystem::path& folder) {
  DEME_RETURN_IF_ERROR(ChosenThreads(most).status());
  if (design.runs_programs() && !flags.allow_programs) {
    return Refusal("the experiment has a program of its own, which needs --allow-programs");
  }
  if (flags.allow_programs) AllowPrograms();
  if (most > DefaultThreads()) {
    Note(absl::StrCat("warning: this machine allows ", DefaultThreads(),
                      " threads, so more of them share its cores"));
  }
  v1::Experiment experiment = design.experiment();
  experiment.clear_max_threads();
  return [experiment, folder](int64_t threads, ProgressBar& bar) {
    absl::StatusOr<RunOutcome> outcome = RunExperiment(
        experiment, {.folder = folder,
                     .threads = static_cast<int>(threads),
                     .on_progress = [&](const v1::JobStatus& job) { ShowProgress(job, bar); },
                     .should_stop = [] { return AwaitStopSignal(0); }});
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    return outcome;
  };
}

absl::StatusOr<RunOutcome> RunAsJob(JobClient& client, v1::Experiment experiment, int64_t threads,
                                    ProgressBar& bar) {
  v1::SubmitJobRequest request;
  experiment.set_max_threads(threads);
  *request.mutable_experiment() = std::move(experiment);
  request.set_request_id(RandomToken(16));
  RunOutcome outcome;
  DEME_ASSIGN_OR_RETURN(outcome.job, client.Submit(request));
  const int64_t id = outcome.job.id();
  while (IsActive(outcome.job.state()) && !AwaitStopSignal(0)) {
    ShowProgress(outcome.job, bar);
    DEME_ASSIGN_OR_RETURN(outcome.job, client.Status(id, kScalePollSeconds));
  }
  if (outcome.job.state() == v1::JOB_STATE_DONE) {
    DEME_ASSIGN_OR_RETURN(const v1::JobOverview overview, client.Overview(id));
    outcome.overview.digest = overview.digest();
  } else if (!HasEnded(outcome.job)) {
    outcome.job.set_state(v1::JOB_STATE_CANCELLED);
    outcome.job.clear_reason();
  }
  DEME_RETURN_IF_ERROR(client.Control(id, v1::JOB_ACTION_DELETE).status());
  return outcome;
}

absl::StatusOr<Timer> ClusterTimer(const ScaleFlags& flags, const Design& design, int64_t most) {
  DEME_ASSIGN_OR_RETURN(const std::shared_ptr<JobClient> client, flags.client.Connect());
  DEME_ASSIGN_OR_RETURN(const v1::WorkerList workers, client->Workers({}));
  int64_t connected = 0;
  for (const v1::WorkerStatus& worker : workers.workers()) connected += worker.threads();
  if (connected < most) {
    return Refusal("--threads: the cluster's workers have ", connected, " threads, fewer than ",
                   most);
  }
  v1::ListRequest active;
  active.add_states(v1::JOB_STATE_RUNNING);
  active.set_brief(true);
  DEME_ASSIGN_OR_RETURN(const v1::JobList others, client->Jobs(active));
  if (!others.jobs().empty()) Note("warning: other jobs are running, and will slow these down");
  return [client, &design](int64_t threads, ProgressBar& bar) {
    return RunAsJob(*client, design.experiment(), threads, bar);
  };
}

// The repeat with the median time.
absl::StatusOr<ScalingPoint> MeasurePoint(const Timer& timer, const Design& design, int64_t threads,
                                          int64_t repeats, std::set<std::string>& digests) {
  std::vector<ScalingPoint> tries;
  while (std::ssize(tries) < repeats) {
    ProgressBar bar(design.progress_unit(),
                    absl::StrCat(" on ", threads, threads == 1 ? " thread" : " threads"));
    DEME_ASSIGN_OR_RETURN(const RunOutcome outcome, timer(threads, bar));
    DEME_RETURN_IF_ERROR(ErrorUnlessDone(outcome.job));
    digests.insert(outcome.overview.digest);
    tries.push_back({threads, std::max(outcome.job.running_seconds(), 1e-6),
                     outcome.job.cpu_seconds(), outcome.overview.digest});
  }
  std::ranges::sort(tries, {}, &ScalingPoint::seconds);
  return tries[(tries.size() - 1) / 2];
}

absl::Status PublishScaling(const std::vector<ScalingPoint>& points, DraftFolder& draft) {
  {
    Staging staging(draft.path());
    results::CsvSink sink(
        [&](std::string_view text) { return staging.Append(kScalingTable, text); });
    DEME_RETURN_IF_ERROR(views::WriteScalingTable(points, sink));
    DEME_RETURN_IF_ERROR(sink.Flush());
    DEME_RETURN_IF_ERROR(staging.Append(kScalingChart, views::ScalingSvg(points)));
    DEME_RETURN_IF_ERROR(staging.Publish(kScalingTable));
  }
  return draft.Publish(kScalingTable);
}

void PrintScaling(const std::vector<ScalingPoint>& points) {
  std::vector<std::vector<std::string>> rows;
  for (const ScalingPoint& point : points) {
    rows.push_back({absl::StrCat(point.threads), absl::StrFormat("%.2f", point.seconds),
                    absl::StrFormat("%.2f", point.speedup), PercentText(point.efficiency, 1),
                    absl::StrFormat("%.2f", point.cpu_seconds)});
  }
  Print(TableText({"threads", "seconds", "speedup", "efficiency", "cpu seconds"}, rows));
  if (points.back().seconds < kTellingSeconds) {
    Note("warning: runs this short show mostly the cost of starting; make the experiment larger");
  }
}

absl::Status Scale(const ScaleFlags& flags) {
  DEME_RETURN_IF_ERROR(ConfigureLogging("warning", /*json=*/false));
  DEME_ASSIGN_OR_RETURN(const std::set<int64_t> counts, ThreadCounts(flags.threads));
  if (flags.repeats < 1 || flags.repeats > kMostRepeats) {
    return Refusal("--repeats must be from 1 to ", kMostRepeats);
  }
  DEME_ASSIGN_OR_RETURN(const Design design, ReadAndWarn(flags.file, flags.assignments));
  CatchStopSignals();
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<DraftFolder> draft, DraftFolder::Create(flags.out));
  const std::string cluster = flags.cluster();
  const int64_t most = *counts.rbegin();
  DEME_ASSIGN_OR_RETURN(const Timer timer,
                        cluster.empty() ? LocalTimer(flags, design, most, draft->path() / "run")
                                        : ClusterTimer(flags, design, most));
  Note(cluster.empty() ? "Timing on this machine." : "Timing on the cluster at " + cluster + ".");

  std::vector<ScalingPoint> points;
  std::set<std::string> digests;
  absl::Status ending;
  for (auto threads = counts.begin(); threads != counts.end() && ending.ok(); ++threads) {
    const absl::StatusOr<ScalingPoint> point =
        MeasurePoint(timer, design, *threads, flags.repeats, digests);
    ending = WithContext(point.status(), absl::StrCat("at a thread count of ", *threads));
    if (point.ok()) points.push_back(*point);
  }
  if (points.empty()) return ending;
  // What was measured before a failure or a stop is kept.
  views::AddSpeedups(points);
  DEME_RETURN_IF_ERROR(PublishScaling(points, *draft));
  PrintScaling(points);
  Note(absl::StrCat("Wrote ", kScalingTable, " and ", kScalingChart, " in ", flags.out));
  if (digests.size() > 1) {
    return absl::AbortedError(
        absl::StrCat("the runs gave ", digests.size(), " different digests",
                     design.runs_programs() ? ": the program does not repeat" : ""));
  }
  Print("All runs gave the digest " + *digests.begin());
  return ending;
}

}  // namespace

Command ScaleCommand() {
  auto flags = std::make_shared<ScaleFlags>();
  Command command = {
      .name = "scale",
      .summary = "Time an experiment at several thread counts, here or on a cluster.",
      .examples =
          {"deme scale study.yaml --threads 1,2,4,8 --out scaling",
           "deme scale study.yaml --threads 16,64,256 --out scaling --coordinator lab:7420"},
      .options = {ExperimentOption(&flags->file),
                  {"--threads", "N,N", "The thread counts.", &flags->threads, true},
                  {"--out", "DIR", "A new folder for the table and the chart.", &flags->out, true},
                  {"--repeats", "N", "Runs at each count, of which the median counts.",
                   &flags->repeats},
                  SetOption(&flags->assignments),
                  {"--allow-programs", "", "Run the experiment's own program on this machine.",
                   &flags->allow_programs},
                  {"--local", "", "Use this machine, even if DEME_COORDINATOR names a cluster.",
                   &flags->local}},
      .provisos = {{{"--coordinator", "--credentials", "--insecure", "--patience"},
                    [flags] { return !flags->cluster().empty(); },
                    "unless a cluster is timed, which takes --coordinator and no --local"},
                   {{"--allow-programs"},
                    [flags] { return flags->cluster().empty(); },
                    "on a cluster, whose workers give their own consent"}},
      .run = [flags] { return Scale(*flags); }};
  flags->client.AddTo(command);
  return command;
}

}  // namespace deme::cli
