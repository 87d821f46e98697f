#include "tests/simulation/cluster/simulated_worker.h"

#include <algorithm>
#include <utility>

#include "tests/simulation/cluster/simulated_cluster.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {

SimulatedWorker::SimulatedWorker(SimulatedCluster& cluster, WorkerTraits traits)
    : cluster_(cluster), timeline_(cluster.timeline()), traits_(std::move(traits)) {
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
  connection_ = std::make_shared<Connection>(Connection{.worker = this});
  After(seconds, [this] {
    v1::Hello hello;
    hello.set_name(traits_.name);
    hello.set_threads(traits_.threads);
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
  Send({});
  After(running_.empty() ? 1 : 0.2, [this] { Beat(); });
}

void SimulatedWorker::Hear(const v1::Orders& orders) {
  for (const uint64_t id : orders.revoked()) {
    running_.erase(id);
    std::erase_if(queue_, [&](const Held& held) { return held.lease.id() == id; });
  }
  for (const v1::Lease& lease : orders.leases()) {
    const auto overtaken = [&](const Held& held) { return lease.urgent() && !held.lease.urgent(); };
    queue_.insert(std::ranges::find_if(queue_, overtaken), {lease, timeline_.now()});
  }
  StartLeases();
  if (!orders.revoked().empty()) Send({});
}

void SimulatedWorker::StartLeases() {
  while (!queue_.empty() && std::cmp_less(running_.size(), traits_.threads)) {
    const uint64_t id = queue_.front().lease.id();
    Held& held = running_[id] = std::move(queue_.front());
    queue_.pop_front();

    const Mishap mishap = cluster_.MishapOf(held.lease.task());
    held.hangs = mishap == Mishap::kHang;
    if (held.hangs) continue;
    ToyResult computed =
        ComputeToy(held.lease.task(), traits_.speed * cluster_.Jitter(), traits_.liar);
    v1::Completion completion;
    completion.set_lease(id);
    completion.set_run_seconds(computed.seconds);
    *completion.mutable_result() = std::move(computed.result);
    if (traits_.garbles) completion.mutable_result()->clear_kind();
    if (mishap == Mishap::kError) completion.set_error("out of luck");
    After(computed.seconds, [this, mishap, completion = std::move(completion)] {
      if (!running_.contains(completion.lease())) return;
      if (mishap == Mishap::kCrash) {
        Crash(0.5);
      } else {
        Finish(completion);
      }
    });
  }
}

void SimulatedWorker::Finish(v1::Completion completion) {
  completion.set_held_seconds(timeline_.now() - running_.at(completion.lease()).received_at);
  running_.erase(completion.lease());
  StartLeases();
  v1::Report report;
  *report.add_completions() = std::move(completion);
  Send(std::move(report));
}

void SimulatedWorker::Send(v1::Report report) {
  for (const auto& [id, held] : running_) {
    v1::Progress& progress = *report.add_running();
    progress.set_lease(id);
    progress.set_pulses(held.hangs ? 0 : ++pulses_);
  }
  cluster_.Report(connection_, std::move(report));
}

}  // namespace deme::simulation
