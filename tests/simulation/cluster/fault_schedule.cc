#include "tests/simulation/cluster/fault_schedule.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <vector>

#include "core/model/job_state.h"
#include "tests/simulation/cluster/simulated_cluster.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {
namespace {

constexpr char kLiar[] = "liar";
// Longer than any outage that a schedule starts.
constexpr double kHealSeconds = 20;
// Longer than it takes a slow link to deliver what it holds.
constexpr double kDrainSeconds = 3600;
// One slow thread takes 100 s for the longest step, and extensions can make hundreds of those.
constexpr double kLongestJobSeconds = 40000;

class FaultSchedule {
 public:
  explicit FaultSchedule(uint64_t seed)
      : random_({seed, 0}, 0),
        has_liar_(random_.Chance(0.2)),
        traits_(Traits(seed)),
        cluster_(traits_) {}

  absl::Status Run() {
    // The first can do everything. Others may refuse programs.
    for (int i = 0, workers = Between(1, 4); i < workers; ++i) {
      cluster_.AddWorker({.threads = Between(1, 3),
                          .speed = random_.Chance(0.2) ? 0.1 : 1,
                          .runs_programs = i == 0 || random_.Chance(0.7),
                          .result_seconds = random_.Chance(0.1) ? 12 * random_.Uniform() : 0});
    }
    if (has_liar_) {
      // Garbled answers would use up a program's attempts.
      const bool garbles = random_.Chance(0.3);
      cluster_.AddWorker(
          {.name = kLiar, .liar = true, .garbles = garbles, .runs_programs = !garbles});
    }
    Submit();
    for (int i = Between(0, 25); i > 0; --i) {
      cluster_.timeline().Run(random_.Chance(0.3) ? 0.01 * random_.Uniform()
                                                  : 2 * random_.Uniform());
      Disturb();
      DEME_RETURN_IF_ERROR(CheckSafety());
    }
    cluster_.CalmNetwork();
    cluster_.timeline().Run(kDrainSeconds, [this] { return cluster_.AreLinksClear(); });
    cluster_.timeline().Run(kHealSeconds);
    DEME_RETURN_IF_ERROR(CheckSafety());
    if (has_liar_) DEME_RETURN_IF_ERROR(CatchLiar());
    for (const auto& [job, experiment] : jobs_) {
      DEME_RETURN_IF_ERROR(WithContext(Finish(job), absl::StrCat("job ", job)));
    }
    DEME_RETURN_IF_ERROR(CheckSafety());
    return random_.Chance(0.3) ? CheckThatNoJobStarves() : absl::OkStatus();
  }

 private:
  int Between(int low, int high) { return low + static_cast<int>(random_.Below(high - low + 1)); }

  ClusterTraits Traits(uint64_t seed) {
    return {.seed = seed,
            .options = {.audit_share = has_liar_ ? 0.5 : 0.2 * random_.Below(3),
                        .large_bytes = random_.Chance(0.3) ? 1 : CoordinatorOptions().large_bytes},
            .latency = random_.Chance(0.3) ? 0.02 : 1e-4,
            .jitter = 0.3,
            .delay_chance = 0.01 * random_.Below(3),
            .duplicate_chance = 0.1 * random_.Below(2),
            .chore_seconds = random_.Chance(0.5)   ? 0
                             : random_.Chance(0.7) ? 0.01
                                                   : 1};
  }

  void Submit() {
    ToyJob toy{.seed = ++submitted_,
               .conditions = Between(1, 3),
               .replicates = random_.Chance(0.4) ? 1 : Between(2, 12),
               .last_step = Between(0, 12),
               .is_program = random_.Chance(0.4)};
    if (random_.Chance(0.5)) {
      toy.items = Between(1, 40);
      toy.round_steps = !toy.is_program && random_.Chance(0.3) ? 3 : 1;
    }
    if (toy.items > 0 && !toy.is_program) {
      if (random_.Chance(0.4)) toy.budget = Between(1, 20);
      toy.has_finals = random_.Chance(0.5);
      if (random_.Chance(0.3)) toy.megabytes = Between(1, 256);
      toy.trains = toy.round_steps == 1 && random_.Chance(0.4);
    }
    if (toy.is_program) {
      toy.granule = 1;
      toy.last_step = toy.items > 0 ? toy.last_step / 3 : 0;
      if (toy.items == 0 && random_.Chance(0.5)) toy.replicates *= 10;
    }
    const int steps = toy.conditions * toy.replicates * (toy.last_step + 1);
    toy.step_seconds = std::min(0.5, (0.1 + 15 * random_.Uniform()) / steps);
    if (steps <= 8 && random_.Chance(0.5)) toy.step_seconds = 3 + 7 * random_.Uniform();
    if (toy.trains && steps <= 40 && random_.Chance(0.7)) {
      toy.items = Between(1, 4);
      toy.granule = 1;
      toy.step_seconds = 1 + 9 * random_.Uniform();
    }

    v1::Experiment experiment = ToyExperiment(toy);
    experiment.set_max_attempts(Between(2, 4));
    experiment.set_task_timeout(1);
    experiment.set_priority(Between(1, 3));
    if (random_.Chance(0.1)) experiment.set_timeout(3);
    if (random_.Chance(0.2)) experiment.set_max_threads(Between(1, 3));
    const std::string person = random_.Chance(0.5) ? "" : absl::StrCat("person", Between(1, 2));
    if (random_.Chance(0.25)) {
      experiment.mutable_stop_when()->set_min_replicates(Between(2, 4));
      experiment.mutable_stop_when()->set_step(Between(1, 3));
    } else if (random_.Chance(0.2)) {
      cluster_.SetPoison(toy.seed, Between(0, toy.replicates - 1),
                         static_cast<Mishap>(Between(1, 3)));
      if (!SearchesProgram(experiment)) poisoned_.insert(toy.seed);
    }

    if (toy.is_program && (toy.items == 0 || experiment.has_stop_when()))
      fixed_length_.insert(toy.seed);

    const std::string request_id = absl::StrCat("request ", submitted_);
    jobs_[cluster_.Submit(experiment, request_id, person)] = experiment;
    if (random_.Chance(0.2)) {
      // The reply is lost in a crash, and the client asks again.
      cluster_.CrashCoordinator(0);
      cluster_.timeline().Run(0);
      cluster_.Submit(experiment, request_id, person);
    }
  }

  void Disturb() {
    SimulatedWorker& worker = cluster_.workers()[random_.Below(cluster_.workers().size())];
    const double seconds = random_.Chance(0.2) ? 14 : 2 * random_.Uniform();
    switch (random_.Below(7)) {
      case 0:
        return worker.Crash(seconds);
      case 1:
        return worker.Freeze(seconds);
      case 2:
        return worker.Leave(seconds);
      case 3:
        return random_.Chance(0.3) ? cluster_.StopCoordinator(seconds)
                                   : cluster_.CrashCoordinator(seconds);
      default:
        if (cluster_.up()) ChangeMind();
    }
  }

  void ChangeMind() {
    if (jobs_.empty() || random_.Chance(0.2)) return Submit();
    auto& [job, experiment] = *std::next(jobs_.begin(), random_.Below(jobs_.size()));
    if (random_.Chance(0.25)) {
      experiment.set_replicates(experiment.replicates() + Between(0, 3));
      experiment.mutable_evolution()->set_generations(
          experiment.evolution().generations() +
          (fixed_length_.contains(experiment.seed()) ? 0 : Between(0, 3)));
      if (const uint64_t budget = experiment.evolution().max_steps(); budget > 0)
        experiment.mutable_evolution()->set_max_steps(budget + Between(0, 5));
      refusal_.Update(cluster_.Continue(job, experiment));
    } else if (random_.Chance(0.1)) {
      refusal_.Update(cluster_.Control(job, v1::JOB_ACTION_DELETE));
      jobs_.erase(JobId{job});
    } else {
      const absl::Status status =
          cluster_.Control(job, random_.Chance(0.5) ? v1::JOB_ACTION_RESUME
                                                    : static_cast<v1::JobAction>(Between(1, 2)));
      if (!absl::IsFailedPrecondition(status)) refusal_.Update(status);
    }
  }

  bool LiarIsOut() {
    return std::ranges::any_of(cluster_.scheduler().Workers(0), [](const v1::WorkerStatus& worker) {
      return !worker.shut_out().empty();
    });
  }

  // What must hold at every moment.
  absl::Status CheckSafety() {
    DEME_RETURN_IF_ERROR(refusal_);
    DEME_RETURN_IF_ERROR(cluster_.executions().CheckNoneRepeats());
    if (!cluster_.up()) return absl::OkStatus();
    const std::vector<v1::JobStatus> statuses = cluster_.scheduler().Jobs();
    if (statuses.size() != jobs_.size()) return absl::InternalError("a job was lost or doubled");
    for (const v1::WorkerStatus& worker : cluster_.scheduler().Workers(0)) {
      if (!worker.shut_out().empty() && worker.name() != kLiar) {
        return absl::InternalError("an honest worker was shut out");
      }
    }
    for (const v1::JobStatus& status : statuses) {
      if (status.state() != v1::JOB_STATE_DONE) continue;
      if (status.done() != status.total()) return absl::InternalError("done is not the total");
      if (status.suspect().empty() && (!has_liar_ || LiarIsOut())) {
        DEME_RETURN_IF_ERROR(cluster_.CheckResults(status.id(), jobs_.at(status.id())));
      }
    }
    return absl::OkStatus();
  }

  absl::Status CatchLiar() {
    for (const auto& [job, experiment] : jobs_) cluster_.Await(job);
    cluster_.timeline().Run(kHealSeconds);
    // It is to be caught while a program that it has had a hand in is at work.
    const v1::Experiment program = ToyExperiment({.seed = ++submitted_,
                                                  .replicates = 8,
                                                  .last_step = 0,
                                                  .items = Between(0, 1) * 3,
                                                  .granule = 1,
                                                  .step_seconds = 1 + 4 * random_.Uniform(),
                                                  .is_program = true});
    const JobId at_work = cluster_.Submit(program);
    jobs_[at_work] = program;
    cluster_.timeline().Run(6 * random_.Uniform());
    AwaitBait();
    // The program may have kept it from the first.
    cluster_.Await(at_work);
    if (!LiarIsOut()) AwaitBait();
    return LiarIsOut() ? CheckSafety() : absl::InternalError("the liar was not caught");
  }

  void AwaitBait() {
    const v1::Experiment bait = ToyExperiment({.seed = ++submitted_, .replicates = 100});
    const JobId job = cluster_.Submit(bait);
    jobs_[job] = bait;
    cluster_.Await(job);
  }

  // Jobs of very long steps, and of very many short ones, hold every thread.
  absl::Status CheckThatNoJobStarves() {
    constexpr double kStartSeconds = 5;
    constexpr double kTurnSeconds = 60;
    std::vector<JobId> large;
    for (int i = Between(1, 3); i > 0; --i) {
      large.push_back(
          cluster_.Submit(ToyExperiment({.seed = ++submitted_,
                                         .replicates = random_.Chance(0.3) ? 1 : 10000,
                                         .last_step = 1000,
                                         .items = random_.Chance(0.5) ? 4096 : 0,
                                         .step_seconds = random_.Chance(0.7) ? 1e4 : 0.7})));
      cluster_.timeline().Run(4 * random_.Uniform());
    }
    const auto status = [this](JobId job) { return *cluster_.scheduler().Status(job); };
    const JobId small = cluster_.Submit(ToyExperiment({.seed = ++submitted_, .last_step = 0}));
    if (!cluster_.timeline().Run(kStartSeconds, [&] { return status(small).done() > 0; })) {
      return absl::InternalError("a small job did not start: " + status(small).ShortDebugString());
    }
    for (const JobId job : large) {
      const double before = status(job).running_seconds();
      const auto has_run = [&] { return status(job).running_seconds() > before + 1; };
      if (!cluster_.timeline().Run(kTurnSeconds, has_run)) {
        return absl::InternalError("a large job starves: " + status(job).ShortDebugString());
      }
    }
    return absl::OkStatus();
  }

  absl::Status Finish(JobId job) {
    v1::Experiment& experiment = jobs_.at(job);
    v1::JobStatus status = cluster_.Await(job);
    if (experiment.has_timeout()) {
      experiment.clear_timeout();
      DEME_RETURN_IF_ERROR(cluster_.Continue(job, experiment));
    } else if (status.state() != v1::JOB_STATE_DONE || !status.suspect().empty()) {
      DEME_RETURN_IF_ERROR(cluster_.Control(job, v1::JOB_ACTION_RESUME));
    }
    status = cluster_.Await(job, kLongestJobSeconds);
    const bool poisoned = poisoned_.contains(experiment.seed());
    if (status.state() != (poisoned ? v1::JOB_STATE_FAILED : v1::JOB_STATE_DONE) ||
        status.failed_runs() != (poisoned ? 1 : 0) || !status.suspect().empty()) {
      return absl::InternalError(absl::StrCat("it ended as ", status.ShortDebugString()));
    }
    return cluster_.CheckResults(job, experiment);
  }

  Random random_;
  bool has_liar_;
  ClusterTraits traits_;
  SimulatedCluster cluster_;
  uint64_t submitted_ = 0;
  std::map<JobId, v1::Experiment> jobs_;
  // By seed.
  std::set<uint64_t> poisoned_;
  std::set<uint64_t> fixed_length_;
  absl::Status refusal_;
};

}  // namespace

absl::Status RunFaultSchedule(uint64_t seed) {
  return WithContext(FaultSchedule(seed).Run(), absl::StrCat("schedule ", seed));
}

}  // namespace deme::simulation
