#include "coordinator/service/operator_routes.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/version.h"
#include "core/model/job_state.h"

namespace deme {
namespace {

using Labels = std::vector<prometheus::ClientMetric::Label>;

class Metrics {
 public:
  // Starts a family. By Prometheus' convention, a name that ends in _total is a counter's.
  Metrics& Family(const std::string& name, const std::string& help) {
    families_.push_back({"deme_" + name, help,
                         name.ends_with("_total") ? prometheus::MetricType::Counter
                                                  : prometheus::MetricType::Gauge});
    return *this;
  }

  template <typename Number>
  void Add(Number value, const Labels& labels = {}) {
    prometheus::ClientMetric& metric = families_.back().metric.emplace_back();
    metric.label = labels;
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
  }

  std::string Text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

void AddJobs(const std::vector<v1::JobStatus>& jobs, Metrics& metrics) {
  metrics.Family("jobs", "Jobs by state.");
  for (int number = v1::JOB_STATE_QUEUED; number <= v1::JobState_MAX; ++number) {
    const auto state = static_cast<v1::JobState>(number);
    metrics.Add(std::ranges::count(jobs, state, &v1::JobStatus::state),
                {{"state", JobStateName(state)}});
  }
  metrics.Family("job_progress_ratio", "How much of each queued or running job is done.");
  for (const v1::JobStatus& job : jobs) {
    if (!IsActive(job.state()) || job.total() == 0) continue;
    metrics.Add(static_cast<double>(job.done()) / static_cast<double>(job.total()),
                {{"id", std::to_string(job.id())}});
  }
}

void AddWorkers(const std::vector<v1::WorkerStatus>& workers, Metrics& metrics) {
  size_t shut_out = 0;
  int64_t threads = 0;
  int64_t tasks = 0;
  for (const v1::WorkerStatus& worker : workers) {
    shut_out += worker.shut_out().empty() ? 0 : 1;
    threads += worker.threads();
    tasks += worker.tasks_held();
  }
  metrics.Family("workers", "Connected workers.").Add(workers.size() - shut_out);
  metrics.Family("workers_shut_out", "Workers shut out for wrong results.").Add(shut_out);
  metrics.Family("worker_threads", "Threads of connected workers.").Add(threads);
  metrics.Family("tasks_held", "Tasks that workers run or have queued.").Add(tasks);
}

std::string MetricsText(Coordinator& coordinator) {
  Metrics metrics;
  metrics.Family("build_info", "The program's version.").Add(1, {{"version", ProgramVersion()}});
  AddJobs(coordinator.Jobs(), metrics);
  AddWorkers(coordinator.Workers(/*with_departed=*/false), metrics);
  const CoordinatorCounters counts = coordinator.Counters();
  metrics.Family("tasks_leased_total", "Attempts handed to workers.").Add(counts.tasks_leased);
  metrics.Family("tasks_completed_total", "Results received in time.").Add(counts.tasks_completed);
  metrics.Family("tasks_retried_total", "Failed attempts tried again.").Add(counts.tasks_retried);
  metrics.Family("tasks_repeated_total", "Stragglers' tasks repeated.").Add(counts.tasks_repeated);
  metrics.Family("audits_total", "Tasks computed twice as a check.").Add(counts.audits);
  metrics.Family("audit_disagreements_total", "Audits with two different results.")
      .Add(counts.audit_disagreements);
  metrics.Family("workers_lost_total", "Workers that went without leaving.")
      .Add(counts.workers_lost);
  metrics.Family("commits_total", "Commits of the store.").Add(counts.commits);
  return metrics.Text();
}

}  // namespace

void AddOperatorRoutes(http::Server& server, Coordinator& coordinator) {
  // Takes no lock, so that a slow disk does not get a sound process killed.
  server.Probe("/healthz",
               [](const http::Request&) { return http::Response{"text/plain", "ok\n"}; });
  server.Probe("/readyz", [&coordinator](const http::Request&) {
    return coordinator.Health().ok() ? http::Response{"text/plain", "ok\n"}
                                     : http::Response{"text/plain", "the store has failed\n", 503};
  });
  server.Get("/metrics", [&coordinator](const http::Request&) {
    return http::Response{"text/plain; version=0.0.4", MetricsText(coordinator)};
  });
}

}  // namespace deme
