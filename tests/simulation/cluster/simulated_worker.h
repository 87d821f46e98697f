#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "coordinator/scheduling/pace.h"
#include "deme/v1/worker.pb.h"
#include "tests/simulation/cluster/timeline.h"
#include "tests/simulation/cluster/toy_program.h"
#include "worker/turns.h"

namespace deme::simulation {

class SimulatedCluster;
class SimulatedWorker;

// Like TCP, it delivers in order in each direction, and nothing once it is closed.
struct Connection {
  SimulatedWorker* worker = nullptr;
  SessionId session = 0;
  bool open = true;
  double last_arrival_up = 0;
  double last_arrival_down = 0;
};

struct WorkerTraits {
  std::string name;
  int threads = 1;
  double speed = 1;
  bool liar = false;
  bool garbles = false;
  // It flips a bit in the state of each training that pauses.
  bool damages_headways = false;
  bool runs_programs = true;
  // As with a full disk.
  bool fails_programs = false;
  // How long each of its results takes up its link.
  double result_seconds = 0;
};

// Speaks the worker's side of the protocol in simulated time.
class SimulatedWorker {
 public:
  SimulatedWorker(SimulatedCluster& cluster, WorkerTraits traits);

  // Each of these three is followed by a new connection after `seconds`.
  void Crash(double seconds);
  void Leave(double seconds);
  void Reconnect(double seconds);
  // Nothing goes in or out, and its connection stays open.
  void Freeze(double seconds);

  void Hear(const v1::Orders& orders);
  // Runs `action` now or when the worker thaws, unless `connection` has been replaced by then.
  void OnConnection(const std::shared_ptr<Connection>& connection, const Timeline::Action& action);

  const WorkerTraits& traits() const { return traits_; }
  size_t running() const { return running_.size(); }

 private:
  struct Held {
    v1::Lease lease;
    double received_at = 0;
    bool hangs = false;
    // The rest are for a lease that has started.
    double speed = 0;
    Attempt attempt;
    double earlier_seconds = 0;
    std::optional<double> running_since;
    // Names the event at which it is to finish.
    uint64_t alarm = 0;
  };

  void After(double seconds, Timeline::Action action);
  void Beat();
  void StartLeases();
  // What it comes to if it is broken off after `most_seconds`.
  Attempt Compute(const Held& held, double most_seconds) const;
  double RunSeconds(const Held& held) const;
  // These two add its answer to `answers_`.
  void Withdraw(uint64_t id);
  void Recall(uint64_t id);
  void ShareTurns();
  void Suspend(Held& held);
  void Finish(uint64_t id);
  void Send(v1::Report report);

  SimulatedCluster& cluster_;
  Timeline& timeline_;
  WorkerTraits traits_;
  std::shared_ptr<Connection> connection_;
  double frozen_until_ = 0;
  // What it would have done while frozen, in order.
  std::deque<Timeline::Action> held_up_;
  std::deque<Held> queue_;
  std::map<uint64_t, Held> running_;
  // For the next report.
  std::vector<Attempt> answers_;
  Turns<uint64_t> turns_;
  uint64_t pulses_ = 0;
  uint64_t alarms_ = 0;
};

}  // namespace deme::simulation
