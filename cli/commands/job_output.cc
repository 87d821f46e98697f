#include "cli/commands/job_output.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "absl/strings/str_format.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "cli/terminal/units.h"
#include "core/views/status_json.h"

namespace deme::cli {
namespace {

using Json = nlohmann::ordered_json;

// Of a job's workers.
constexpr size_t kSharesShown = 10;

std::string StateText(const v1::JobStatus& job) {
  const Style style = job.state() == v1::JOB_STATE_DONE ? Style::kGreen
                      : HasEnded(job)                   ? Style::kRed
                                                        : Style::kYellow;
  return Styled(JobStateName(job.state()), style);
}

// Empty if `value` is.
std::string Field(const std::string& label, const std::string& value) {
  return value.empty() ? "" : absl::StrFormat("%-10s %s\n", label, value);
}

std::string SharesText(const v1::JobStatus& job) {
  const std::vector<v1::WorkerShare> shares = SharesByCpu(job);
  if (shares.empty()) return "";
  std::vector<std::vector<std::string>> rows;
  for (const v1::WorkerShare& worker : shares | std::views::take(kSharesShown)) {
    rows.push_back({worker.name().empty() ? "(others)" : worker.name(),
                    PercentText(worker.cpu_seconds(), job.cpu_seconds()),
                    DurationText(worker.cpu_seconds()), DurationText(worker.busy_seconds()),
                    CountText(worker.tasks_done())});
  }
  std::string text = "\n" + TableText({"worker", "share", "cpu time", "busy time", "tasks"}, rows);
  if (shares.size() > rows.size()) {
    absl::StrAppend(&text, "and ", shares.size() - rows.size(), " more, which --json lists\n");
  }
  return text;
}

// "10/20 runs".
std::string HowFar(const v1::JobStatus& job) {
  const std::string unit = ProgressUnit(job);
  return IsCountable(unit) ? Fraction(job) + " " + unit : Fraction(job);
}

}  // namespace

void ShowProgress(const v1::JobStatus& job, ProgressBar& bar) {
  bar.Update(job.done(), job.total(), job.rate(),
             job.state() == v1::JOB_STATE_PAUSED ? "paused" : job.reason());
}

absl::Status ErrorUnlessDone(const v1::JobStatus& job) {
  if (job.state() == v1::JOB_STATE_DONE) return absl::OkStatus();
  const char* ending = job.state() == v1::JOB_STATE_CANCELLED   ? "was cancelled"
                       : job.state() == v1::JOB_STATE_TIMED_OUT ? "timed out"
                                                                : "failed";
  return absl::AbortedError(
      absl::StrCat("the job ", ending, job.reason().empty() ? "" : ": ", job.reason()));
}

std::string JobSentence(const v1::JobStatus& job) {
  return absl::StrCat("job ", job.id(), " is ", JobStateName(job.state()), " at ", HowFar(job));
}

std::string Fraction(const v1::JobStatus& job) {
  if (!IsCountable(ProgressUnit(job))) {
    // Rounded down, so that only a job that is done has 100%.
    return absl::StrCat(
        static_cast<int>(__int128_t{100} * job.done() / std::max<int64_t>(job.total(), 1)), "%");
  }
  return absl::StrCat(CountText(job.done()), "/", CountText(job.total()));
}

std::string TimeLeft(const v1::JobStatus& job) {
  if (!IsActive(job.state()) || job.rate() <= 0) return "";
  return DurationText(static_cast<double>(job.total() - job.done()) / job.rate());
}

std::string OwnerText(const v1::JobStatus& job) {
  const v1::User& owner = job.owner();
  return owner.personal() || owner.name().empty() ? owner.name() : "(" + owner.name() + ")";
}

std::string JobText(const v1::JobStatus& job) {
  const auto count = [](int64_t number) { return number > 0 ? CountText(number) : ""; };
  return absl::StrCat(
      Field("job", absl::StrCat(job.id(), " (", Harmless(job.name()), ", ", job.model(), ")")),
      Field("owner", Harmless(OwnerText(job))), Field("state", StateText(job)),
      Field("reason", Harmless(job.reason())), Field("suspect", Harmless(job.suspect())),
      Field("progress", HowFar(job)),
      Field("failed", job.failed_runs() > 0 ? CountText(job.failed_runs()) + " run(s)" : ""),
      Field("retries", count(job.retries())), Field("ran for", DurationText(job.running_seconds())),
      Field("cpu time", DurationText(job.cpu_seconds())), Field("time left", TimeLeft(job)),
      Field("priority", absl::StrCat(job.priority())),
      Field("threads", job.max_threads() > 0 ? "at most " + count(job.max_threads()) : ""),
      Field("submitted", TimeText(job.submitted_unix_seconds())),
      Field("finished", TimeText(job.finished_unix_seconds())), SharesText(job));
}

Json OutcomeJson(const v1::JobStatus& job, const results::Overview& overview,
                 const std::string& folder) {
  Json outcome = views::JobJson(job);
  outcome["digest"] = views::TextOrNull(overview.digest);
  if (!folder.empty()) outcome["folder"] = folder;
  outcome["notes"] = overview.notes;
  return outcome;
}

std::string OutcomeText(const v1::JobStatus& job, const results::Overview& overview,
                        const std::string& folder) {
  std::string text = overview.rows.empty() ? "" : TableText(overview.columns, overview.rows);
  for (const std::string& note : overview.notes) text += Harmless(note) + "\n";
  if (!text.empty()) text += "\n";
  const bool partial = job.state() != v1::JOB_STATE_DONE;
  const std::string time =
      job.running_seconds() > 0 ? " in " + DurationText(job.running_seconds()) : "";
  return absl::StrCat(
      text, Field("state", absl::StrCat(StateText(job), ", ", HowFar(job), time)),
      Field("suspect", Harmless(job.suspect())), Field("digest", overview.digest),
      Field("results", folder.empty() ? "" : Harmless(folder) + (partial ? " (partial)" : "")));
}

void PrintOutcome(const v1::JobStatus& job, const results::Overview& overview,
                  const std::string& folder, bool json) {
  json ? PrintJson(OutcomeJson(job, overview, folder)) : Print(OutcomeText(job, overview, folder));
}

JobReports::~JobReports() {
  if (is_list_) PrintJson(list_);
}

void JobReports::Add(const Json& json, const std::string& text) {
  if (!json_) Print((list_.empty() ? "" : "\n") + text);
  if (json_ && !is_list_) PrintJson(json);
  list_.push_back(json);
}

}  // namespace deme::cli
