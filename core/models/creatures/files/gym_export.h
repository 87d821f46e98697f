#pragma once

// A creature as files that Evolution Gym loads.

#include <string>

#include "core/base/status.h"
#include "core/models/creatures/evolution/trial.h"

namespace deme {

inline constexpr char kRobotFile[] = "robot.npz";
inline constexpr char kActionsFile[] = "actions.npy";

// The body's grid as `arr_0`, and the pairs of cells that are joined as `arr_1`.
absl::StatusOr<std::string> RobotNpz(const voxel::Body& body);
// Requires at least one step.
std::string ActionsNpy(const evolution::Actions& actions);

}  // namespace deme
