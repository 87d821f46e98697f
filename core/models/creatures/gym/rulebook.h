#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/models/creatures/formula/program.h"
#include "core/models/creatures/gym/ending.h"
#include "core/models/creatures/gym/task.h"

namespace deme::gym {

// A task's rules, compiled for the objects of a world. Those are known by their index among the
// parts of an episode's mesh: the world's, then the task's own, and then the robot.
struct Rulebook {
  using Slot = formula::Slot;

  // What the formulas read of one object. A pair of numbers has two slots in a row.
  struct Gauge {
    enum class Kind { kCentre, kVelocity, kExtent, kOrientation, kArea };
    Kind kind;
    int part;
    Slot slot;
  };

  struct End {
    Ending ending;
    Slot when;
    Slot bonus;
  };

  // A sense of an object, or else of the kind `kFormula`.
  struct Sensor {
    Sense::Kind kind;
    int part;
    Slot slot;
  };

  Rulebook(const Task& task, const World& world);

  // Empty unless the rules are wrong, which makes the rest unusable. It reads
  // "rules.reward: column 7: CAUSE".
  std::string error;

  formula::Program program;
  // Its inputs.
  std::vector<Gauge> gauges;
  std::optional<Slot> effort;
  Slot goal_x = 0;
  Slot goals_left = 0;

  // Its results, in the task's order.
  Slot reward = 0;
  std::vector<End> ends;
  std::vector<Sensor> sensors;
  std::vector<Slot> measures;

  // By part: whether the reward, an ending or a sense is about it.
  std::vector<bool> scored;
};

}  // namespace deme::gym
