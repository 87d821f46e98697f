// deme's own physics, with a network for a brain.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/physics.h"
#include "core/models/creatures/voxel/evaluator.h"
#include "core/models/creatures/voxel/replay.h"

namespace deme::evolution {
namespace {

// The widest vectors of any worker, and a multiple of the others.
constexpr int64_t kLanes = 16;
// Physics steps times cells of the grid; the default trial has 42,000.
constexpr double kMaxReplayWork = 5e7;
constexpr int kMaxReplayFrames = 1000;

TrialResult ResultOf(const voxel::Outcome& outcome) {
  return {outcome.fitness, outcome.invalid, outcome.invalid_time, outcome.mean_contact,
          outcome.mean_height};
}

absl::StatusOr<std::vector<TrialResult>> Evaluate(voxel::Evaluator& evaluator,
                                                  std::span<const Trial> trials, Watch& watch) {
  std::vector<const voxel::Genome*> genomes;
  genomes.reserve(trials.size());
  for (const Trial& trial : trials) genomes.push_back(&trial.genome);
  std::vector<voxel::Outcome> outcomes(trials.size());
  if (!evaluator.Evaluate(genomes, outcomes, watch)) return Cancelled();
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

class VoxelPhysics final : public Physics {
 public:
  explicit VoxelPhysics(const v1::Evolution& settings) : settings_(TrialSettingsOf(settings)) {}

  Traits traits() const override {
    return {.engine = "evolution",
            .lanes = kLanes,
            .invalid_merit = voxel::kInvalidFitness,
            .weights = settings_.brain().weights(),
            .terrains = std::max(1, static_cast<int>(settings_.terrains.size()))};
  }

  absl::Status CheckSettings(const v1::Evolution& settings) const override {
    if (settings.has_brain() || settings.has_world()) {
      return Refusal(settings.has_brain() ? "evolution.brain" : "evolution.world",
                     ": this is for a task, so it needs evolution.task");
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

 private:
  voxel::TrialSettings settings_;
  // Made when it is first needed, since a coordinator never needs it.
  std::optional<voxel::Evaluator> evaluator_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Physics>> MakeVoxelPhysics(const v1::Evolution& settings) {
  return std::make_unique<VoxelPhysics>(settings);
}

}  // namespace deme::evolution
