#include "coordinator/scheduling/lease_book.h"

#include <algorithm>
#include <utility>

namespace deme {
namespace {

template <typename Map>
auto* Find(Map& map, uint64_t id) {
  const auto found = map.find(id);
  return found == map.end() ? nullptr : &found->second;
}

bool IsUrgent(const LeaseBook::Task& task) {
  return (!task.assignment.task.has_block() && !task.audited) || !task.retries.fresh();
}

}  // namespace

Opinion::Opinion(std::string name, v1::TaskResult result) : worker(std::move(name)) {
  if (result.has_piece()) bulk.push_back(std::exchange(*result.mutable_piece(), {}));
  if (result.has_stretch()) {
    for (std::string& state : *result.mutable_stretch()->mutable_states()) {
      bulk.push_back(std::exchange(state, {}));
    }
  }
  // Both sides of a comparison are serialised by this one program, so equal content gives equal
  // bytes.
  result.clear_work();
  result.DiscardUnknownFields();
  rest = result.SerializeAsString();
}

LeaseBook::Worker& LeaseBook::AddWorker(const v1::Hello& hello, double now) {
  const SessionId session = ++last_id_;
  Worker& worker =
      workers_[session] = {.session = session, .joined_at = now, .heard_at = now, .saved_at = now};
  worker.status.set_name(hello.name());
  worker.status.set_threads(hello.threads());
  worker.status.set_instruction_set(hello.instruction_set());
  worker.status.set_program_version(hello.program_version());
  worker.runs_programs = hello.runs_programs();
  for (const v1::ModelProof& proof : hello.proofs()) {
    worker.status.add_engines(absl::StrCat(proof.model(), "/", proof.version()));
  }
  std::ranges::sort(*worker.status.mutable_engines());
  Count(worker, 1);
  capacity_ += hello.threads();
  idle_.insert(session);
  effects_.orders.try_emplace(session);
  return worker;
}

void LeaseBook::RemoveWorker(Worker& worker) {
  const SessionId session = worker.session;
  SetSpeed(worker, 0);
  Count(worker, -1);
  idle_.erase(session);
  effects_.orders.erase(session);
  workers_.erase(session);
}

void LeaseBook::Count(const Worker& worker, int change) {
  all_.Add(change, worker.threads());
  if (worker.runs_programs) consenting_.Add(change, worker.threads());
}

void LeaseBook::SetSpeed(Worker& worker, double speed) {
  capacity_ += (speed - worker.speed) * worker.status.threads();
  worker.speed = speed;
}

LeaseBook::Task& LeaseBook::AddTask(JobId job, Assignment assignment) {
  const TaskId id = ++last_id_;
  tasks_of_job_[job].insert(id);
  waiting_.insert(id);
  return tasks_[id] = {.id = id, .job = job, .assignment = std::move(assignment)};
}

LeaseBook::Task LeaseBook::RemoveTask(Task& task, double now) {
  while (!task.leases.empty()) Revoke(*task.leases.back(), now);
  waiting_.erase(task.id);
  std::set<TaskId>& siblings = tasks_of_job_.at(task.job);
  siblings.erase(task.id);
  if (siblings.empty()) tasks_of_job_.erase(task.job);
  return std::move(tasks_.extract(task.id).mapped());
}

void LeaseBook::RemoveTasks(JobId job, const std::function<bool(const Task&)>& which, double now) {
  for (const TaskId id : std::set<TaskId>(TasksOf(job))) {
    if (Task& task = tasks_.at(id); which(task)) RemoveTask(task, now);
  }
}

void LeaseBook::Prepare(Task& task, Bulk bulk) {
  task.assignment.bulk = std::move(bulk);
  task.assignment.prepared = true;
  for (Lease* lease : task.leases) Send(*lease);
}

void LeaseBook::Close(Task& task, Answer answer, double now) {
  task.answer = std::move(answer);
  while (!task.leases.empty()) Revoke(*task.leases.back(), now);
  waiting_.erase(task.id);
}

Answer LeaseBook::Reopen(Task& task) {
  waiting_.insert(task.id);
  return *std::exchange(task.answer, std::nullopt);
}

LeaseBook::Lease& LeaseBook::Grant(Task& task, Worker& worker, double expected_seconds,
                                   bool interrupts, double now) {
  const LeaseId id = ++last_id_;
  const v1::Task& asked = task.assignment.task;
  const double budget = task.assignment.is_training_piece() ? asked.piece().budget_seconds()
                                                            : asked.block().budget_seconds();
  Lease& lease = leases_[id] = {
      .id = id,
      .task = &task,
      .worker = &worker,
      .leased_at = now,
      .expected_seconds = expected_seconds,
      .answer_seconds = budget > 0 ? std::min(budget, expected_seconds) : expected_seconds,
      .interrupts = interrupts};
  task.leases.push_back(&lease);
  ++leases_of_job_[task.job];
  waiting_.erase(task.id);

  const bool urgent = IsUrgent(task);
  const auto overtaken = [&](const Lease* other) {
    return (interrupts || urgent) && !other->started_at && (interrupts || !IsUrgent(*other->task));
  };
  worker.leases.insert(std::ranges::find_if(worker.leases, overtaken), &lease);
  if (interrupts) lease.started_at = now;
  NoteStarts(worker, now);

  if (task.assignment.prepared) {
    Send(lease);
  } else {
    worker.queued_bytes += lease.queued_bytes = task.assignment.states.size;
  }
  return lease;
}

void LeaseBook::Send(Lease& lease) {
  Task& task = *lease.task;
  const Bulk& bulk = task.assignment.bulk;
  const size_t bytes = task.assignment.task.ByteSizeLong() + (bulk ? bulk->ByteSizeLong() : 0);
  lease.worker->queued_bytes += bytes - std::exchange(lease.queued_bytes, bytes);

  Effects::Orders& orders = effects_.orders[lease.worker->session];
  orders.bytes += bytes;
  if (bulk) orders.bulks[lease.id] = bulk;
  if (const auto& parcel = task.assignment.parcel;
      parcel && lease.worker->parcels.insert(parcel->key).second) {
    orders.parcels.push_back(parcel);
    orders.bytes += parcel->bytes.size();
  }
  v1::Lease& order = *orders.message.add_leases();
  order.set_id(lease.id);
  order.set_urgent(IsUrgent(task));
  order.set_interrupts(lease.interrupts);
  *order.mutable_task() = task.assignment.task;
}

void LeaseBook::Recall(Lease& lease, double now) {
  if (!lease.task->assignment.prepared) return Release(lease, now);
  if (std::exchange(lease.recalled, true)) return;
  effects_.orders[lease.worker->session].message.add_recalled(lease.id);
}

void LeaseBook::Withdraw(Lease& lease, double now) {
  if (!lease.task->assignment.prepared) return Release(lease, now);
  if (std::exchange(lease.withdrawn, true)) return;
  effects_.orders[lease.worker->session].message.add_withdrawn(lease.id);
}

void LeaseBook::NoteProgress(Lease& lease, const v1::Progress& progress, double now) {
  // A task that waits for its turn has no chance to move on.
  if (!lease.progressed_at || progress.pulses() != lease.pulses || progress.suspended()) {
    lease.progressed_at = now;
  }
  lease.suspended = progress.suspended();
  // This comes from a worker, and NaN must not pass.
  if (progress.run_seconds() >= 0) {
    lease.run_seconds = std::min(progress.run_seconds(), now - lease.leased_at);
  }
  lease.pulses = progress.pulses();
  lease.done = progress.done();
  lease.worker->queued_bytes -= std::exchange(lease.queued_bytes, 0);
}

void LeaseBook::Release(Lease& lease, double now) {
  lease.worker->queued_bytes -= lease.queued_bytes;
  std::erase(lease.task->leases, &lease);
  if (--leases_of_job_.at(lease.task->job) == 0) leases_of_job_.erase(lease.task->job);
  if (lease.task->leases.empty() && !lease.task->answer) waiting_.insert(lease.task->id);
  std::erase(lease.worker->leases, &lease);
  NoteStarts(*lease.worker, now);
  leases_.erase(LeaseId{lease.id});
}

void LeaseBook::Revoke(Lease& lease, double now) {
  if (!lease.task->assignment.prepared) return Release(lease, now);
  v1::Orders& orders = effects_.orders[lease.worker->session].message;
  auto& unsent = *orders.mutable_leases();
  const auto found = std::find_if(unsent.begin(), unsent.end(),
                                  [&](const v1::Lease& order) { return order.id() == lease.id; });
  if (found == unsent.end()) {
    orders.add_revoked(lease.id);
    if (lease.started_at) lease.worker->revoked_at = now;
  } else {
    unsent.erase(found);
  }
  Release(lease, now);
}

void LeaseBook::ReleaseParcelsBut(const std::set<std::string>& keys) {
  for (auto& [session, worker] : workers_) {
    for (auto next = worker.parcels.begin(); next != worker.parcels.end();) {
      const auto key = next++;
      if (keys.contains(*key)) continue;
      effects_.orders[session].message.add_released_parcels(*key);
      worker.parcels.erase(key);
    }
  }
}

void LeaseBook::NoteStarts(Worker& worker, double now) {
  const size_t running = std::min(worker.threads(), worker.leases.size());
  for (size_t i = running; i > 0 && !worker.leases[i - 1]->started_at; --i) {
    worker.leases[i - 1]->started_at = now;
  }
  if (running < worker.threads()) {
    idle_.insert(worker.session);
  } else {
    idle_.erase(worker.session);
  }
}

LeaseBook::Worker* LeaseBook::FindWorker(SessionId session) { return Find(workers_, session); }

LeaseBook::Lease* LeaseBook::FindLease(const Worker& worker, LeaseId id) {
  Lease* lease = Find(leases_, id);
  return lease != nullptr && lease->worker == &worker ? lease : nullptr;
}

LeaseBook::Task* LeaseBook::FindTask(TaskId id) { return Find(tasks_, id); }

size_t LeaseBook::LeasesOf(JobId job) const {
  const auto found = leases_of_job_.find(job);
  return found == leases_of_job_.end() ? 0 : found->second;
}

std::vector<LeaseBook::Lease*> LeaseBook::AllLeasesOf(JobId job) const {
  std::vector<Lease*> leases;
  for (const TaskId id : TasksOf(job))
    leases.insert(leases.end(), task(id).leases.begin(), task(id).leases.end());
  return leases;
}

const std::set<TaskId>& LeaseBook::TasksOf(JobId job) const {
  static const std::set<TaskId> none;
  const auto found = tasks_of_job_.find(job);
  return found == tasks_of_job_.end() ? none : found->second;
}

}  // namespace deme
