#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/runtime/experiment_workload.h"
#include "coordinator/runtime/people.h"
#include "coordinator/scheduling/options.h"
#include "core/base/status.h"
#include "core/model/stretch_source.h"
#include "core/store/store.h"
#include "deme/v1/job.pb.h"
#include "deme/v1/worker.pb.h"

namespace deme {

// The coordinator's end of a connection to a worker. Calls may come with the coordinator's lock
// held, so they neither block nor call back. `Send`s come one at a time, and one may follow
// `Close`.
class WorkerLink {
 public:
  virtual ~WorkerLink() = default;
  virtual void Send(v1::Orders orders) = 0;
  // The coordinator has dropped the worker. PERMISSION_DENIED and ALREADY_EXISTS are final; after
  // anything else the worker may come back.
  virtual void Close(const absl::Status& reason) = 0;
  // Whether a message from the worker has arrived and still waits for its turn.
  virtual bool HasBacklog() const { return false; }
};

// Gives the scheduler a clock, a store and threads. Knows nothing of gRPC or HTTP. Every method may
// be called from any thread, and a change to a job is on disk before its call returns.
//
// A `user` with personal credentials may change only their own jobs. Any other may do everything.
class Coordinator {
 public:
  using SessionId = uint64_t;

  // Carries on with the store's unfinished jobs. The store must outlive the coordinator.
  static absl::StatusOr<std::unique_ptr<Coordinator>> Start(Store& store,
                                                            const CoordinatorOptions& options,
                                                            WorkloadFactory factory = MakeWorkload);
  // Closes every link and commits.
  virtual ~Coordinator() = default;

  // A repeated, non-empty `request_id` gives the job that it made before.
  virtual absl::StatusOr<int64_t> Submit(const v1::Experiment& experiment,
                                         const std::string& request_id, const v1::User& user) = 0;
  // A cancel or pause first waits for the runs that workers have finished.
  virtual absl::Status Control(int64_t job, v1::JobAction action, const v1::User& user) = 0;
  // Runs the job on as `experiment`, which must pass `CheckContinues`.
  virtual absl::Status Continue(int64_t job, const v1::Experiment& experiment,
                                const v1::User& user) = 0;
  virtual absl::Status SetPriority(int64_t job, int64_t priority, const v1::User& user) = 0;

  // For the end of the process: calls in the runs that workers have finished, and gives out no
  // more.
  virtual void WindDown() = 0;

  virtual absl::StatusOr<v1::JobStatus> Status(int64_t job) = 0;
  // Returns when the job is neither queued nor running, or after `seconds`.
  virtual absl::StatusOr<v1::JobStatus> Await(int64_t job, double seconds) = 0;
  virtual absl::StatusOr<v1::Job> Job(int64_t job) = 0;
  virtual std::vector<v1::JobStatus> Jobs() = 0;
  virtual std::vector<v1::WorkerStatus> Workers(bool with_departed) = 0;
  virtual absl::StatusOr<std::vector<v1::Event>> Events(const EventFilter& filter) = 0;
  virtual CoordinatorCounters Counters() = 0;
  virtual std::unique_ptr<StretchSource> Results(int64_t job) = 0;
  // See `Store::BackUp`.
  virtual absl::Status BackUp(const std::function<bool()>& is_wanted,
                              const Store::PieceVisitor& visit) = 0;

  // Not OK once the store has failed, as on a full disk. The coordinator then does no more work,
  // and its process should end with this message; all that was committed is safe.
  virtual absl::Status Health() = 0;

  // Lets a worker that was shut out join again.
  virtual absl::Status Readmit(const std::string& worker, const v1::User& user) = 0;

  // A grant replaces that person's earlier one. Their jobs stay theirs after a revocation.
  virtual absl::Status Grant(const std::string& name, const std::string& fingerprint,
                             const v1::User& user) = 0;
  virtual absl::Status Revoke(const std::string& name, const v1::User& user) = 0;
  virtual const People& people() const = 0;

  // Checks the worker's versions and proofs. A refusal is final, and gives the reason.
  virtual absl::StatusOr<SessionId> Join(const v1::Hello& hello,
                                         std::shared_ptr<WorkerLink> link) = 0;
  virtual void Receive(SessionId session, v1::Report report) = 0;
  // Part of a long message has arrived, behind which the worker's reports are held up.
  virtual void Heard(SessionId session) = 0;
  // The connection has ended. Harmless after `WorkerLink::Close`.
  virtual void Disconnect(SessionId session) = 0;
};

// PERMISSION_DENIED for a user with personal credentials. `deed` is such as "make a backup".
absl::Status CheckIsOperator(const v1::User& user, const std::string& deed);

}  // namespace deme
