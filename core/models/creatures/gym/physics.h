#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/models/creatures/gym/geometry.h"
#include "core/models/creatures/gym/mesh.h"

namespace deme::gym {

// All that changes of a mesh from step to step.
struct State {
  // By point.
  std::vector<Vector> positions;
  // One substep ago. Contacts feel how far a point has really moved.
  std::vector<Vector> earlier_positions;
  std::vector<Vector> velocities;
  // The greatest depth so far of a contact that a scored part had a share in.
  double deepest_penetration = 0;

  bool operator==(const State&) const = default;
};

enum class StepResult { kSound, kCollapsed, kDiverged };

// Moves a mesh, and knows no task. For one thread at a time, in the standard float mode.
class Physics {
 public:
  virtual ~Physics() = default;

  // The mesh must stay as it is until the next call.
  virtual void Reset(const Mesh& mesh, const State& state) = 0;

  // Takes a number for each of the mesh's muscles, and clamps none. A sound step brings `state` up
  // to date from the step before. Any other leaves it alone, and must be followed by `Reset`.
  virtual StepResult Step(std::span<const double> actions, State& state) = 0;
};

// Written to be read. It defines every bit of a result.
std::unique_ptr<Physics> MakePlainPhysics();

// The same bits, with the best instruction set that this machine has.
std::unique_ptr<Physics> MakeTunedPhysics();

// A step of the plain engine, with two habits of Evolution Gym that no task meets. Contacts feel
// the `shifts` by which each part has just been moved, as motion in the first substep. And a
// collapse leaves `state` after the substep that begins with it.
StepResult StepInFull(const Mesh& mesh, std::span<const Vector> shifts,
                      std::span<const double> actions, State& state);

}  // namespace deme::gym
