#include "core/views/status_json.h"

#include <nlohmann/json.hpp>

#include "core/model/job_state.h"

namespace deme::views {

nlohmann::ordered_json TextOrNull(const std::string& text) {
  return text.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(text);
}

nlohmann::ordered_json JobJson(const v1::JobStatus& job) {
  return {
      {"id", job.id()},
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
      {"submitted", absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", SubmittedAt(job), absl::UTCTimeZone())},
      {"running_seconds", job.running_seconds()}};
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
          {"shut_out", TextOrNull(worker.shut_out())}};
}

}  // namespace deme::views
