#include "cli/commands/cluster_output.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands/job_output.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "cli/terminal/units.h"
#include "core/views/status_json.h"

namespace deme::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// A worker is pointed out if it has been busy this long, and got less than this share of a core.
constexpr double kTellingBusySeconds = 5;
constexpr double kShortOfCores = 0.75;

template <typename Item>
void PrintList(const std::vector<Item>& items, nlohmann::ordered_json (*to_json)(const Item&)) {
  auto list = nlohmann::ordered_json::array();
  for (const Item& item : items) list.push_back(to_json(item));
  PrintJson(list);
}

// Empty unless there is something to point out.
std::string RemarkOn(const v1::WorkerStatus& worker) {
  if (!worker.shut_out().empty()) return " is shut out: " + worker.shut_out();
  if (worker.departed() || worker.busy_seconds() < kTellingBusySeconds ||
      worker.cpu_seconds() >= kShortOfCores * worker.busy_seconds()) {
    return "";
  }
  return absl::StrCat("'s busy threads got ",
                      PercentText(worker.cpu_seconds(), worker.busy_seconds()),
                      " of a core each: its machine is short of cores, or its programs wait");
}

}  // namespace

void PrintJobs(const std::vector<v1::JobStatus>& jobs, bool json) {
  if (json) return PrintList(jobs, views::JobJson);
  Rows rows;
  std::vector<std::string> reasons;
  for (const v1::JobStatus& job : jobs) {
    rows.push_back({absl::StrCat(job.id()), job.name(), job.model(),
                    JobStateName(job.state()) + (job.suspect().empty() ? "" : " (suspect)"),
                    Fraction(job), DurationText(job.running_seconds()), TimeLeft(job),
                    TimeText(job.submitted_unix_seconds()), OwnerText(job),
                    absl::StrCat(job.priority()), DurationText(job.cpu_seconds())});
    if (HasEnded(job) || job.reason().empty()) continue;
    const char* state = job.state() == v1::JOB_STATE_PAUSED ? "paused " : "";
    reasons.push_back(absl::StrCat("job ", job.id(), ": ", state, job.reason()));
  }
  Print(TableText({"id", "name", "model", "state", "progress", "ran for", "left", "submitted",
                   "owner", "priority", "cpu"},
                  rows));
  for (const std::string& reason : reasons) Note(reason);
}

void PrintWorkers(const std::vector<v1::WorkerStatus>& workers, bool json) {
  if (json) return PrintList(workers, views::WorkerJson);
  if (workers.empty()) return Note("There are no workers. `deme worker` starts one.");
  std::vector<std::string> header = {"name", "threads", "simd",   "version",   "connected", "busy",
                                     "held", "done",    "failed", "busy time", "cpu time"};
  const bool has_departed = std::ranges::any_of(workers, &v1::WorkerStatus::departed);
  if (has_departed) header.emplace_back("departed");
  Rows rows;
  std::string remarks;
  for (const v1::WorkerStatus& worker : workers) {
    const std::string remark = RemarkOn(worker);
    if (!remark.empty()) remarks += Harmless(worker.name() + remark) + "\n";
    if (!worker.shut_out().empty()) continue;
    rows.push_back({worker.name(), absl::StrCat(worker.threads()), worker.instruction_set(),
                    worker.program_version(), DurationText(worker.connected_seconds()),
                    PercentText(worker.busy_seconds(), worker.thread_seconds()),
                    CountText(worker.tasks_held()), CountText(worker.tasks_done()),
                    CountText(worker.tasks_failed()), DurationText(worker.busy_seconds()),
                    DurationText(worker.cpu_seconds())});
    if (has_departed) {
      rows.back().push_back(worker.departed() ? TimeText(worker.seen_unix_seconds()) : "");
    }
  }
  Print(TableText(header, rows) + remarks);
}

void PrintEvents(const std::vector<v1::Event>& events, bool json) {
  if (json) return PrintList(events, views::EventJson);
  if (events.empty()) return Note("No event matches.");
  Rows rows;
  for (const v1::Event& event : events) {
    rows.push_back(
        {TimeText(event.unix_seconds(), /*with_seconds=*/true), event.kind(), event.text()});
  }
  Print(TableText({"time", "kind", "what"}, rows));
}

void PrintPeople(const std::vector<v1::Person>& people, bool json) {
  if (json) return PrintList(people, views::PersonJson);
  if (people.empty()) return Note("Nobody has personal credentials. `deme grant` makes them.");
  Rows rows;
  for (const v1::Person& person : people) {
    rows.push_back({person.name(), TimeText(person.granted_unix_seconds())});
  }
  Print(TableText({"name", "granted"}, rows));
}

}  // namespace deme::cli
