#include "core/views/status_json.h"

#include <nlohmann/json.hpp>

#include "absl/time/time.h"
#include "core/model/job_state.h"

namespace deme::views {
namespace {

std::string UtcText(double unix_seconds) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::UnixEpoch() + absl::Seconds(unix_seconds),
                          absl::UTCTimeZone());
}

nlohmann::ordered_json TimeOrNull(double unix_seconds) {
  return TextOrNull(unix_seconds > 0 ? UtcText(unix_seconds) : "");
}

nlohmann::ordered_json NumberOrNull(int64_t number) {
  return number == 0 ? nlohmann::ordered_json() : nlohmann::ordered_json(number);
}

nlohmann::ordered_json SharesJson(const v1::JobStatus& job) {
  auto shares = nlohmann::ordered_json::array();
  for (const v1::WorkerShare& worker : SharesByCpu(job)) {
    shares.push_back(
        {{"name", TextOrNull(worker.name())},
         {"cpu_seconds", worker.cpu_seconds()},
         {"share", job.cpu_seconds() > 0 ? worker.cpu_seconds() / job.cpu_seconds() : 0},
         {"busy_seconds", worker.busy_seconds()},
         {"tasks_done", worker.tasks_done()}});
  }
  return shares;
}

}  // namespace

nlohmann::ordered_json TextOrNull(const std::string& text) {
  return text.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(text);
}

nlohmann::ordered_json JobJson(const v1::JobStatus& job) {
  return {{"id", job.id()},
          {"name", job.name()},
          {"model", job.model()},
          {"state", JobStateName(job.state())},
          {"done", job.done()},
          {"total", job.total()},
          {"unit", ProgressUnit(job)},
          {"rate", job.rate()},
          {"failed_runs", job.failed_runs()},
          {"reason", TextOrNull(job.reason())},
          {"suspect", TextOrNull(job.suspect())},
          {"priority", job.priority()},
          {"submitted", UtcText(job.submitted_unix_seconds())},
          {"running_seconds", job.running_seconds()},
          {"owner", TextOrNull(job.owner().name())},
          {"personal", job.owner().personal()},
          {"max_threads", NumberOrNull(job.max_threads())},
          {"finished", TimeOrNull(job.finished_unix_seconds())},
          {"cpu_seconds", job.cpu_seconds()},
          {"retries", job.retries()},
          {"audits", job.audits()},
          {"workers", SharesJson(job)}};
}

nlohmann::ordered_json WorkerJson(const v1::WorkerStatus& worker) {
  return {{"name", worker.name()},
          {"threads", worker.threads()},
          {"instruction_set", worker.instruction_set()},
          {"program_version", worker.program_version()},
          {"connected_seconds", worker.connected_seconds()},
          {"busy_seconds", worker.busy_seconds()},
          {"tasks_held", worker.tasks_held()},
          {"tasks_done", worker.tasks_done()},
          {"tasks_failed", worker.tasks_failed()},
          {"engines",
           nlohmann::ordered_json::array_t(worker.engines().begin(), worker.engines().end())},
          {"shut_out", TextOrNull(worker.shut_out())},
          {"cpu_seconds", worker.cpu_seconds()},
          {"thread_seconds", worker.thread_seconds()},
          {"departed", worker.departed()},
          {"last_seen", TimeOrNull(worker.seen_unix_seconds())}};
}

nlohmann::ordered_json EventJson(const v1::Event& event) {
  return {{"id", event.id()},
          {"time", UtcText(event.unix_seconds())},
          {"kind", event.kind()},
          {"job", NumberOrNull(event.job())},
          {"worker", TextOrNull(event.worker())},
          {"user", TextOrNull(event.user().name())},
          {"personal", event.user().personal()},
          {"text", event.text()}};
}

nlohmann::ordered_json PersonJson(const v1::Person& person) {
  return {{"name", person.name()}, {"granted", UtcText(person.granted_unix_seconds())}};
}

}  // namespace deme::views
