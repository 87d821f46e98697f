#pragma once

// A creature as files that Evolution Gym loads.

#include <map>
#include <string>

#include "core/base/status.h"
#include "core/models/creatures/gym/scene.h"
#include "core/models/creatures/trial/trial.h"

namespace deme {

inline constexpr char kRobotFile[] = "robot.npz";
inline constexpr char kActionsFile[] = "actions.npy";

// The body's grid as `arr_0`, and the pairs of cells that are joined as `arr_1`.
absl::StatusOr<std::string> RobotNpz(const voxel::Body& body);
// Requires at least one step.
std::string ActionsNpy(const evolution::Actions& actions);

// The contents of world.json, which the key `world` and Evolution Gym read, and of rules.yaml,
// which has all that stands below the key `rules`.
std::map<std::string, std::string> TaskFiles(const gym::Scene& scene);

}  // namespace deme
