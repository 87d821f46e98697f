#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/scheduling/chore.h"
#include "coordinator/scheduling/pace.h"
#include "coordinator/scheduling/run_plan.h"
#include "coordinator/scheduling/sizing.h"
#include "coordinator/scheduling/spread_driver.h"
#include "core/model/open_names.h"

namespace deme {

// A task, with what its job needs to know when the result comes.
struct Assignment {
  v1::Task task;
  Bulk bulk;
  // Whether it has its bulk, or needs none. Until then it can be leased, but not sent.
  bool prepared = true;
  // Large states that are still to be read.
  Sealed states;
  // Both as in `Workload`.
  std::shared_ptr<const Parcel> parcel;
  bool runs_programs = false;
  v1::Block block;
  SpreadDriver::Piece piece;
  // 0 if unknown.
  double expected_work = 0;

  // Such a piece may come back unfinished, with its `v1::Headway`. It is of one of two kinds.
  bool has_headway() const { return task.piece().has_headway(); }
  bool is_program_piece() const { return has_headway() && runs_programs; }
  bool is_training_piece() const { return has_headway() && !runs_programs; }
};

// A result that is being checked.
struct Answer {
  SessionId session = 0;
  std::string worker;
  std::shared_ptr<v1::TaskResult> result;
  // The thread time of the attempt that gave it.
  double seconds = 0;
  bool is_to_be_audited = false;
  // As in `v1::Completion`.
  std::string next_run_error;
};

// What every job's work is done with.
struct WorkTools {
  Ledger& ledger;
  std::vector<Chore>& chores;
  // As in `CoordinatorOptions`.
  size_t large_bytes = 0;
};

// Turns one running job into tasks, and their results into entries in the ledger. It knows nothing
// of leases: each assignment comes back exactly once, with a sound result or through `GiveUp`.
class JobWork {
 public:
  // These two are as in `RunPlan`.
  static absl::StatusOr<std::unique_ptr<JobWork>> Load(JobId job,
                                                       std::shared_ptr<const Workload> workload,
                                                       const WorkTools& tools,
                                                       std::set<int64_t> busy, Watch& watch);
  absl::Status Begin(const std::vector<v1::Block>& taken) { return plan_.Begin(taken); }
  // Goes on with the experiment and plan of `successor`, which has begun with this one's blocks.
  void TakePlanOf(JobWork& successor);

  // A task for `worker`, if there is one.
  absl::StatusOr<std::optional<Assignment>> Next(SessionId worker, double now);
  // A task for the one run that waits at `key`, and has not begun.
  absl::StatusOr<Assignment> TakeRun(BlockKey key);
  // These two show in the outcome of a chore, under the name `task`.
  void Prepare(TaskId task, Assignment& assignment);
  void Check(TaskId task, const Assignment& assignment, const Answer& answer);
  // Stores how far a piece has got in `seconds` more, and has its next attempt go on from there.
  absl::Status KeepHeadway(Assignment& assignment, const std::string& state, double seconds,
                           const std::string& worker);
  // Stores the accepted result of a piece of trainings.
  absl::Status KeepResult(const Assignment& assignment, const Answer& answer);
  // Whether that worker has finished a run of a program's piece.
  bool HasRunOn(const std::string& worker) const { return able_workers_.contains(worker); }
  // Giving up a piece ends its run: the run's other pieces must not come back. `erred` says that
  // the last attempt gave an error of its own. Fails if the job is not worth going on with.
  absl::Status GiveUp(const Assignment& assignment, const std::string& cause, bool erred);

  // How long `worker` would take to finish the assignment, whatever its budget.
  double ExpectedSeconds(const Assignment& assignment, SessionId worker, double now) const;
  // Includes the unsaved rounds of spread runs, unless those are a program's.
  int64_t Done() const;
  // Whether the coordinator itself is at work on the job.
  bool IsBusy() const;
  std::vector<v1::Block> SpreadRuns() const;

  void set_share(Share share) { share_ = share; }
  bool runs_programs() const { return workload_->runs_programs(); }
  const std::shared_ptr<const Workload>& workload() const { return workload_; }
  const v1::Experiment& experiment() const { return workload_->experiment(); }
  const RunPlan& plan() const { return plan_; }
  Pace& pace() { return pace_; }

 private:
  JobWork(JobId job, std::shared_ptr<const Workload> workload, const WorkTools& tools);

  Assignment NewAssignment() const;
  // Of the next scout; nothing if none is due.
  absl::StatusOr<std::optional<BlockKey>> NextScout();
  absl::StatusOr<Assignment> TakeBlock(BlockKey key, int64_t runs, int64_t step);
  absl::Status Spread(BlockKey key, int64_t step, double now);
  // Whether its runs are spread whatever the threads, and the store keeps each of their pieces.
  bool KeepsPieces(int64_t condition) const;
  bool HasRoomForRun() const;
  bool HasRoomForPiece() const;
  std::optional<Assignment> CutPiece(BlockKey key, SessionId worker, double now);
  void EndRound(const v1::Block& run, double now);
  void CheckStretch(TaskId task, const v1::BlockTask& asked, std::shared_ptr<v1::TaskResult> result,
                    const std::string& worker);

  // Of the runs that are stored, so that the limit holds across a resume.
  absl::Status LoadNames(Watch& watch);

  double StepWork(int64_t condition) const;
  Timing TimingOf(int64_t condition, double relative_rate = 1) const;
  double RoundThreads(int64_t condition) const;

  JobId job_;
  std::shared_ptr<const Workload> workload_;
  WorkTools tools_;
  RunPlan plan_;
  Pace pace_;
  OpenNames names_;
  Share share_{.threads = 1};
  double latest_step_work_ = 0;
  int results_in_hand_ = 0;
  // Once a program has failed before any success, single runs from all over the job go out first.
  // If they all fail too, so does the job.
  std::set<BlockKey> scouts_;
  int failed_scouts_ = 0;
  std::set<std::string> able_workers_;
  // Of conditions with long items, the most thread time that a spread round has taken.
  std::map<int64_t, double> longest_rounds_;
  std::map<BlockKey, SpreadDriver> spread_;
  std::shared_ptr<const void> life_ = std::make_shared<char>();
};

}  // namespace deme
