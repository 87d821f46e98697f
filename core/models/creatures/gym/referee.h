#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/models/creatures/gym/measures.h"
#include "core/models/creatures/gym/rulebook.h"
#include "core/models/creatures/gym/simulator.h"

namespace deme::gym {

// Applies a task's rules to the states of one episode: its rewards, endings, observations and
// measures. It needs the standard float mode.
class Referee {
 public:
  struct Ruling {
    double reward = 0;
    // Null if the episode goes on.
    const Ending* ending = nullptr;
  };

  // All that it knows of the steps so far.
  struct Memory {
    // The program's.
    std::vector<double> values;
    // 0, or the first NaN that a reward, an ending or a sense came to.
    double no_number = 0;
    int goal = 0;
    // Observations lag a step behind a change of goal.
    int observed_goal = 0;
  };

  // The simulator is at its start. All but the draws must outlive the episode.
  void Reset(const Task& task, const Rulebook& book, const Simulator& simulator,
             std::span<const int> draws);
  // Once after each step, with the actions that it took.
  Ruling Judge(std::span<const double> actions);

  int observation_size() const;
  void Observe(std::span<double> observation) const;

  // NaN for one that has no number.
  std::vector<double> Measures() const;
  // Where a formula has given no number, or nothing.
  std::string Fault() const;

  // The x of the place that the robot is to visit next, if the task has such places.
  std::optional<double> goal_x() const {
    return goals_.empty() ? std::nullopt : std::optional(GoalX(memory_.goal));
  }

  const Memory& memory() const { return memory_; }
  // False if it cannot be that of this task and these draws.
  bool Restore(Memory memory);

 private:
  std::span<const Vector> PositionsOf(int part) const;
  Vector VelocityOf(int part) const;
  int robot() const { return static_cast<int>(simulator_->mesh().parts.size()) - 1; }
  double GoalX(int goal) const;

  void Read(const Rulebook::Gauge& gauge);
  void Compute();
  // A formula's value, or else 0 and the end of the episode.
  double Needed(formula::Slot slot);

  const Task* task_ = nullptr;
  const Rulebook* book_ = nullptr;
  const Simulator* simulator_ = nullptr;
  // By part, and reset for those whose orientation is read.
  std::vector<Compass> compasses_;
  // In voxels.
  std::vector<int> goals_;
  Memory memory_;
};

}  // namespace deme::gym
