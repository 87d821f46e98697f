#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/scheduling/effects.h"
#include "coordinator/scheduling/job_work.h"
#include "coordinator/scheduling/retries.h"
#include "deme/v1/job.pb.h"

namespace deme {

// What a worker said that a task gives.
struct Opinion {
  Opinion(std::string name, v1::TaskResult result);
  bool AgreesWith(const Opinion& other) const { return bulk == other.bulk && rest == other.rest; }

  std::string worker;
  // The states or the piece, which are moved here as they are, and all else, serialised.
  std::vector<std::string> bulk;
  std::string rest;
};

// Who holds which task. A task without a lease or an answer waits for one; a task with two is in a
// race.
class LeaseBook {
 public:
  struct Lease;

  struct Fleet {
    void Add(int change, size_t its_threads) {
      workers += change;
      threads += change * its_threads;
    }

    size_t workers = 0;
    size_t threads = 0;
  };

  struct Task {
    TaskId id = 0;
    JobId job = 0;
    Assignment assignment;
    // Set if the task repeats one that is already accepted, as a check.
    std::optional<Opinion> audited;
    // The name of a worker that should not get it.
    std::string avoid;
    Retries retries;
    std::optional<Answer> answer;
    std::vector<Lease*> leases;
  };

  struct Worker {
    SessionId session = 0;
    v1::WorkerStatus status;
    bool runs_programs = false;
    // The latest task that is to have it alone, once it has finished its programs' runs.
    TaskId guest = 0;
    // It gets no tasks of these while the coordinator looks into a malformed result.
    std::set<JobId> barred_jobs;
    // The keys of those that it has been sent.
    std::set<std::string> parcels;
    double joined_at = 0;
    double heard_at = 0;
    // When its totals were last written, and one of them then.
    double saved_at = 0;
    double saved_busy_seconds = 0;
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
    // What its job has been charged for it so far.
    double charged_seconds = 0;
    bool interrupts = false;
    // Its worker has been asked for it, or for what it has finished.
    bool withdrawn = false;
    bool recalled = false;
    // When a thread came free for it, as far as the coordinator can tell.
    std::optional<double> started_at;
    // Set once the worker has reported it running.
    std::optional<double> progressed_at;
    // Until then, the size of its task.
    size_t queued_bytes = 0;
    // As last reported.
    uint64_t pulses = 0;
    int64_t done = 0;
    double run_seconds = 0;
    bool suspended = false;
    // What its job's and its worker's totals have of it so far.
    double counted_busy_seconds = 0;
    double counted_cpu_seconds = 0;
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

  // Gives a task its bulk, and sends the leases that have waited for it.
  void Prepare(Task& task, Bulk bulk);
  // Revokes its leases, and keeps it from waiting for another until `Reopen`.
  void Close(Task& task, Answer answer, double now);
  Answer Reopen(Task& task);

  Lease& Grant(Task& task, Worker& worker, double expected_seconds, bool interrupts, double now);
  // These two are as in `v1::Orders`. The lease lasts until its worker answers, if it was sent.
  void Recall(Lease& lease, double now);
  void Withdraw(Lease& lease, double now);
  void NoteProgress(Lease& lease, const v1::Progress& progress, double now);
  // Ends a lease that its worker no longer holds.
  void Release(Lease& lease, double now);
  // Ends a lease, and tells its worker.
  void Revoke(Lease& lease, double now);

  // Tells workers to let go of every parcel whose key is not among these.
  void ReleaseParcelsBut(const std::set<std::string>& keys);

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
  size_t LeasesOf(JobId job) const;
  std::vector<Lease*> AllLeasesOf(JobId job) const;
  const Task& task(TaskId id) const { return tasks_.at(id); }
  // Those with a thread that has no lease.
  const std::set<SessionId>& idle_workers() const { return idle_; }
  size_t threads() const { return all_.threads; }
  // The workers that can take a task which does, or does not, run programs.
  const Fleet& FleetFor(bool programs) const { return programs ? consenting_ : all_; }
  // Threads, with those of slow workers counting for less.
  double capacity() const { return std::min(capacity_, static_cast<double>(threads())); }

 private:
  // Adds the worker to its fleets, or with -1 takes it out.
  void Count(const Worker& worker, int change);
  void Send(Lease& lease);
  void NoteStarts(Worker& worker, double now);

  Effects& effects_;
  uint64_t last_id_ = 0;
  std::map<SessionId, Worker> workers_;
  Fleet all_;
  Fleet consenting_;
  std::map<TaskId, Task> tasks_;
  std::map<LeaseId, Lease> leases_;
  std::map<JobId, std::set<TaskId>> tasks_of_job_;
  std::map<JobId, size_t> leases_of_job_;
  std::set<TaskId> waiting_;
  std::set<SessionId> idle_;
  double capacity_ = 0;
};

}  // namespace deme
