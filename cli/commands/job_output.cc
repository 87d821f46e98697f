#include "cli/commands/job_output.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "cli/terminal/units.h"
#include "core/views/status_json.h"

namespace deme::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string SubmittedText(const v1::JobStatus& job) {
  return absl::FormatTime("%Y-%m-%d %H:%M", SubmittedAt(job), absl::LocalTimeZone());
}

std::string Fraction(const v1::JobStatus& job) {
  return absl::StrCat(CountText(job.done()), "/", CountText(job.total()));
}

std::string TimeLeft(const v1::JobStatus& job) {
  if (!IsActive(job.state()) || job.rate() <= 0) return "";
  return DurationText(static_cast<double>(job.total() - job.done()) / job.rate());
}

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

template <typename Item>
void PrintList(const std::vector<Item>& items, Json (*to_json)(const Item&)) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(to_json(item));
  PrintJson(list);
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
  return absl::StrCat("job ", job.id(), " is ", JobStateName(job.state()), " at ", Fraction(job),
                      " ", ProgressUnit(job));
}

void PrintJob(const v1::JobStatus& job, bool json) {
  if (json) return PrintJson(views::JobJson(job));
  Print(absl::StrCat(
      Field("job", absl::StrCat(job.id(), " (", Harmless(job.name()), ", ", job.model(), ")")),
      Field("state", StateText(job)), Field("reason", Harmless(job.reason())),
      Field("suspect", Harmless(job.suspect())),
      Field("progress", Fraction(job) + " " + ProgressUnit(job)),
      Field("failed", job.failed_runs() > 0 ? CountText(job.failed_runs()) + " run(s)" : ""),
      Field("ran for", DurationText(job.running_seconds())), Field("time left", TimeLeft(job)),
      Field("priority", absl::StrCat(job.priority())), Field("submitted", SubmittedText(job))));
}

void PrintJobs(const std::vector<v1::JobStatus>& jobs, bool json) {
  if (json) return PrintList(jobs, views::JobJson);
  if (jobs.empty()) return Note("There are no jobs. `deme submit FILE` adds one.");
  std::vector<std::vector<std::string>> rows;
  for (const v1::JobStatus& job : jobs) {
    rows.push_back({absl::StrCat(job.id()), job.name(), job.model(),
                    JobStateName(job.state()) + (job.suspect().empty() ? "" : " (suspect)"),
                    Fraction(job), DurationText(job.running_seconds()), TimeLeft(job),
                    SubmittedText(job)});
  }
  Print(TableText({"id", "name", "model", "state", "progress", "ran for", "left", "submitted"},
                  rows));
}

void PrintWorkers(const std::vector<v1::WorkerStatus>& workers, bool json) {
  if (json) return PrintList(workers, views::WorkerJson);
  if (workers.empty()) return Note("There are no workers. `deme worker` starts one.");
  std::vector<std::vector<std::string>> rows;
  std::string shut_out;
  for (const v1::WorkerStatus& worker : workers) {
    if (!worker.shut_out().empty()) {
      shut_out += Harmless(absl::StrCat(worker.name(), " is shut out: ", worker.shut_out())) + "\n";
      continue;
    }
    const double capacity = worker.connected_seconds() * worker.threads();
    rows.push_back(
        {worker.name(), absl::StrCat(worker.threads()), worker.instruction_set(),
         worker.program_version(), DurationText(worker.connected_seconds()),
         absl::StrFormat("%.0f%%", capacity > 0 ? 100 * worker.busy_seconds() / capacity : 0),
         CountText(worker.tasks_held()), CountText(worker.tasks_done()),
         CountText(worker.tasks_failed())});
  }
  Print(TableText(
            {"name", "threads", "simd", "version", "connected", "busy", "held", "done", "failed"},
            rows) +
        shut_out);
}

void PrintOutcome(const v1::JobStatus& job, const results::Overview& overview,
                  const std::string& folder, bool json) {
  if (json) {
    Json outcome = views::JobJson(job);
    outcome["digest"] = views::TextOrNull(overview.digest);
    if (!folder.empty()) outcome["folder"] = folder;
    outcome["notes"] = overview.notes;
    return PrintJson(outcome);
  }
  std::string text = overview.rows.empty() ? "" : TableText(overview.columns, overview.rows);
  for (const std::string& note : overview.notes) text += Harmless(note) + "\n";
  if (!text.empty()) text += "\n";
  const bool partial = job.state() != v1::JOB_STATE_DONE;
  const std::string time =
      job.running_seconds() > 0 ? " in " + DurationText(job.running_seconds()) : "";
  Print(absl::StrCat(
      text,
      Field("state",
            absl::StrCat(StateText(job), ", ", Fraction(job), " ", ProgressUnit(job), time)),
      Field("suspect", Harmless(job.suspect())), Field("digest", overview.digest),
      Field("results", folder.empty() ? "" : Harmless(folder) + (partial ? " (partial)" : ""))));
}

}  // namespace deme::cli
