#include "core/models/creatures/voxel/rules.h"

#include <cmath>

#include "core/math/elementary.h"

namespace deme::voxel {
namespace {

// In voxels per second.
constexpr double kDivergedSpeed = 1000;

}  // namespace

int ControlSteps(double seconds, const Physics& physics) {
  return static_cast<int>(std::round(seconds * physics.control_rate));
}

StepConstants::StepConstants(const TrialSettings& settings)
    : width(settings.width),
      height(settings.height),
      brain(settings.brain()),
      objective(settings.objective),
      noise(settings.noise) {
  const Physics& physics = settings.physics;
  physics_rate = physics.physics_rate;
  control_rate = physics.control_rate;
  substeps = physics_rate / control_rate;
  settle_steps = ControlSteps(settings.settle_time, physics);
  total_steps = settle_steps + ControlSteps(settings.trial_time, physics);

  const double rate = physics_rate;
  const double unit_stiffness = physics.mass * (rate * rate);
  const auto muscle = static_cast<float>(physics.muscle_stiffness / unit_stiffness);
  stiffness = {0, static_cast<float>(physics.rigid_stiffness / unit_stiffness),
               static_cast<float>(physics.soft_stiffness / unit_stiffness), muscle, muscle};
  gravity = static_cast<float>(physics.gravity / (rate * rate));
  friction = static_cast<float>(physics.friction);
  damping = static_cast<float>(physics.damping / (physics.mass * rate));
  middle_length = static_cast<float>((physics.max_rest_length + physics.min_rest_length) / 2);
  length_swing = static_cast<float>((physics.max_rest_length - physics.min_rest_length) / 2);
  max_penetration = static_cast<float>(physics.max_penetration);
  max_speed_squared = static_cast<float>(kDivergedSpeed * kDivergedSpeed / (rate * rate));
  energy_scale = unit_stiffness / 2;

  clock.resize(total_steps - settle_steps);
  for (int step = 0; step < std::ssize(clock); ++step) {
    const auto [sine, cosine] = SineCosineOfTurns(physics.clock_rate * step / control_rate);
    clock[step] = {static_cast<float>(sine), static_cast<float>(cosine)};
  }
}

std::vector<std::optional<Ground>> GroundsOf(const TrialSettings& settings) {
  std::vector<std::optional<Ground>> grounds;
  for (const Terrain& terrain : settings.terrains) {
    const bool flat = !terrain.world && terrain.kind == Terrain::Kind::kFlat;
    grounds.push_back(flat ? std::nullopt : Ground::Make(terrain, settings.width, settings.height));
  }
  if (grounds.empty()) grounds.emplace_back();
  return grounds;
}

Point StartOf(const Body& body, const Ground* ground) {
  int rows = 0;
  for (int cell = body.size() - 1; cell >= 0 && rows == 0; --cell) {
    if (body.cells[cell] != Material::kEmpty) rows = cell / body.width + 1;
  }
  return (ground != nullptr ? ground->start() : Point{}) + Point{0, static_cast<float>(rows)};
}

}  // namespace deme::voxel
