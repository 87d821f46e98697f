#pragma once

// Errors start with the dotted key at fault.

#include <memory>
#include <string>
#include <vector>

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

// A run's score, its steps, whether the task's rules ended it, and the rules' measures. The first
// and the last are NaN where the rules gave no number.
std::vector<double> ValuesOf(const evolution::Episode& episode);
// Those, and then its ending's place among `EndingsOf`.
std::vector<double> ValuesWithEnding(const evolution::Episode& episode, const gym::Task& task);
// Records hold places in this list, so its order stays.
std::vector<std::string> EndingsOf(const gym::Task& task);

}  // namespace deme::episode
