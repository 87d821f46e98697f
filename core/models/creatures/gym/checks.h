#pragma once

// What to ask of a user's input before it reaches a `Scene` or an `Episode`.

#include <span>

#include "absl/status/status.h"
#include "core/models/creatures/gym/scene.h"

namespace deme::gym {

// Whether the task's rules can be run in this world: it has the task's load, and no two objects
// overlap, those that the task adds included. Takes a built-in world or one from `ReadWorld`.
absl::Status CheckWorld(const Task& task, const World& world);

// Whether the task's formulas and senses are right, in this world. An error reads
// "rules.reward: column 7: CAUSE".
absl::Status CheckRules(const Task& task, const World& world);

// Whether this is a joined body of up to 10 by 10 cells with a muscle, whose whole grid fits at the
// task's start. Takes any grid, and is cheap enough for rejection sampling.
absl::Status CheckBody(const Scene& scene, const Grid& body);

// Whether these can stand in for the task's random choices.
absl::Status CheckDraws(const Task& task, std::span<const int> draws);

}  // namespace deme::gym
