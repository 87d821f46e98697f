#include "core/models/creatures/evolution/conversions.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "core/models/creatures/evolution/cppn.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/evolution/task_settings.h"

namespace deme::evolution {
namespace {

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

bool HasTaskOfItsOwn(const v1::Creature& creature) {
  return creature.settings().has_world() || HasRules(creature.settings());
}

}  // namespace

voxel::TrialSettings TrialSettingsOf(const v1::Evolution& settings) {
  voxel::TrialSettings trial{
      .width = Clamped(settings.width()),
      .height = Clamped(settings.height()),
      .hidden_units = Clamped(HiddenUnitsOf(settings)),
      .ground_senses = Clamped(settings.ground_senses()),
      .settle_time = settings.settle_time(),
      .trial_time = settings.trial_time(),
      .objective = static_cast<voxel::Objective>(settings.objective()),
      .terrain_score = static_cast<voxel::TerrainScore>(settings.terrain_score()),
      .physics = PhysicsOf(settings.physics()),
      .noise = {settings.noise().sensors(), settings.noise().muscles(), settings.noise().start()}};
  for (const v1::Terrain& terrain : settings.terrain())
    trial.terrains.push_back(TerrainOf(terrain));
  return trial;
}

absl::StatusOr<TrialSetup> SetupOf(const v1::Evolution& settings) {
  const v1::Evolution::GiveUp& give_up = settings.give_up();
  TrialSetup setup = {TrialSettingsOf(settings),
                      nullptr,
                      static_cast<brains::Kind>(BrainOf(settings)),
                      {give_up.after(), give_up.gain(), give_up.on_penetration()},
                      settings.trials(),
                      settings.checks()};
  if (!settings.has_task()) return setup;
  DEME_ASSIGN_OR_RETURN(gym::Scene scene, SceneOf(settings));
  setup.scene = std::make_shared<const gym::Scene>(std::move(scene));
  return setup;
}

TrialSetup SetupFor(const v1::Creature& creature, std::shared_ptr<const gym::Scene> scene) {
  return {{.width = Clamped(creature.body().width()),
           .height = Clamped(creature.body().height()),
           .hidden_units = Clamped(creature.hidden_units())},
          std::move(scene),
          static_cast<brains::Kind>(creature.brain())};
}

void AdoptTask(v1::Evolution& settings) {
  const v1::Creature& creature = settings.start_from();
  if (settings.has_task() || !HasTaskOfItsOwn(creature)) return;
  settings.set_task(creature.task());
  if (!settings.has_world() && creature.settings().has_world())
    *settings.mutable_world() = creature.settings().world();
  if (!HasRules(settings)) *settings.mutable_rules() = creature.settings().rules();
}

v1::Evolution FittedTo(const v1::Creature& creature, v1::Evolution settings) {
  settings.set_width(creature.body().width());
  settings.set_height(creature.body().height());
  if (creature.has_task()) {
    if (!settings.has_task() && !HasTaskOfItsOwn(creature)) settings.set_task(creature.task());
    settings.set_brain(creature.brain());
    if (creature.has_hidden_units()) settings.set_hidden_units(creature.hidden_units());
    return settings;
  }
  settings.set_hidden_units(creature.hidden_units());
  settings.set_ground_senses(creature.inputs() - voxel::kBaseInputs);
  return settings;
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
          .weights = {creature.weights().begin(), creature.weights().end()},
          .cppn = {creature.cppn().begin(), creature.cppn().end()}};
}

v1::Creature CreatureOf(const voxel::Genome& genome) {
  v1::Creature creature;
  *creature.mutable_body() = BodyMessage(genome.body);
  creature.mutable_weights()->Add(genome.weights.begin(), genome.weights.end());
  creature.mutable_cppn()->Add(genome.cppn.begin(), genome.cppn.end());
  return creature;
}

std::vector<v1::Creature> CreaturesIn(v1::Creature several) {
  std::vector<v1::Creature> creatures(1);
  std::ranges::move(*several.mutable_others(), std::back_inserter(creatures));
  several.clear_others();
  creatures.front() = std::move(several);
  return creatures;
}

v1::Creature Together(std::vector<v1::Creature> creatures) {
  v1::Creature first = std::move(creatures.front());
  for (v1::Creature& other : std::span(creatures).subspan(1))
    *first.add_others() = std::move(other);
  return first;
}

GenomeFormat FormatOf(const v1::Evolution& settings, const Physics& physics) {
  return GenomeFormat(physics, settings.encoding() == v1::Evolution::CPPN ? kCppnGenes : 0);
}

}  // namespace deme::evolution
