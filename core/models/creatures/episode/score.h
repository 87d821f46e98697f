#pragma once

// Errors start with the dotted key at fault.

#include <memory>

#include "core/models/creatures/trial/physics.h"
#include "episode.pb.h"

namespace deme::episode {

// The task in its world.
absl::StatusOr<std::shared_ptr<const gym::Scene>> SceneFor(const v1::Episode& settings);

// These two look only at the keys of the robot. It must have passed the first to be played.
absl::Status CheckRobot(const v1::Episode& robot, std::shared_ptr<const gym::Scene> scene);
absl::StatusOr<evolution::TrialResult> Play(const v1::Episode& robot,
                                            std::shared_ptr<const gym::Scene> scene, RunSeed seed,
                                            Watch& watch);

}  // namespace deme::episode
