#pragma once

#include <string>
#include <vector>

#include "core/models/creatures/voxel/genome.h"
#include "core/models/creatures/voxel/noise.h"
#include "core/models/creatures/voxel/terrain.h"

namespace deme::voxel {

// A change to any bit of any trial is a new version.
inline constexpr int kPhysicsVersion = 1;

// The keys of evolution.proto's `Physics`, which describes them.
struct Physics {
  double gravity = 9.8;
  double friction = 0.8;
  double mass = 1;
  double rigid_stiffness = 3000;
  double soft_stiffness = 600;
  double muscle_stiffness = 1500;
  double damping = 8;
  double min_rest_length = 0.7;
  double max_rest_length = 1.3;
  int physics_rate = 240;
  int control_rate = 30;
  double clock_rate = 1;
  double max_penetration = 0.06;
};

enum class Objective { kDistance, kJump, kEfficiency };
enum class TerrainScore { kMean, kWorst };

// Everything but the creature that decides a trial.
struct TrialSettings {
  // The grid of every body.
  int width = 5;
  int height = 5;
  int hidden_units = 8;
  int ground_senses = 0;
  double settle_time = 1;
  double trial_time = 6;
  Objective objective = Objective::kDistance;
  // None means one flat floor.
  std::vector<Terrain> terrains;
  TerrainScore terrain_score = TerrainScore::kMean;
  Physics physics;
  NoiseLevels noise;

  BrainShape brain() const { return {kBaseInputs + ground_senses, hidden_units, width * height}; }
};

// What is wrong with settings whose single keys keep the schema's bounds; empty if nothing is. It
// starts with the key below `evolution` that is at fault: "physics.physics_rate: ...". Settings
// without a fault stay usable with `physics_rate` multiplied by 4.
std::string SettingsFault(const TrialSettings& settings);

}  // namespace deme::voxel
