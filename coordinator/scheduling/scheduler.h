#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/scheduling/auditor.h"
#include "coordinator/scheduling/dispatcher.h"
#include "coordinator/scheduling/effects.h"
#include "coordinator/scheduling/headways.h"
#include "coordinator/scheduling/job_table.h"
#include "coordinator/scheduling/lease_book.h"
#include "coordinator/scheduling/options.h"
#include "coordinator/scheduling/strikes.h"
#include "coordinator/scheduling/worker_register.h"

namespace deme {

// All of the coordinator's decisions, as a state machine with no I/O, clock, threads or randomness.
// Events come in with the time, in seconds; what must be remembered goes to the ledger; and what
// must be done, chores included, comes out of `TakeEffects`.
class Scheduler {
 public:
  using Submitted = JobTable::Submitted;

  Scheduler(Ledger& ledger, WorkloadFactory factory, const CoordinatorOptions& options);
  // Carries on from the ledger. It is the first event.
  absl::Status Restore(double now);

  absl::StatusOr<Submitted> Submit(std::shared_ptr<const Workload> workload, v1::JobStatus identity,
                                   const std::string& request_id, double now);
  // A job that is at work is cancelled or paused only once its finished runs are in.
  absl::Status Control(JobId job, v1::JobAction action, const v1::User& user, double now);
  absl::Status Continue(JobId job, std::shared_ptr<const Workload> workload, const v1::User& user,
                        double now);
  // Takes the job's experiment with another priority.
  absl::Status SetPriority(JobId job, const v1::Experiment& experiment, const v1::User& user) {
    return jobs_.SetPriority(job, experiment, user);
  }
  // Calls in every job's finished runs, and hands out no more work. The jobs stay queued.
  void WindDownAll(double now) { jobs_.WindDownAll(now); }
  // Whether that job, or any, still waits for such runs.
  bool IsStopping(JobId job) const { return jobs_.IsStopping(job); }
  bool IsStopping() const { return jobs_.IsStopping(); }

  // Its proofs must have been checked.
  absl::StatusOr<SessionId> Join(const v1::Hello& hello, double now);
  // These three ignore a session that has ended.
  void Receive(SessionId session, v1::Report report, double now);
  // Part of a long message has arrived, behind which the worker's reports are held up.
  void Heard(SessionId session, double now);
  void Disconnect(SessionId session, double now);
  // Lets a worker that was shut out join again.
  absl::Status Readmit(const std::string& name, const v1::User& user);

  // For the history: a person's credentials were "granted" or "revoked".
  void NoteAccess(const std::string& change, const std::string& name, const v1::User& user);

  // Takes a chore whose work is done, and took `seconds`.
  void Finish(const Chore& chore, double seconds, double now);
  // Takes one whose work could not be done.
  void Abandon(const Chore& chore, const absl::Status& cause, double now);
  void SettleDispute(DisputeId dispute, absl::StatusOr<v1::TaskResult> truth, double now);
  // Due about ten times a second.
  void Tick(double now);
  // Due before a periodic commit of the ledger.
  absl::Status SaveProgress();

  Effects TakeEffects();
  // Due before each event.
  void SetDate(double unix_seconds) { journal_.set_unix_seconds(unix_seconds); }

  absl::StatusOr<v1::JobStatus> Status(JobId job) const { return jobs_.Status(job); }
  std::vector<v1::JobStatus> Jobs() const { return jobs_.Statuses(); }
  // Those that are connected, then those shut out, and then any departed ones, the latest first.
  std::vector<v1::WorkerStatus> Workers(double now, bool with_departed = false) const;
  const CoordinatorCounters& counters() const { return counters_; }

 private:
  using Worker = LeaseBook::Worker;
  using Lease = LeaseBook::Lease;

  void Complete(Lease& lease, v1::Completion& completion, double now);
  // Gives the attempt's thread time, as far as it can be believed.
  double Measure(Lease& lease, const v1::Completion& completion, double now);
  // Brings the totals of the lease's job and worker up to the times that it has reported.
  void CountUse(Lease& lease, double busy_seconds, double cpu_seconds, bool is_done, double now);
  void DoInstantChores(double now);
  // Gives whether there may be more to dispatch.
  bool TakeOutcome(const Chore& chore, double seconds, double now);
  void Accept(LeaseBook::Task done, double now);
  void Refuse(LeaseBook::Task& task, const absl::Status& flaw, double now);
  void DispatchToAll(double now);
  // With a `cause`, the tasks that it was running each get a strike.
  void RemoveWorker(Worker& worker, const std::string& cause, double now);
  void ShutOut(const std::string& name, const std::string& reason, double now);
  Worker* FindWorker(const std::string& name);
  void DropSilentWorkers(double now);

  Ledger& ledger_;
  CoordinatorOptions options_;
  Effects effects_;
  CoordinatorCounters counters_;
  Journal journal_{ledger_, effects_};
  LeaseBook book_{effects_};
  WorkerRegister register_{ledger_, journal_};
  JobTable jobs_;
  Dispatcher dispatcher_{jobs_, book_, counters_};
  Strikes strikes_{jobs_, book_, journal_, counters_};
  Auditor auditor_;
  Headways headways_{jobs_, book_, dispatcher_, strikes_, auditor_};
  // Reasons by worker name.
  std::map<std::string, std::string> shut_out_;
  double ticked_at_ = 0;
};

}  // namespace deme
