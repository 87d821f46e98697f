#include "core/models/creatures/evolution/conversions.h"

#include <algorithm>
#include <cmath>

#include "core/models/creatures/evolution/refusal.h"

namespace deme::evolution {
namespace {

// The schema's bounds on `hidden_units` and `ground_senses`.
constexpr uint32_t kMaxHiddenUnits = 128;
constexpr uint32_t kMaxInputs = voxel::kBaseInputs + 16;

// The simulation's enumerations list their values in the schema's order.
static_assert(static_cast<int>(voxel::Terrain::Kind::kGaps) == v1::Terrain::Kind_MAX);
static_assert(static_cast<int>(voxel::Objective::kEfficiency) == v1::Evolution::Objective_MAX);
static_assert(static_cast<int>(voxel::TerrainScore::kWorst) == v1::Evolution::TerrainScore_MAX);

// Too large a number stays too large, for `SettingsFault` to find.
int Clamped(uint32_t number) { return static_cast<int>(std::min(number, 1U << 30)); }

voxel::CellWorld WorldOf(const v1::World& message) {
  voxel::CellWorld world{.width = Clamped(message.width()), .height = Clamped(message.height())};
  world.solid.assign(message.solid().begin(), message.solid().end());
  if (message.has_start_x() || message.has_start_y()) {
    world.start = {.x = Clamped(message.start_x()), .y = Clamped(message.start_y())};
  }
  return world;
}

voxel::Terrain TerrainOf(const v1::Terrain& message) {
  voxel::Terrain terrain{.kind = static_cast<voxel::Terrain::Kind>(message.kind()),
                         .run_up = message.run_up(),
                         .gradient = message.gradient(),
                         .height = message.height(),
                         .width = message.width(),
                         .spacing = message.spacing()};
  if (message.has_file()) terrain.world = WorldOf(message.file());
  return terrain;
}

voxel::Physics PhysicsOf(const v1::Physics& message) {
  return {.gravity = message.gravity(),
          .friction = message.friction(),
          .mass = message.mass(),
          .rigid_stiffness = message.rigid_stiffness(),
          .soft_stiffness = message.soft_stiffness(),
          .muscle_stiffness = message.muscle_stiffness(),
          .damping = message.damping(),
          .min_rest_length = message.min_rest_length(),
          .max_rest_length = message.max_rest_length(),
          .physics_rate = Clamped(message.physics_rate()),
          .control_rate = Clamped(message.control_rate()),
          .clock_rate = message.clock_rate(),
          .max_penetration = message.max_penetration()};
}

absl::Status CheckBrain(const v1::Creature& creature) {
  if (creature.inputs() < voxel::kBaseInputs || creature.inputs() > kMaxInputs) {
    return Refusal("the brain has ", creature.inputs(), " inputs, but needs ", voxel::kBaseInputs,
                   " to ", kMaxInputs);
  }
  if (creature.hidden_units() < 1 || creature.hidden_units() > kMaxHiddenUnits) {
    return Refusal("the brain has ", creature.hidden_units(), " hidden units, but needs 1 to ",
                   kMaxHiddenUnits);
  }
  const voxel::BrainShape brain{.inputs = Clamped(creature.inputs()),
                                .hidden_units = Clamped(creature.hidden_units()),
                                .outputs = static_cast<int>(creature.body().cells().size())};
  if (creature.weights_size() != brain.weights()) {
    return Refusal("the brain has ", creature.weights_size(), " weights, but ", brain.inputs,
                   " inputs, ", brain.hidden_units, " hidden units and ", brain.outputs,
                   " cells need ", brain.weights());
  }
  for (int i = 0; i < creature.weights_size(); ++i) {
    if (!std::isfinite(creature.weights(i)))
      return Refusal("weight ", i, " is not a finite number");
  }
  return absl::OkStatus();
}

absl::Status CheckFits(const char* key, uint32_t needed, uint32_t given) {
  if (needed == given) return absl::OkStatus();
  return Refusal("it needs evolution.", key, " to be ", needed, ", not ", given);
}

absl::Status CheckGrid(const v1::Body& body, const v1::Evolution& settings) {
  DEME_RETURN_IF_ERROR(CheckFits("width", body.width(), settings.width()));
  return CheckFits("height", body.height(), settings.height());
}

}  // namespace

voxel::TrialSettings TrialSettingsOf(const v1::Evolution& settings) {
  voxel::TrialSettings trial{
      .width = Clamped(settings.width()),
      .height = Clamped(settings.height()),
      .hidden_units = Clamped(settings.hidden_units()),
      .ground_senses = Clamped(settings.ground_senses()),
      .settle_time = settings.settle_time(),
      .trial_time = settings.trial_time(),
      .objective = static_cast<voxel::Objective>(settings.objective()),
      .terrain_score = static_cast<voxel::TerrainScore>(settings.terrain_score()),
      .physics = PhysicsOf(settings.physics())};
  for (const v1::Terrain& terrain : settings.terrain())
    trial.terrains.push_back(TerrainOf(terrain));
  return trial;
}

v1::Evolution FittedTo(const v1::Creature& creature, v1::Evolution settings) {
  settings.set_width(creature.body().width());
  settings.set_height(creature.body().height());
  settings.set_hidden_units(creature.hidden_units());
  settings.set_ground_senses(creature.inputs() - voxel::kBaseInputs);
  return settings;
}

absl::Status CheckBody(const v1::Body& body) {
  if (std::min(body.width(), body.height()) < voxel::kMinSide ||
      std::max(body.width(), body.height()) > voxel::kMaxSide) {
    return Refusal("the body has ", body.height(), " rows and ", body.width(),
                   " columns, but needs ", voxel::kMinSide, " to ", voxel::kMaxSide, " of each");
  }
  const size_t cells = size_t{body.width()} * body.height();
  if (body.cells().size() != cells) {
    return Refusal("the body has ", body.cells().size(), " codes for ", cells, " cells");
  }
  const std::string_view broken = voxel::BrokenRule(BodyOf(body));
  return broken.empty() ? absl::OkStatus() : Refusal(std::string(broken));
}

absl::Status CheckBody(const v1::Body& body, const v1::Evolution& settings) {
  DEME_RETURN_IF_ERROR(CheckBody(body));
  return CheckGrid(body, settings);
}

absl::Status CheckCreature(const v1::Creature& creature) {
  if (creature.physics_version() != voxel::kPhysicsVersion) {
    return Refusal("the creature has physics version ", creature.physics_version(),
                   ", but this program has version ", voxel::kPhysicsVersion);
  }
  DEME_RETURN_IF_ERROR(CheckBody(creature.body()));
  return CheckBrain(creature);
}

absl::Status CheckCreature(const v1::Creature& creature, const v1::Evolution& settings) {
  DEME_RETURN_IF_ERROR(CheckCreature(creature));
  DEME_RETURN_IF_ERROR(CheckGrid(creature.body(), settings));
  DEME_RETURN_IF_ERROR(CheckFits("hidden_units", creature.hidden_units(), settings.hidden_units()));
  return CheckFits("ground_senses", creature.inputs() - voxel::kBaseInputs,
                   settings.ground_senses());
}

voxel::Body BodyOf(const v1::Body& body) {
  voxel::Body result{.width = Clamped(body.width()), .height = Clamped(body.height())};
  std::ranges::transform(body.cells(), result.cells.begin(),
                         [](char code) { return static_cast<voxel::Material>(code); });
  return result;
}

v1::Body BodyMessage(const voxel::Body& body) {
  v1::Body message;
  message.set_width(body.width);
  message.set_height(body.height);
  message.set_cells(body.cells.data(), body.size());
  return message;
}

voxel::Genome GenomeOf(const v1::Creature& creature) {
  return {.body = BodyOf(creature.body()),
          .weights = {creature.weights().begin(), creature.weights().end()}};
}

v1::Creature CreatureOf(const voxel::Genome& genome, const voxel::BrainShape& brain) {
  v1::Creature creature;
  creature.set_physics_version(voxel::kPhysicsVersion);
  *creature.mutable_body() = BodyMessage(genome.body);
  creature.set_inputs(brain.inputs);
  creature.set_hidden_units(brain.hidden_units);
  creature.mutable_weights()->Add(genome.weights.begin(), genome.weights.end());
  return creature;
}

voxel::TrialSettings AtQuarterStep(voxel::TrialSettings settings) {
  settings.physics.physics_rate *= 4;
  return settings;
}

bool OwesScoreToIntegrator(float fitness, float fine_fitness) {
  return std::isnan(fine_fitness) || fitness - fine_fitness > std::abs(fitness) / 5;
}

}  // namespace deme::evolution
