#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/models/creatures/gym/geometry.h"
#include "core/models/creatures/gym/mesh.h"

namespace deme::gym {

// A mesh between steps.
struct State {
  // By point.
  std::vector<Vector> positions;
  std::vector<Vector> velocities;
  // The greatest depth so far of a contact that the robot or the load had a part in.
  double deepest_penetration = 0;
};

enum class StepResult { kSound, kCollapsed, kDiverged };

// Moves a mesh, and knows no task. For one thread at a time, in the standard float mode.
class Physics {
 public:
  virtual ~Physics() = default;

  // Puts the mesh at rest at its start. It must stay as it is until the next call.
  virtual void Reset(const Mesh& mesh) = 0;

  // Takes a number for each of the robot's muscles. A sound step brings `state` up to date from
  // the step before. Any other leaves it alone, and must be the last.
  virtual StepResult Step(std::span<const double> actions, State& state) = 0;
};

// Written to be read. It defines every bit of a result.
std::unique_ptr<Physics> MakePlainPhysics();

// The same bits, with the best instruction set that this machine has.
std::unique_ptr<Physics> MakeTunedPhysics();

}  // namespace deme::gym
