#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/scheduling/lease_book.h"
#include "coordinator/scheduling/workload.h"
#include "core/store/ledger.h"

namespace deme {

// Every job, and its way from state to state.
class JobTable {
 public:
  // A job that is queued or running.
  struct Active {
    std::unique_ptr<JobWork> work;
    // Thread time received, divided by priority. The job with the least is served next.
    double virtual_seconds = 0;
    // Recent times and values of `done`.
    std::deque<std::pair<double, int64_t>> history;
    bool changed = false;
  };

  JobTable(Ledger& ledger, WorkloadFactory factory, LeaseBook& book, Effects& effects);
  absl::Status Restore(double now);

  // `identity` gives the model's name and the time of submission.
  absl::StatusOr<JobId> Submit(std::shared_ptr<const Workload> workload, v1::JobStatus identity,
                               const std::string& request_id, double now);
  absl::Status Control(JobId job, v1::JobAction action, double now);
  absl::Status Continue(JobId job, std::shared_ptr<const Workload> workload, double now);

  // Counts running time and stops the jobs that are past their timeout.
  void Tick(double now, double elapsed);
  // Writes the statuses that have changed.
  absl::Status SaveProgress();
  void NoteLease(JobId job);
  // A job that is held, as while a result of it is in dispute, does not end by itself.
  void Hold(JobId job) { holds_.insert(job); }
  void Unhold(JobId job) { holds_.erase(holds_.find(job)); }
  void EndIfSettled(JobId job, double now);
  void Fail(JobId job, const absl::Status& cause, double now);
  // Takes a wrong worker's results out of unfinished jobs, and marks the finished ones.
  absl::Status Distrust(const std::string& worker, double now);

  absl::StatusOr<v1::JobStatus> Status(JobId job) const;
  std::vector<v1::JobStatus> Statuses() const;
  Active* FindActive(JobId job);
  std::map<JobId, Active>& active() { return active_; }

 private:
  // Plans the job anew from the ledger. Without a `workload`, from its stored experiment.
  void Activate(JobId job, std::shared_ptr<const Workload> workload, double now);
  absl::Status Load(JobId job, std::shared_ptr<const Workload> workload);
  absl::Status Restart(JobId job, std::shared_ptr<const Workload> workload, double now);
  void Halt(JobId job, v1::JobState state, const std::string& reason, double now);
  void DropWork(JobId job, double now);
  // Brings the status up to date with what the ledger holds.
  void Refresh(JobId job);
  void Save(JobId job);
  absl::Status CheckExists(JobId job) const;
  absl::Status CheckRoom() const;

  Ledger& ledger_;
  WorkloadFactory factory_;
  LeaseBook& book_;
  Effects& effects_;
  std::map<JobId, v1::JobStatus> statuses_;
  std::map<JobId, Active> active_;
  std::multiset<JobId> holds_;
};

}  // namespace deme
