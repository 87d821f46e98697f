#pragma once

// Seeded episodes whose hashes pin the engine's bits.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/course_hash.h"
#include "core/math/random.h"
#include "core/models/creatures/gym/episode.h"

namespace deme::gym {

// Any joined body with a muscle on a grid of this size, with each code as likely as any other.
Grid RandomBody(int width, int height, Random& random);

// Fills in the actions before a step, or gives false to stop there.
using Controller = std::function<bool(const Episode&, std::span<double> actions)>;

// Drives each muscle with a sine wave of a random phase, all of one random period.
Controller RandomWaves(int muscles, Random& random);

// Runs up to `steps` further steps, and adds every reward, observation and state to `hash`.
void HashSteps(Episode& episode, const Controller& control, int steps, CourseHash& hash);

// The hash of a few short episodes, which take the tuned engine about 20 ms. A machine that
// computes correctly gives `kProofHash`, whatever its instruction set.
std::string ComputeProof(Engine engine = Engine::kTuned);
inline constexpr std::string_view kProofHash = "792f02c27899916d833dcacb2268f29c";

}  // namespace deme::gym
