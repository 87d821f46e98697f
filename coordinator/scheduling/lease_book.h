#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/scheduling/effects.h"
#include "coordinator/scheduling/job_work.h"
#include "deme/v1/job.pb.h"

namespace deme {

using TaskId = uint64_t;
using LeaseId = uint64_t;

// What a worker said that a task gives.
struct Opinion {
  std::string worker;
  std::string result;
};

// Who holds which task. A task without a lease waits for one; a task with two is in a race.
class LeaseBook {
 public:
  struct Lease;

  struct Task {
    TaskId id = 0;
    JobId job = 0;
    Assignment assignment;
    // Set if the task repeats one that is already accepted, as a check.
    std::optional<Opinion> audited;
    // The name of a worker that should not get it.
    std::string avoid;
    uint32_t attempts = 0;
    // Attempts that ended in a crash, an error or a timeout.
    uint32_t strikes = 0;
    // An attempt went wrong, so it is not let loose on two workers at once.
    bool mistrusted = false;
    // It gave an error of its own, for which no neighbour is to blame.
    bool errs = false;
    // Its next attempt has a worker to itself, so that no other task can be to blame.
    bool isolated = false;
    // An isolated attempt was not counted, since a task that was just revoked may have crashed it.
    bool pardoned = false;
    std::vector<Lease*> leases;
  };

  struct Worker {
    SessionId session = 0;
    v1::WorkerStatus status;
    double joined_at = 0;
    double heard_at = 0;
    // When it was last told to drop a task that it was running.
    std::optional<double> revoked_at;
    // Against other workers, on its latest job.
    double speed = 1;
    // A result is audited whenever this reaches 1, so the first always is.
    double audit_credit = 1;
    // It let a task become overdue, and gets no more until it is heard from.
    bool quiet = false;
    // In the order in which it starts them.
    std::vector<Lease*> leases;
    // The sum of theirs.
    size_t queued_bytes = 0;

    size_t threads() const { return status.threads(); }
  };

  struct Lease {
    LeaseId id = 0;
    Task* task = nullptr;
    Worker* worker = nullptr;
    double leased_at = 0;
    // To finish the task, and until the worker answers, which a block's budget can make sooner.
    double expected_seconds = 0;
    double answer_seconds = 0;
    // When a thread came free for it, as far as the coordinator can tell.
    std::optional<double> started_at;
    // Set once the worker has reported it running.
    std::optional<double> progressed_at;
    // Until then, the size of its task.
    size_t queued_bytes = 0;
    uint64_t pulses = 0;
    int64_t done = 0;
  };

  explicit LeaseBook(Effects& effects) : effects_(effects) {}

  Worker& AddWorker(const v1::Hello& hello, double now);
  // Its leases must have been released.
  void RemoveWorker(Worker& worker);
  void SetSpeed(Worker& worker, double speed);
  Task& AddTask(JobId job, Assignment assignment);
  // Revokes its leases.
  Task RemoveTask(Task& task, double now);
  void RemoveTasks(JobId job, const std::function<bool(const Task&)>& which, double now);

  void Grant(Task& task, Worker& worker, double expected_seconds, double now);
  void NoteProgress(Lease& lease, const v1::Progress& progress, double now);
  // Ends a lease that its worker no longer holds.
  void Release(Lease& lease, double now);
  // Ends a lease, and tells its worker.
  void Revoke(Lease& lease, double now);

  Worker* FindWorker(SessionId session);
  // Null if the lease has ended or is another worker's.
  Lease* FindLease(const Worker& worker, LeaseId id);
  Task* FindTask(TaskId id);

  std::map<SessionId, Worker>& workers() { return workers_; }
  const std::map<SessionId, Worker>& workers() const { return workers_; }
  std::map<LeaseId, Lease>& leases() { return leases_; }
  // Oldest first.
  const std::set<TaskId>& waiting_tasks() const { return waiting_; }
  const std::set<TaskId>& TasksOf(JobId job) const;
  const Task& task(TaskId id) const { return tasks_.at(id); }
  // Those with a thread that has no lease.
  const std::set<SessionId>& idle_workers() const { return idle_; }
  size_t threads() const { return threads_; }
  // Threads, with those of slow workers counting for less.
  double capacity() const { return std::min(capacity_, static_cast<double>(threads_)); }

 private:
  void NoteStarts(Worker& worker, double now);

  Effects& effects_;
  uint64_t last_id_ = 0;
  std::map<SessionId, Worker> workers_;
  std::map<TaskId, Task> tasks_;
  std::map<LeaseId, Lease> leases_;
  std::map<JobId, std::set<TaskId>> tasks_of_job_;
  std::set<TaskId> waiting_;
  std::set<SessionId> idle_;
  size_t threads_ = 0;
  double capacity_ = 0;
};

}  // namespace deme
