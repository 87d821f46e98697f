// deme's own physics, with a network for a brain.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/refusal.h"
#include "core/math/float_mode.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/physics.h"
#include "core/models/creatures/evolution/scoring.h"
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

absl::StatusOr<std::vector<TrialResult>> Evaluate(voxel::Evaluator& evaluator,
                                                  std::span<const Trial> trials, Watch& watch) {
  std::vector<const voxel::Genome*> genomes;
  std::vector<voxel::TrialSeed> seeds;
  for (const Trial& trial : trials) {
    genomes.push_back(&trial.genome);
    seeds.push_back({trial.seed, trial.number});
  }
  std::vector<voxel::Outcome> outcomes(trials.size());
  if (!evaluator.Evaluate(genomes, outcomes, watch, seeds)) return Cancelled();
  std::vector<TrialResult> results(outcomes.size());
  std::ranges::transform(outcomes, results.begin(), ResultOf);
  return results;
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
  explicit VoxelPhysics(const v1::Evolution& settings)
      : settings_(TrialSettingsOf(settings)),
        traits_{.engine = "creatures",
                .lanes = kLanes,
                .invalid_merit = voxel::kInvalidFitness,
                .weight_owners = WeightOwners(settings_.brain()),
                .terrains = std::max(1, static_cast<int>(settings_.terrains.size()))} {}

  const Traits& traits() const override { return traits_; }

  absl::Status CheckSettings(const v1::Evolution& settings) const override {
    for (const auto& [key, is_given] :
         {std::pair("brain", settings.has_brain()), std::pair("world", settings.has_world()),
          std::pair("give_up", GivesUp(settings))}) {
      if (is_given)
        return Refusal("evolution.", key, ": this is for a task, so it needs evolution.task");
    }
    if (std::min(settings.width(), settings.height()) < voxel::kMinSide) {
      const char* side = settings.width() < voxel::kMinSide ? "width" : "height";
      const char* given = settings.has_body() ? "body" : side;
      return Refusal("evolution.", given, ": without evolution.task, the grid's ", side,
                     " must be at least ", voxel::kMinSide);
    }
    const std::string fault = voxel::SettingsFault(settings_);
    return fault.empty() ? absl::OkStatus() : Refusal("evolution.", fault);
  }

  absl::Status CheckBody(const voxel::Body& body) const override {
    const std::string_view broken = voxel::BrokenRule(body);
    return broken.empty() ? absl::OkStatus() : Refusal(std::string(broken));
  }

  absl::Status CheckBrain(const v1::Creature& creature) const override {
    if (creature.has_task()) {
      return Refusal("the creature was bred for ", creature.task(), ", so it needs evolution.task");
    }
    DEME_RETURN_IF_ERROR(CheckPhysicsVersion(creature, voxel::kPhysicsVersion));
    DEME_RETURN_IF_ERROR(
        CheckFits("hidden_units", creature.hidden_units(), settings_.hidden_units));
    return CheckFits("ground_senses", creature.inputs() - voxel::kBaseInputs,
                     settings_.ground_senses);
  }

  void Label(RunSeed /*seed*/, v1::Creature& creature) const override {
    creature.set_physics_version(voxel::kPhysicsVersion);
    creature.set_inputs(settings_.brain().inputs);
    creature.set_hidden_units(settings_.hidden_units);
  }

  absl::StatusOr<std::vector<TrialResult>> Try(std::span<const Trial> trials,
                                               Watch& watch) override {
    if (!evaluator_) evaluator_.emplace(settings_);
    return Evaluate(*evaluator_, trials, watch);
  }

  absl::StatusOr<std::vector<TrialResult>> Examine(
      std::span<const Trial> trials, std::span<v1::EvolutionRecord::Champion* const> champions,
      Watch& watch) override {
    voxel::Evaluator fine(AtQuarterStep(settings_));
    DEME_ASSIGN_OR_RETURN(std::vector<TrialResult> results, Evaluate(fine, trials, watch));
    for (size_t i = 0; i < results.size(); ++i) {
      champions[i]->set_fine_fitness(results[i].valid() ? static_cast<float>(results[i].fitness)
                                                        : NAN);
    }
    return results;
  }

  bool IsExamined(const v1::EvolutionRecord::Champion& champion) const override {
    return champion.has_fine_fitness();
  }

  absl::StatusOr<Replay> Play(const Trial& trial, int terrain, Watch& watch) override {
    const double steps =
        (settings_.settle_time + settings_.trial_time) * settings_.physics.physics_rate;
    if (steps * settings_.width * settings_.height > kMaxReplayWork) {
      return absl::OutOfRangeError("this trial has too many physics steps to replay");
    }
    std::optional<voxel::Replay> played =
        voxel::ReplayTrial(settings_, trial.genome, {terrain, kMaxReplayFrames}, watch);
    if (!played) return Cancelled();
    Replay replay = {.body = trial.genome.body,
                     .result = ResultOf(played->outcome),
                     .fell = played->fell,
                     .objects = {RobotOf(trial.genome.body)},
                     .settled_frame = played->settled_frame,
                     .ground = std::move(played->ground)};
    for (voxel::Frame& frame : played->frames) {
      replay.frames.push_back({frame.time, std::move(frame.corners), std::move(frame.commands),
                               frame.centre, frame.distance, frame.score});
    }
    return replay;
  }

  absl::Status Trace(const Trial& trial, const Tracer& tracer, Watch& watch) override {
    const StandardFloatMode float_mode;
    const voxel::StepConstants rules(settings_);
    const std::optional<voxel::Ground> ground = std::move(GroundsOf(settings_).front());
    voxel::ReferenceTrial running(rules, ground ? &*ground : nullptr, trial.genome,
                                  {trial.seed, trial.number});
    Moment moment;
    do {
      NoteMoment(running, trial.genome.body, settings_.physics, moment);
      tracer(moment);
      if (running.score().over()) return absl::OkStatus();
    } while (running.Advance(watch));
    return Cancelled();
  }

 private:
  voxel::TrialSettings settings_;
  Traits traits_;
  // Made when it is first needed, since a coordinator never needs it.
  std::optional<voxel::Evaluator> evaluator_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Physics>> MakeVoxelPhysics(const v1::Evolution& settings) {
  return std::make_unique<VoxelPhysics>(settings);
}

}  // namespace deme::evolution
