#include "tests/simulation/cluster/simulated_cluster.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "core/model/job_state.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {
namespace {

constexpr double kTickSeconds = 0.1;
constexpr int kTicksPerCommit = 20;
constexpr double kRedialSeconds = 1;
// Between two fragments of a message on a slow link.
constexpr double kFragmentSeconds = 0.5;

// The store is in memory, so only a fault of the scheduler can make it fail.
void Require(const absl::Status& status) {
  if (status.ok()) return;
  std::cerr << status << '\n';
  std::abort();
}

// Of the toy's work in chores, only a save gives signs of life.
struct SaveWatch : ChoreWatch {
  bool Pulse() override { return saw_save = true; }
  bool saw_save = false;
};

}  // namespace

SimulatedCluster::SimulatedCluster(const ClusterTraits& traits)
    : traits_(traits), random_({traits.seed, 0}, 1), store_(*Store::Open(":memory:")) {
  StartCoordinator();
  Tick();
}

SimulatedWorker& SimulatedCluster::AddWorker(WorkerTraits traits) {
  if (traits.name.empty()) traits.name = absl::StrCat("w", workers_.size());
  return workers_.emplace_back(*this, std::move(traits));
}

void SimulatedCluster::StartCoordinator() {
  scheduler_.emplace(*store_, ToyWorkload, traits_.options);
  Handle([](Scheduler& scheduler, double now) { Require(scheduler.Restore(now)); });
}

void SimulatedCluster::CrashCoordinator(double seconds) {
  if (!up()) return;
  scheduler_.reset();
  store_->Discard();
  executions_.Discard();
  ++life_;
  for (const auto& [session, connection] : std::exchange(connections_, {}))
    HangUp(connection, true);
  timeline_.After(seconds, [this] { StartCoordinator(); });
}

void SimulatedCluster::StopCoordinator(double seconds) {
  if (!up()) return;
  Handle([](Scheduler& scheduler, double now) { scheduler.WindDownAll(now); });
  timeline_.Run(20, [this] { return !scheduler_->IsStopping(); });
  Commit();
  CrashCoordinator(seconds);
}

void SimulatedCluster::Commit() {
  Require(store_->Commit());
  executions_.Commit();
}

void SimulatedCluster::Tick() {
  timeline_.After(kTickSeconds, [this] { Tick(); });
  if (!up()) return;
  Handle([](Scheduler& scheduler, double now) { scheduler.Tick(now); });
  if (++ticks_ % kTicksPerCommit == 0) {
    Require(scheduler_->SaveProgress());
    Commit();
  }
}

void SimulatedCluster::Handle(const Event& event) {
  scheduler_->SetDate(timeline_.now());
  event(*scheduler_, timeline_.now());
  Effects effects = scheduler_->TakeEffects();
  Require(store_->Health());
  if (effects.commit) {
    Commit();
    ++commits_;
  }
  for (auto& [session, orders] : effects.orders) {
    const std::shared_ptr<Connection>& connection = connections_.at(session);
    v1::Orders sent = std::move(orders).Assemble();
    for (const v1::Lease& lease : sent.leases()) {
      Spend(traits_.costs.task / 2 +
            traits_.costs.trial * static_cast<double>(TrialsBegunBy(lease.task())));
    }
    SendDown(connection,
             [worker = connection->worker, sent = std::move(sent)] { worker->Hear(sent); });
  }
  for (const auto& [session, reason] : effects.dropped_workers) {
    HangUp(connections_.extract(session).mapped(), !absl::IsPermissionDenied(reason));
  }
  for (Chore& chore : effects.chores) Do(std::move(chore));
  for (auto& [id, task] : effects.disputes) {
    const ToyResult truth = ComputeToy(std::move(task).Assemble(), 1, false);
    timeline_.After(truth.seconds, [this, life = life_, dispute = id, truth] {
      if (life != life_) return;
      Handle([&](Scheduler& scheduler, double now) {
        scheduler.SettleDispute(dispute, truth.result, now);
      });
    });
  }
}

void SimulatedCluster::Do(Chore chore) {
  double seconds = traits_.chore_seconds > 0 ? traits_.chore_seconds * random_.Uniform() : 0;
  // The work comes first or last, as the thread that does it is quick or slow to start.
  SaveWatch watch;
  const bool is_done = seconds == 0 || random_.Chance(0.5);
  if (is_done) chore.work(watch);
  if (watch.saw_save) seconds += traits_.costs.save;
  timeline_.After(seconds, [=, this, life = life_]() mutable {
    if (life != life_) return;
    if (!is_done) chore.work(watch);
    Handle([&](Scheduler& scheduler, double now) { scheduler.Finish(chore, seconds, now); });
  });
}

double SimulatedCluster::Spend(double seconds) {
  coordinator_seconds_ += seconds;
  return busy_until_ = std::max(busy_until_, timeline_.now()) + seconds;
}

double SimulatedCluster::Arrival(double& last_arrival) {
  const double delay = random_.Chance(traits_.delay_chance) ? 3 * random_.Uniform() : 0;
  return last_arrival = std::max(last_arrival, timeline_.now() + traits_.latency + delay);
}

void SimulatedCluster::SendDown(const std::shared_ptr<Connection>& connection,
                                Timeline::Action action) {
  connection->last_arrival_down =
      std::max(connection->last_arrival_down, busy_until_ + traits_.latency);
  timeline_.At(Arrival(connection->last_arrival_down), [connection, action = std::move(action)] {
    connection->worker->OnConnection(connection, action);
  });
}

void SimulatedCluster::SendUp(const std::shared_ptr<Connection>& connection, Event event,
                              double cost) {
  timeline_.At(Arrival(connection->last_arrival_up), [=, this, event = std::move(event)] {
    timeline_.At(Spend(cost), [=, this] {
      if (connection->open && up()) Handle(event);
    });
  });
}

void SimulatedCluster::HangUp(const std::shared_ptr<Connection>& connection, bool may_return) {
  connection->open = false;
  SendDown(connection, [worker = connection->worker, may_return] {
    worker->Reconnect(may_return ? kRedialSeconds : 1e9);
  });
}

void SimulatedCluster::Dial(const std::shared_ptr<Connection>& connection, const v1::Hello& hello) {
  timeline_.At(Arrival(connection->last_arrival_up), [=, this] {
    if (!up()) return HangUp(connection, true);
    Handle([&](Scheduler& scheduler, double now) {
      const absl::StatusOr<SessionId> session = scheduler.Join(hello, now);
      if (!session.ok()) return HangUp(connection, false);
      connection->session = *session;
      connections_[*session] = connection;
    });
  });
}

void SimulatedCluster::Report(const std::shared_ptr<Connection>& connection, v1::Report report,
                              std::vector<ProgramRun> finished) {
  double cost = 0;
  for (const v1::Completion& completion : report.completions()) {
    const CoordinatorCosts& costs = traits_.costs;
    cost += costs.task / 2 + costs.block_share * completion.result().work();
  }
  const double crossing = has_slow_links_
                              ? connection->worker->traits().result_seconds *
                                    static_cast<double>(std::ranges::count_if(
                                        report.completions(), &v1::Completion::has_result))
                              : 0;
  for (int fragment = 1; fragment * kFragmentSeconds <= crossing; ++fragment) {
    double& last = connection->last_arrival_up;
    last = std::max(last, timeline_.now()) + kFragmentSeconds;
    links_clear_at_ = std::max(links_clear_at_, last);
    SendUp(connection, [connection](Scheduler& scheduler, double now) {
      scheduler.Heard(connection->session, now);
    });
  }
  const Event receive = [this, connection, sent = std::make_shared<v1::Report>(std::move(report)),
                         runs = std::make_shared<std::vector<ProgramRun>>(std::move(finished))](
                            Scheduler& scheduler, double now) {
    executions_.Add(std::exchange(*runs, {}));
    scheduler.Receive(connection->session, *sent, now);
  };
  SendUp(connection, receive, cost);
  if (random_.Chance(traits_.duplicate_chance)) SendUp(connection, receive, cost);
}

Poison SimulatedCluster::PoisonOf(const v1::Task& task) const {
  const TaskIdentity identity = IdentityOf(task);
  const auto found = poison_.find(identity.seed);
  return found == poison_.end() || identity.block.condition() != 0 ? Poison() : found->second;
}

Mishap SimulatedCluster::MishapOf(const v1::Task& task) const {
  const auto [replicate, mishap] = PoisonOf(task);
  const v1::Block block = IdentityOf(task).block;
  const int64_t run = replicate - block.first_replicate();
  return run >= 0 && run < block.runs() ? mishap : Mishap::kNone;
}

JobId SimulatedCluster::Submit(const v1::Experiment& experiment, const std::string& request_id,
                               const std::string& person) {
  v1::JobStatus identity;
  identity.mutable_owner()->set_name(person);
  identity.mutable_owner()->set_personal(!person.empty());
  absl::StatusOr<Scheduler::Submitted> submitted;
  Handle([&](Scheduler& scheduler, double now) {
    submitted = scheduler.Submit(*ToyWorkload(experiment), identity, request_id, now);
  });
  Require(submitted.status());
  return submitted->job;
}

absl::Status SimulatedCluster::Control(JobId job, v1::JobAction action) {
  absl::Status status;
  Handle(
      [&](Scheduler& scheduler, double now) { status = scheduler.Control(job, action, {}, now); });
  return status;
}

absl::Status SimulatedCluster::Readmit(const std::string& worker) {
  absl::Status status;
  Handle([&](Scheduler& scheduler, double) { status = scheduler.Readmit(worker, {}); });
  return status;
}

absl::Status SimulatedCluster::Continue(JobId job, const v1::Experiment& experiment) {
  absl::Status status;
  Handle([&](Scheduler& scheduler, double now) {
    status = scheduler.Continue(job, *ToyWorkload(experiment), {}, now);
  });
  return status;
}

v1::JobStatus SimulatedCluster::Await(JobId job, double seconds) {
  int64_t seen = -1;
  timeline_.Run(seconds, [&] {
    if (!up() || std::exchange(seen, commits_) == commits_) return false;
    return !IsActive(scheduler_->Status(job)->state());
  });
  return *scheduler_->Status(job);
}

std::map<int64_t, int64_t> SimulatedCluster::FinishedRuns(JobId job, int64_t last_step) {
  std::map<int64_t, int64_t> runs;
  Require(store_->Results(job)->Scan({}, [&](const v1::Stretch& stretch) {
    if (stretch.end_step() > last_step) runs[stretch.block().condition()] += stretch.block().runs();
    return absl::OkStatus();
  }));
  return runs;
}

absl::Status SimulatedCluster::CheckResults(JobId job, const v1::Experiment& experiment) {
  // In a search over a program, only a candidate fails.
  const auto poison = SearchesProgram(experiment) ? poison_.end() : poison_.find(experiment.seed());
  // Each run's end, or nothing for a failed run.
  using Ends = std::vector<std::optional<uint64_t>>;
  std::vector<Ends> found(experiment.conditions_size());
  int64_t step = 0;
  DEME_RETURN_IF_ERROR(store_->Results(job)->Scan({}, [&](const v1::Stretch& stretch) {
    Ends& ends = found.at(stretch.block().condition());
    if (stretch.first_step() != step ||
        std::cmp_not_equal(stretch.block().first_replicate(), ends.size())) {
      return absl::InternalError(
          absl::StrCat("a gap or overlap at ", stretch.block().ShortDebugString()));
    }
    const bool failed = !stretch.failure().empty();
    step = failed ? 0 : stretch.end_step() % EndStep(experiment, stretch.block().first_replicate());
    for (int64_t run = 0; step == 0 && run < stretch.block().runs(); ++run) {
      ends.push_back(failed ? std::nullopt : std::optional(EndOf(stretch, run)));
    }
    return absl::OkStatus();
  }));
  if (step != 0) return absl::InternalError("the last block is unfinished");
  for (int condition = 0; condition < experiment.conditions_size(); ++condition) {
    const std::vector<uint64_t> plain = ExpectedEnds(experiment, condition);
    Ends expected(plain.begin(), plain.end());
    if (condition == 0 && poison != poison_.end()) expected.at(poison->second.replicate).reset();
    if (found[condition] != expected) {
      return absl::InternalError(
          absl::StrCat("condition ", condition, " has wrong or missing runs"));
    }
  }
  return absl::OkStatus();
}

}  // namespace deme::simulation
