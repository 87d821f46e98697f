#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/scheduling/fair_share.h"
#include "coordinator/scheduling/journal.h"
#include "coordinator/scheduling/lease_book.h"
#include "coordinator/scheduling/workload.h"
#include "core/store/ledger.h"

namespace deme {

// Every job, and its way from state to state. The ways of stopping are in winding_down.cc.
class JobTable {
 public:
  // How a job is about to stop.
  struct Stop {
    v1::JobState state = v1::JOB_STATE_CANCELLED;
    std::string reason;
    v1::User user;
    double deadline = 0;
  };

  struct Submitted {
    JobId job = 0;
    // If not, it is that of an earlier request with the same id.
    bool is_new = false;
  };

  // A job that is queued or running, and has its plan.
  struct Active {
    std::unique_ptr<JobWork> work;
    FairShare::Account account;
    // Places in its status' list of workers, by name.
    std::map<std::string, int> worker_places;
    // Recent times and values of `done`.
    std::deque<std::pair<double, int64_t>> history;
    bool changed = false;
    // Whether it was running when last seen, and when that last held or the job was queued.
    bool running = false;
    double ran_at = 0;
    // When `done` last rose while it ran, and how long that had taken.
    double moved_at = 0;
    double move_seconds = 0;
    int64_t failed_candidates = 0;
    // With either of these it gets no more leases.
    std::optional<Stop> stop;
    bool drains = false;
  };

  JobTable(const WorkTools& tools, WorkloadFactory factory, LeaseBook& book, Journal& journal,
           Effects& effects);
  absl::Status Restore();

  // `identity` gives the model's name and the owner.
  absl::StatusOr<Submitted> Submit(std::shared_ptr<const Workload> workload, v1::JobStatus identity,
                                   const std::string& request_id, double now);
  // A job that is at work is cancelled or paused by `WindDown`.
  absl::Status Control(JobId job, v1::JobAction action, const v1::User& user, double now);
  absl::Status Continue(JobId job, std::shared_ptr<const Workload> workload, const v1::User& user,
                        double now);
  // Takes the job's experiment with another priority.
  absl::Status SetPriority(JobId job, const v1::Experiment& experiment, const v1::User& user);
  // Has the workers send the runs that they have finished, and then stops the active job.
  void WindDown(JobId job, Stop stop, double now);
  // Likewise for every job, but they stay queued for the next coordinator.
  void WindDownAll(double now);
  bool IsStopping(JobId job) const;
  // Whether that is so of any.
  bool IsStopping() const;
  // For an active job.
  bool TakesLeases(JobId job) const;

  // Counts running time and stops the jobs that are past their timeout.
  void Tick(double now);
  // Writes the statuses that have changed.
  absl::Status SaveProgress();
  // A thread has been at work on the job from `since` until now.
  void NoteRunning(JobId job, double since, double now);
  // Adds to an active job's totals, and to that worker's share of them.
  void AddUse(JobId job, const v1::WorkerShare& use);
  // These two count one more of an active job's, and write it into the history.
  void NoteRetry(Journal::Entry entry);
  void NoteAudit(Journal::Entry entry);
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
  FairShare& fair_share() { return fair_share_; }

 private:
  // No worker has this name.
  static constexpr char kFurtherWorkers[] = "";

  // Plans the job anew from the ledger. Without a `workload`, from its stored experiment. A job
  // that is neither queued nor running by then only has its counts put right. One that is
  // still active keeps its tasks.
  void Replan(JobId job, std::shared_ptr<const Workload> workload);
  // Those of an active job that are out being computed.
  std::vector<v1::Block> TakenBlocks(JobId job) const;
  void Adopt(JobId job, absl::StatusOr<std::unique_ptr<JobWork>> work, double now);
  absl::Status Start(JobId job, std::shared_ptr<const Workload> workload, double now);
  absl::Status Restart(JobId job, std::shared_ptr<const Workload> workload, double now);
  void StopAtRequest(JobId job, const Stop& stop, double now);
  void Halt(JobId job, const Stop& stop, double now);
  void DropWork(JobId job, double now);
  // Lets a suspect job's programs finish the runs under way, and then plans it anew without the
  // wrong worker's. The mark outlasts a crash in between.
  void Drain(JobId job, double now);
  // For a job without work under way. Clears the mark, if it has one.
  absl::Status TakeBackSuspectRuns(JobId job);
  // Counts the time since the last tick if the job is running, and gives whether it is.
  bool CountTime(JobId job, double now);
  void ReleaseParcels();
  // With what tasks under way have done.
  int64_t Done(JobId job) const;
  void NotePace(JobId job, double now);
  std::string WhyWaiting(JobId job) const;
  // Brings the status up to date with what the ledger holds.
  void Refresh(JobId job);
  void Save(JobId job);
  absl::Status CheckExists(JobId job) const;
  absl::Status CheckRoom() const;

  WorkTools tools_;
  Ledger& ledger_;
  WorkloadFactory factory_;
  LeaseBook& book_;
  Journal& journal_;
  Effects& effects_;
  FairShare fair_share_;
  std::map<JobId, v1::JobStatus> statuses_;
  std::map<JobId, Active> active_;
  // Jobs whose plans are being made, each with the life of that chore.
  std::map<JobId, std::shared_ptr<const void>> planning_;
  std::multiset<JobId> holds_;
  double ticked_at_ = 0;
  bool is_closing_ = false;
};

}  // namespace deme
