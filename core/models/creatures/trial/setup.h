#pragma once

#include <cstdint>
#include <memory>

#include "core/models/creatures/brains/brain.h"
#include "core/models/creatures/gym/scene.h"
#include "core/models/creatures/voxel/settings.h"

namespace deme::evolution {

// All that decides a creature's score but the creature, and nothing of a search. A task shares the
// grid, the hidden units and the noise with deme's own physics.
struct TrialSetup : voxel::TrialSettings {
  // As in evolution.proto.
  struct GiveUp {
    int64_t after = 0;
    double gain = 0;
    bool on_penetration = false;
  };

  // Null in deme's own physics.
  std::shared_ptr<const gym::Scene> scene;
  brains::Kind task_brain = brains::Kind::kWaves;
  GiveUp give_up;
  // A score is the mean of this many.
  uint32_t trials = 1;
  // Whether what an episode gains from its first deep penetration on is left out of its fitness.
  bool discounts_penetration = false;

  // Requires a scene.
  brains::Layout layout() const {
    return {task_brain, &scene->task(), width, height, hidden_units};
  }
  int terrain_count() const { return terrains.empty() ? 1 : static_cast<int>(terrains.size()); }
  bool has_noise() const { return noise.sensors > 0 || noise.muscles > 0 || noise.start > 0; }
  bool has_draws() const { return scene && scene->task().draws(); }
  // Whether one trial of a creature may differ from the next.
  bool trials_vary() const { return trials > 1 || has_noise(); }

  TrialSetup OnTerrain(int terrain) const {
    TrialSetup setup = *this;
    if (!terrains.empty()) setup.terrains = {terrains[terrain]};
    return setup;
  }
};

}  // namespace deme::evolution
