#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "core/models/creatures/gym/physics.h"

namespace deme::gym {

// How far a point may move on each axis before the tuned engine looks again at what is near it.
inline constexpr double kLeeway = 0.016;

// The tuned engine's arithmetic. It is a `Physics` that can leave points out, and be halted.
class Stepper {
 public:
  // Is shown the positions now and then. Until it is shown others, each substep begins and ends
  // within `kLeeway` of them. It gives false to halt.
  using Lookout = std::function<bool(std::span<const Vector> positions)>;

  virtual ~Stepper() = default;

  // `left_out` is by point. It has all of an island's moving points or none. They stay where they
  // are, and what a step reports of them means nothing.
  virtual void Reset(const Mesh& mesh, const State& state, std::span<const uint8_t> left_out,
                     Lookout lookout) = 0;

  // Nothing once it has been halted, which is like a step that is not sound.
  virtual std::optional<StepResult> Step(std::span<const double> actions, State& state) = 0;
};

// With the best instruction set that this machine has.
std::unique_ptr<Stepper> MakeStepper();

}  // namespace deme::gym
