#include "tests/simulation/cluster/simulated_worker.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <utility>

#include "tests/simulation/cluster/simulated_cluster.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {

SimulatedWorker::SimulatedWorker(SimulatedCluster& cluster, WorkerTraits traits)
    : cluster_(cluster),
      timeline_(cluster.timeline()),
      traits_(std::move(traits)),
      turns_(traits_.threads) {
  Reconnect(0);
}

void SimulatedWorker::Crash(double seconds) {
  cluster_.SendUp(connection_, [connection = connection_](Scheduler& scheduler, double now) {
    scheduler.Disconnect(connection->session, now);
  });
  Reconnect(seconds);
}

void SimulatedWorker::Leave(double seconds) {
  while (!running_.empty()) Recall(running_.begin()->first);
  v1::Report report;
  report.set_leaving(true);
  Send(report);
  Crash(seconds);
}

void SimulatedWorker::Reconnect(double seconds) {
  queue_.clear();
  running_.clear();
  turns_ = Turns<uint64_t>(traits_.threads);
  connection_ = std::make_shared<Connection>(Connection{.worker = this});
  After(seconds, [this] {
    v1::Hello hello;
    hello.set_name(traits_.name);
    hello.set_threads(traits_.threads);
    hello.set_runs_programs(traits_.runs_programs);
    cluster_.Dial(connection_, hello);
    After(0.2, [this] { Beat(); });
  });
}

void SimulatedWorker::Freeze(double seconds) {
  frozen_until_ = std::max(frozen_until_, timeline_.now() + seconds);
  timeline_.At(frozen_until_, [this] {
    if (timeline_.now() < frozen_until_) return;
    for (const Timeline::Action& action : std::exchange(held_up_, {})) action();
  });
}

void SimulatedWorker::OnConnection(const std::shared_ptr<Connection>& connection,
                                   const Timeline::Action& action) {
  if (timeline_.now() < frozen_until_) {
    held_up_.emplace_back([this, connection, action] { OnConnection(connection, action); });
  } else if (connection == connection_) {
    action();
  }
}

void SimulatedWorker::After(double seconds, Timeline::Action action) {
  timeline_.After(seconds, [this, connection = connection_, action = std::move(action)] {
    OnConnection(connection, action);
  });
}

void SimulatedWorker::Beat() {
  if (turns_.crowded()) ShareTurns();
  Send({});
  After(running_.empty() ? 1 : 0.2, [this] { Beat(); });
}

void SimulatedWorker::Hear(const v1::Orders& orders) {
  for (const uint64_t id : orders.revoked()) {
    if (const auto entry = running_.extract(id); entry && connection_->open) {
      const Attempt dropped = Compute(entry.mapped(), RunSeconds(entry.mapped()));
      cluster_.executions().Add(dropped.finished);
      cluster_.executions().Add(dropped.broken_off);
    }
    turns_.Remove(id);
    std::erase_if(queue_, [&](const Held& held) { return held.lease.id() == id; });
  }
  const auto rank = [](const v1::Lease& lease) { return lease.interrupts() ? 2 : +lease.urgent(); };
  for (const v1::Lease& lease : orders.leases()) {
    if (JobOf(lease.task()).is_program && !traits_.runs_programs) {
      std::cerr << traits_.name << " was given a lease that it cannot take\n";
      std::abort();
    }
    const auto overtaken = [&](const Held& held) { return rank(lease) > rank(held.lease); };
    queue_.insert(std::ranges::find_if(queue_, overtaken), {lease, timeline_.now()});
  }
  for (const uint64_t id : orders.withdrawn()) Withdraw(id);
  for (const uint64_t id : orders.recalled()) Recall(id);
  StartLeases();
  if (!orders.revoked().empty() || !answers_.empty()) Send({});
}

void SimulatedWorker::StartLeases() {
  while (!queue_.empty() && (turns_.has_room() || queue_.front().lease.interrupts())) {
    const uint64_t id = queue_.front().lease.id();
    Held& held = running_[id] = std::move(queue_.front());
    queue_.pop_front();
    held.hangs = cluster_.MishapOf(held.lease.task()) == Mishap::kHang &&
                 !JobOf(held.lease.task()).is_program;
    held.speed = traits_.speed * cluster_.Jitter();
    held.attempt = Compute(held, std::numeric_limits<double>::infinity());
    turns_.Add(id);
  }
  ShareTurns();
}

Attempt SimulatedWorker::Compute(const Held& held, double most_seconds) const {
  v1::Task task = held.lease.task();
  Attempt attempt;
  v1::Completion& completion = attempt.completion;
  if (JobOf(task).is_program) {
    if (traits_.liar) cluster_.executions().Excuse(IdentityOf(task));
    attempt = RunToyProgram(task, held.speed, traits_.liar, cluster_.PoisonOf(task),
                            traits_.fails_programs, most_seconds);
  } else {
    if (task.has_block() && most_seconds < task.block().budget_seconds()) {
      task.mutable_block()->set_budget_seconds(most_seconds + 1e-9);
    }
    if (most_seconds < task.piece().budget_seconds())
      task.mutable_piece()->set_budget_seconds(most_seconds + 1e-9);
    ToyResult computed = ComputeToy(task, held.speed, traits_.liar);
    completion.set_run_seconds(std::min(computed.seconds, most_seconds));
    if (computed.seconds <= most_seconds + 1e-6)
      *completion.mutable_result() = std::move(computed.result);
    const Mishap mishap = cluster_.MishapOf(task);
    attempt.crashes = mishap == Mishap::kCrash;
    if (mishap == Mishap::kError) completion.set_error("out of luck");
  }
  completion.set_lease(held.lease.id());
  if (traits_.garbles && completion.has_result()) completion.mutable_result()->clear_kind();
  if (traits_.damages_headways && !completion.result().headway().state().empty())
    completion.mutable_result()->mutable_headway()->mutable_state()->front() ^= 1;
  return attempt;
}

double SimulatedWorker::RunSeconds(const Held& held) const {
  return held.earlier_seconds + timeline_.now() - held.running_since.value_or(timeline_.now());
}

void SimulatedWorker::Withdraw(uint64_t id) {
  if (std::erase_if(queue_, [&](const Held& held) { return held.lease.id() == id; }) > 0) {
    answers_.emplace_back().completion.set_lease(id);
  }
}

void SimulatedWorker::Recall(uint64_t id) {
  const auto entry = running_.extract(id);
  if (!entry) return Withdraw(id);
  turns_.Remove(id);
  const Held& held = entry.mapped();
  Attempt& attempt = answers_.emplace_back(Compute(held, RunSeconds(held)));
  if (held.hangs || attempt.crashes || attempt.completion.has_error()) {
    attempt.completion.clear_outcome();
    attempt.finished.clear();
  }
}

void SimulatedWorker::Suspend(Held& held) {
  held.earlier_seconds = RunSeconds(held);
  held.running_since.reset();
  held.alarm = 0;
}

void SimulatedWorker::ShareTurns() {
  if (turns_.crowded()) turns_.Rotate([this](uint64_t id) { return RunSeconds(running_.at(id)); });
  turns_.ForEach([this](uint64_t id, bool must_wait) {
    Held& held = running_.at(id);
    // A task that hangs never comes to a pulse at which it could be suspended.
    if (must_wait && !held.hangs) return Suspend(held);
    if (held.running_since) return;
    held.running_since = timeline_.now();
    if (held.hangs) return;
    After(std::max(0.0, held.attempt.completion.run_seconds() - held.earlier_seconds),
          [this, id, alarm = held.alarm = ++alarms_] {
            if (running_.contains(id) && running_.at(id).alarm == alarm) Finish(id);
          });
  });
}

void SimulatedWorker::Finish(uint64_t id) {
  Held held = std::move(running_.extract(id).mapped());
  turns_.Remove(id);
  if (held.attempt.crashes) return Crash(0.5);
  held.attempt.completion.set_held_seconds(timeline_.now() - held.received_at);
  answers_.push_back(std::move(held.attempt));
  StartLeases();
  Send({});
}

void SimulatedWorker::Send(v1::Report report) {
  for (const auto& [id, held] : running_) {
    v1::Progress& progress = *report.add_running();
    progress.set_lease(id);
    // A suspended task stands still as one that hangs does.
    progress.set_pulses(held.hangs || !held.running_since ? 0 : ++pulses_);
    progress.set_run_seconds(RunSeconds(held));
    progress.set_cpu_seconds(RunSeconds(held));
    progress.set_suspended(!held.running_since);
  }
  std::vector<ProgramRun> finished;
  for (Attempt& answer : std::exchange(answers_, {})) {
    answer.completion.set_cpu_seconds(answer.completion.run_seconds());
    *report.add_completions() = std::move(answer.completion);
    finished.insert(finished.end(), answer.finished.begin(), answer.finished.end());
  }
  cluster_.Report(connection_, std::move(report), std::move(finished));
}

}  // namespace deme::simulation
