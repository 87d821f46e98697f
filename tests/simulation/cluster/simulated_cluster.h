#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "coordinator/scheduling/scheduler.h"
#include "core/math/random.h"
#include "core/store/store.h"
#include "tests/simulation/cluster/simulated_worker.h"
#include "tests/simulation/cluster/timeline.h"

namespace deme::simulation {

// Seconds of the coordinator's one core, messages included.
struct CoordinatorCosts {
  // Half when it is sent, and half when its result comes.
  double task = 0;
  // As a share of the work that a block's result, or that of some islands, stands for.
  double block_share = 0;
  // For each trial of a spread run. All of it is spent while the workers wait for the next round.
  double trial = 0;
  // For saving a spread run, which also waits.
  double save = 0;
};

struct ClusterTraits {
  uint64_t seed = 1;
  CoordinatorOptions options;
  CoordinatorCosts costs;
  // One way.
  double latency = 1e-4;
  // Task times vary by this share either way.
  double jitter = 0.05;
  // Chances per message.
  double delay_chance = 0;
  double duplicate_chance = 0;
  // Each of the coordinator's chores takes up to this long.
  double chore_seconds = 0;
};

// The real scheduler and store, with a simulated clock, network and workers.
class SimulatedCluster {
 public:
  using Event = std::function<void(Scheduler&, double now)>;

  explicit SimulatedCluster(const ClusterTraits& traits);

  SimulatedWorker& AddWorker(WorkerTraits traits);
  // Loses all that was not committed, and starts again after `seconds`.
  void CrashCoordinator(double seconds);
  // The same in good order, as after SIGTERM.
  void StopCoordinator(double seconds);
  // Replicate `replicate` of condition 0 of the job with this seed meets `mishap` on every worker.
  void SetPoison(uint64_t seed, int64_t replicate, Mishap mishap) {
    poison_[seed] = {replicate, mishap};
  }
  void CalmNetwork() {
    traits_.delay_chance = traits_.duplicate_chance = traits_.chore_seconds = 0;
    has_slow_links_ = false;
  }

  // These need the coordinator to be up.
  JobId Submit(const v1::Experiment& experiment, const std::string& request_id = "",
               const std::string& person = "");
  // Only begins to cancel or pause a job that is at work.
  absl::Status Control(JobId job, v1::JobAction action);
  absl::Status Readmit(const std::string& worker);
  absl::Status Continue(JobId job, const v1::Experiment& experiment);
  // Runs for `seconds` at most, until the job is neither queued nor running.
  v1::JobStatus Await(JobId job, double seconds = 3600);

  // Whether the store holds every run of `experiment` exactly once, with the right end, apart from
  // a poisoned run, which must have failed.
  absl::Status CheckResults(JobId job, const v1::Experiment& experiment);

  // Finished runs in the store, by condition.
  std::map<int64_t, int64_t> FinishedRuns(JobId job, int64_t last_step);

  // Whether no message is still on its way up from before `CalmNetwork`.
  bool AreLinksClear() const { return timeline_.now() >= links_clear_at_; }
  bool up() const { return scheduler_.has_value(); }
  Scheduler& scheduler() { return *scheduler_; }
  Executions& executions() { return executions_; }
  Store& store() { return *store_; }
  Timeline& timeline() { return timeline_; }
  std::deque<SimulatedWorker>& workers() { return workers_; }
  double coordinator_seconds() const { return coordinator_seconds_; }

  // For workers.
  void Dial(const std::shared_ptr<Connection>& connection, const v1::Hello& hello);
  void Report(const std::shared_ptr<Connection>& connection, v1::Report report,
              std::vector<ProgramRun> finished);
  void SendUp(const std::shared_ptr<Connection>& connection, Event event, double cost = 0);
  Poison PoisonOf(const v1::Task& task) const;
  Mishap MishapOf(const v1::Task& task) const;
  double Jitter() { return 1 + traits_.jitter * (2 * random_.Uniform() - 1); }

 private:
  void StartCoordinator();
  void Tick();
  void Commit();
  void Handle(const Event& event);
  void Do(Chore chore);
  void SendDown(const std::shared_ptr<Connection>& connection, Timeline::Action action);
  void HangUp(const std::shared_ptr<Connection>& connection, bool may_return);
  double Arrival(double& last_arrival);
  // Queues `seconds` of work on the coordinator's core, and gives the time at which it is done.
  double Spend(double seconds);

  ClusterTraits traits_;
  Random random_;
  Timeline timeline_;
  std::unique_ptr<Store> store_;
  std::optional<Scheduler> scheduler_;
  // Counts crashes, so that what one coordinator began does not reach the next.
  int life_ = 0;
  bool has_slow_links_ = true;
  double links_clear_at_ = 0;
  int64_t ticks_ = 0;
  // Counts commits: only they can come with a change of a job's state.
  int64_t commits_ = 0;
  double busy_until_ = 0;
  double coordinator_seconds_ = 0;
  std::map<SessionId, std::shared_ptr<Connection>> connections_;
  std::deque<SimulatedWorker> workers_;
  std::map<uint64_t, Poison> poison_;
  Executions executions_;
};

}  // namespace deme::simulation
