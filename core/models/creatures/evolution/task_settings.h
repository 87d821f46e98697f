#pragma once

// Between an experiment's keys and the engine of Evolution Gym's tasks.

#include <string>

#include "core/base/status.h"
#include "core/models/creatures/trial/physics.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// A change to any bit of any task's trial, its brain's included, is a new version.
inline constexpr int kTaskPhysicsVersion = 1;

// For a user who lacks Evolution Gym's world files.
std::string HowToGetWorlds();

gym::World WorldOf(const v1::TaskWorld& message);
v1::TaskWorld WorldMessage(const gym::World& world);

brains::Layout LayoutOf(const v1::Evolution& settings, const gym::Task& task);
// As in experiment and creature files.
std::string BrainName(v1::Evolution::Brain brain);

// The task in its world and with its rules, from the keys of those names in `section`. Errors start
// with the dotted key at fault.
absl::StatusOr<gym::Scene> SceneOf(const std::string& section, const std::string& name,
                                   const v1::TaskWorld* own_world, const v1::TaskWorlds& worlds,
                                   const v1::TaskRules& rules);
template <typename Settings>
absl::StatusOr<gym::Scene> SceneOf(const Settings& keys, const std::string& section = "evolution") {
  return SceneOf(section, keys.task(), keys.has_world() ? &keys.world() : nullptr, keys.worlds(),
                 keys.rules());
}

// Refuses a grid that does not fit.
absl::Status CheckTaskSettings(const v1::Evolution& settings, const gym::Scene& scene);

}  // namespace deme::evolution
