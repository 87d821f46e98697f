#pragma once

// The lowest of this folder's layers: named objects that move, with no task. Above it come a task's
// rules (task.h, rulebook.h and referee.h), and above those the episode.

#include <memory>
#include <span>
#include <vector>

#include "core/models/creatures/gym/mesh.h"
#include "core/models/creatures/gym/physics.h"

namespace deme::gym {

// Both give the same bits. The plain one is the tuned one's oracle.
enum class Engine { kTuned, kPlain };

// For one thread at a time, in the standard float mode. Keep it for many meshes, since it reuses
// its memory.
class Simulator {
 public:
  explicit Simulator(Engine engine = Engine::kTuned)
      : physics_(engine == Engine::kPlain ? MakePlainPhysics() : MakeTunedPhysics()) {}
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;

  // Comes before all else, and puts the objects at rest at their start. One of them must move.
  void Reset(Mesh mesh);

  // Takes `mesh().muscles` actions, robot by robot, and clamps them to 0.6 to 1.6. A step that is
  // not sound is undone.
  StepResult Step(std::span<const double> actions);

  const Mesh& mesh() const { return mesh_; }

  // A copy of this is all that it takes to come back to this moment.
  const State& state() const { return state_; }
  // Carries on from any state of this mesh, with the bits that followed it where it was taken.
  void Restore(const State& state);

 private:
  std::unique_ptr<Physics> physics_;
  Mesh mesh_;
  State state_;
  std::vector<double> clamped_;
};

}  // namespace deme::gym
