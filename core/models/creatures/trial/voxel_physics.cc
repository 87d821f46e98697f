// deme's own physics, with a network for a brain.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/base/refusal.h"
#include "core/models/creatures/trial/physics.h"
#include "core/models/creatures/voxel/evaluator.h"
#include "core/models/creatures/voxel/reference.h"
#include "core/models/creatures/voxel/replay.h"

namespace deme::evolution {
namespace {

// The widest vectors of any worker, and a multiple of the others.
constexpr int64_t kLanes = 16;
// Physics steps times cells of the grid; the default trial has 42,000.
constexpr double kMaxReplayWork = 5e7;
constexpr int kMaxReplayFrames = 1000;

TrialResult ResultOf(const voxel::Outcome& outcome) {
  return {outcome.fitness,     outcome.invalid, outcome.invalid_time, outcome.mean_contact,
          outcome.mean_height, outcome.reached, outcome.steps};
}

// A frame has the corners of the whole lattice.
Replay::Object RobotOf(const voxel::Body& body) {
  Replay::Object robot = {.name = "robot"};
  for (int cell = 0; cell < body.size(); ++cell) {
    if (body.cells[cell] == voxel::Material::kEmpty) continue;
    const int upper = cell + cell / body.width;
    const int lower = upper + body.width + 1;
    robot.cells.push_back(
        {static_cast<int>(body.cells[cell]), {upper, upper + 1, lower + 1, lower}, cell});
  }
  return robot;
}

std::vector<int> WeightOwners(const voxel::BrainShape& shape) {
  std::vector<int> owners;
  for (int unit = 1; unit <= shape.hidden_units; ++unit)
    owners.insert(owners.end(), shape.inputs + 1, -unit);
  for (int cell = 0; cell < shape.outputs; ++cell)
    owners.insert(owners.end(), shape.hidden_units + 1, cell);
  return owners;
}

// Replaces the moment before.
void NoteMoment(const voxel::ReferenceTrial& trial, const voxel::Body& body,
                const voxel::Physics& physics, Moment& moment) {
  const voxel::Scorekeeper& score = trial.score();
  moment = {.step = score.step(),
            .time = static_cast<double>(score.step()) / physics.control_rate,
            .reward = score.fitness() - moment.score,
            .score = score.fitness()};
  const double per_second = physics.physics_rate;
  for (const int corner : trial.body().corners()) {
    const voxel::Mass& mass = trial.body().masses()[corner];
    moment.robot.push_back({mass.position.x, mass.position.y, mass.velocity.x * per_second,
                            mass.velocity.y * per_second, trial.body().Touches(corner)});
  }
  for (int cell = 0; cell < body.size() && moment.step > 0; ++cell) {
    if (IsMuscle(body.cells[cell])) moment.commands.push_back(trial.commands()[cell]);
  }
}

class VoxelPhysics final : public Physics {
 public:
  explicit VoxelPhysics(const TrialSetup& setup)
      : Physics(setup, {.lanes = kLanes,
                        .invalid_merit = voxel::kInvalidFitness,
                        .weight_owners = WeightOwners(setup.brain())}) {}

  absl::Status CheckBody(const voxel::Body& body) const override {
    const std::string_view broken = voxel::BrokenRule(body);
    return broken.empty() ? absl::OkStatus() : Refusal(std::string(broken));
  }

  absl::StatusOr<std::vector<TrialResult>> Play(std::span<const Trial> trials,
                                                Watch& watch) override {
    std::vector<TrialResult> results;
    while (results.size() < trials.size()) {
      const std::span<const Trial> rest = trials.subspan(results.size());
      const auto differs = std::ranges::find_if(rest, [&](const Trial& trial) {
        return trial.disturbance != rest.front().disturbance || trial.tracer || trial.replay;
      });
      DEME_RETURN_IF_ERROR(differs == rest.begin()
                               ? PlayWatched(rest.front(), results, watch)
                               : PlayInLanes({rest.begin(), differs}, results, watch));
    }
    return results;
  }

 private:
  voxel::TrialSettings SettingsFor(Disturbance disturbance) const {
    voxel::TrialSettings settings = setup();
    if (disturbance != Disturbance::kNoise) settings.noise = {};
    if (disturbance == Disturbance::kCheck) settings.physics.physics_rate *= 4;
    return settings;
  }

  absl::Status PlayInLanes(std::span<const Trial> trials, std::vector<TrialResult>& results,
                           Watch& watch) {
    std::vector<const voxel::Genome*> genomes;
    std::vector<voxel::TrialSeed> seeds;
    for (const Trial& trial : trials) {
      genomes.push_back(&trial.genome);
      seeds.push_back({trial.seed, trial.number});
    }
    std::optional<voxel::Evaluator>& evaluator = evaluators_[trials.front().disturbance];
    if (!evaluator) evaluator.emplace(SettingsFor(trials.front().disturbance));
    std::vector<voxel::Outcome> outcomes(trials.size());
    if (!evaluator->Evaluate(genomes, outcomes, watch, seeds)) return Cancelled();
    std::ranges::transform(outcomes, std::back_inserter(results), ResultOf);
    return absl::OkStatus();
  }

  // The reference gives the lanes' bits, and can be seen between its steps.
  absl::Status PlayWatched(const Trial& trial, std::vector<TrialResult>& results,
                           Watch& watch) const {
    const voxel::TrialSettings settings = SettingsFor(trial.disturbance);
    const double steps =
        (settings.settle_time + settings.trial_time) * settings.physics.physics_rate;
    if (trial.replay != nullptr && steps * settings.width * settings.height > kMaxReplayWork) {
      return absl::OutOfRangeError("this trial has too many physics steps to replay");
    }
    Moment moment;
    const auto trace = [&](const voxel::ReferenceTrial& running) {
      if (trial.tracer == nullptr) return;
      NoteMoment(running, trial.genome.body, settings.physics, moment);
      (*trial.tracer)(moment);
    };
    std::optional<voxel::Replay> played = voxel::ReplayTrial(
        settings, trial.genome, {kMaxReplayFrames, {trial.seed, trial.number}, trace}, watch);
    if (!played) return Cancelled();
    results.push_back(ResultOf(played->outcome));
    if (Replay* replay = trial.replay) {
      replay->fell = played->fell;
      replay->objects = {RobotOf(trial.genome.body)};
      replay->frames = std::move(played->frames);
      replay->settled_frame = played->settled_frame;
      replay->ground = std::move(played->ground);
    }
    return absl::OkStatus();
  }

  std::map<Disturbance, std::optional<voxel::Evaluator>> evaluators_;
};

}  // namespace

std::unique_ptr<Physics> MakeVoxelPhysics(const TrialSetup& setup) {
  return std::make_unique<VoxelPhysics>(setup);
}

}  // namespace deme::evolution
