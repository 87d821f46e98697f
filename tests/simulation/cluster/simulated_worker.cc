#include "tests/simulation/cluster/simulated_worker.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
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
    hello.set_interruptible(traits_.interruptible);
    for (uint32_t version = 1; version <= traits_.newest_version; ++version) {
      v1::ModelProof& proof = *hello.add_proofs();
      proof.set_model(kToyEngine);
      proof.set_version(version);
    }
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
    running_.erase(id);
    turns_.Remove(id);
    std::erase_if(queue_, [&](const Held& held) { return held.lease.id() == id; });
  }
  const auto rank = [](const v1::Lease& lease) { return lease.interrupts() ? 2 : +lease.urgent(); };
  for (const v1::Lease& lease : orders.leases()) {
    if (IdentityOf(lease.task()).version > traits_.newest_version ||
        (lease.interrupts() && !traits_.interruptible)) {
      std::cerr << traits_.name << " was given a lease that it cannot take\n";
      std::abort();
    }
    const auto overtaken = [&](const Held& held) { return rank(lease) > rank(held.lease); };
    queue_.insert(std::ranges::find_if(queue_, overtaken), {lease, timeline_.now()});
  }
  for (const uint64_t id : orders.hurried()) Hurry(id);
  StartLeases();
  if (!orders.revoked().empty()) Send({});
}

void SimulatedWorker::StartLeases() {
  while (!queue_.empty() && (turns_.has_room() || queue_.front().lease.interrupts())) {
    const uint64_t id = queue_.front().lease.id();
    Held& held = running_[id] = std::move(queue_.front());
    queue_.pop_front();
    held.hangs = cluster_.MishapOf(held.lease.task()) == Mishap::kHang;
    held.speed = traits_.speed * cluster_.Jitter();
    Compute(held);
    turns_.Add(id);
  }
  ShareTurns();
}

void SimulatedWorker::Compute(Held& held) {
  ToyResult computed = ComputeToy(held.lease.task(), held.speed, traits_.liar);
  v1::Completion& completion = held.completion;
  completion.set_lease(held.lease.id());
  completion.set_run_seconds(computed.seconds);
  *completion.mutable_result() = std::move(computed.result);
  if (traits_.garbles) completion.mutable_result()->clear_kind();
  if (cluster_.MishapOf(held.lease.task()) == Mishap::kError) completion.set_error("out of luck");
}

double SimulatedWorker::RunSeconds(const Held& held) const {
  return held.earlier_seconds + timeline_.now() - held.running_since.value_or(timeline_.now());
}

void SimulatedWorker::Hurry(uint64_t id) {
  if (!traits_.interruptible || !running_.contains(id)) return;
  Held& held = running_.at(id);
  Suspend(held);
  v1::BlockTask& task = *held.lease.mutable_task()->mutable_block();
  task.set_budget_seconds(std::min(task.budget_seconds(), held.earlier_seconds + 1e-9));
  Compute(held);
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
    After(std::max(0.0, held.completion.run_seconds() - held.earlier_seconds),
          [this, id, alarm = held.alarm = ++alarms_] {
            if (running_.contains(id) && running_.at(id).alarm == alarm) Finish(id);
          });
  });
}

void SimulatedWorker::Finish(uint64_t id) {
  Held held = std::move(running_.extract(id).mapped());
  turns_.Remove(id);
  if (cluster_.MishapOf(held.lease.task()) == Mishap::kCrash) return Crash(0.5);
  held.completion.set_cpu_seconds(held.completion.run_seconds());
  held.completion.set_held_seconds(timeline_.now() - held.received_at);
  StartLeases();
  v1::Report report;
  *report.add_completions() = std::move(held.completion);
  Send(std::move(report));
}

void SimulatedWorker::Send(v1::Report report) {
  for (const auto& [id, held] : running_) {
    v1::Progress& progress = *report.add_running();
    progress.set_lease(id);
    // A suspended task stands still as one that hangs does.
    progress.set_pulses(held.hangs || !held.running_since ? 0 : ++pulses_);
    if (!traits_.interruptible) continue;
    progress.set_run_seconds(RunSeconds(held));
    progress.set_cpu_seconds(RunSeconds(held));
    progress.set_suspended(!held.running_since);
  }
  cluster_.Report(connection_, std::move(report));
}

}  // namespace deme::simulation
