#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/models/creatures/gym/measures.h"
#include "core/models/creatures/gym/physics.h"
#include "core/models/creatures/gym/tasks.h"

namespace deme::gym {

// Why an episode is over. If several apply at once, all are paid and the last here is reported.
enum class Ending {
  kNo,
  kStepLimit,
  // The robot crossed the finish or visited every goal, or the beam came back to the start.
  kGoal,
  // Flipper reached the left end of its floor.
  kEdge,
  kFell,
  kTipped,
  // The body folded into itself. The step is undone, and costs 3.
  kCollapsed,
  // A position became enormous or not a number. It is paid like a collapse.
  kDiverged,
};

// As in "step limit" or "tipped"; empty for `kNo`.
std::string_view NameOf(Ending ending);

// Applies a task's rules to the states of one episode: its rewards, endings and observations.
class Referee {
 public:
  struct Ruling {
    double reward = 0;
    Ending ending = Ending::kNo;
  };

  // The task and the state must outlive the episode.
  void Reset(const Task& task, const Mesh& mesh, const State& state, std::span<const int> draws);
  // Once after each step.
  Ruling Judge();

  int observation_size() const;
  void Observe(std::span<double> observation) const;

 private:
  // What a task's reward depends on.
  struct Reading {
    Vector robot;
    Vector load;
    // An orientation, an area or an extent.
    double figure = 0;
  };

  std::span<const Vector> robot() const { return robot_.of(state_->positions); }
  std::span<const Vector> load() const { return load_.of(state_->positions); }
  Reading Read() const;
  double Progress(const Reading& before, const Reading& now) const;
  int SizeOf(Sense sense) const;

  const Task* task_ = nullptr;
  const State* state_ = nullptr;
  // Of points.
  Range robot_;
  Range load_;
  Compass robot_compass_;
  Compass load_compass_;
  Reading reading_;

  std::vector<int> goals_;
  size_t goal_ = 0;
  // Observations lag a step behind a change of goal.
  size_t observed_goal_ = 0;
};

}  // namespace deme::gym
