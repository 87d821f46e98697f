#pragma once

// A task as data, in the form of docs/rules.md.

#include <string>
#include <string_view>
#include <vector>

#include "core/models/creatures/gym/world.h"

namespace deme::gym {

// A part of an observation.
struct Sense {
  enum class Kind {
    kVelocity,     // An object's mean: x, y.
    kShape,        // Each of the robot's points less their centre: all x, then all y.
    kOrientation,  // An object's, in radians from 0 to 2 pi.
    kFloor,        // 2 * sight + 1 distances, from left to right.
    kCeiling,      // Likewise.
    kOffset,       // An object's centre less the robot's.
    kGoal,         // The goal's index, its x, and that less the robot's.
    kFormula,      // One number.
  };

  Kind kind = Kind::kFormula;
  // The formula, or the object's name. Empty for the robot.
  std::string subject;

  // As `ReadSenses` takes it.
  std::string Text() const;
  bool operator==(const Sense&) const = default;
};

// From such as "velocity, package.offset, 4 - robot.x". What names no sense is taken as a formula.
std::vector<Sense> ReadSenses(std::string_view list);

struct Constant {
  std::string name;
  double value = 0;
};

// If several apply after one step, all are paid and the last is reported.
struct EndingRule {
  std::string name;
  // Formulas.
  std::string when;
  std::string bonus = "0";
};

struct MeasureRule {
  std::string name;
  std::string formula;
};

// What a task draws at random for each episode.
enum class Chance {
  kNone,
  // How far its own objects are shifted in x and y.
  kShift,
  // Places to visit in turn, which formulas know as `goal.x` and `goals_left`.
  kGoals,
};

struct Task {
  std::string_view name;
  // The most that an episode has.
  int steps = 0;
  // The voxel of the body grid's lower left corner.
  int start_x = 0;
  int start_y = 0;
  std::vector<Sense> senses;
  // A formula.
  std::string reward;
  std::vector<EndingRule> endings;
  // Null unless the world is built in.
  World (*built_in_world)() = nullptr;
  // How many voxels to each side it senses the floor and ceiling.
  int sight = 5;
  // What it adds to any world.
  std::vector<Object> objects;
  Chance chance = Chance::kNone;
  std::vector<Constant> constants;
  std::vector<MeasureRule> measures;

  bool built_in() const { return built_in_world != nullptr; }
  // The file of Evolution Gym's `sim_files` that a task needs unless it is built in.
  std::string world_file() const { return std::string(name) + ".json"; }
  // Whether episodes differ by their seeds.
  bool draws() const { return chance != Chance::kNone; }
  // The name of the first object whose offset it senses, or nothing.
  std::string_view load() const;
  // Whether it senses the floor or the ceiling.
  bool sees() const;
  // Whether its reward follows a width, a height or an area.
  bool pays_for_shape() const;
  // Whether any of its formulas has this name, as of a constant.
  bool Reads(std::string_view word) const;

  // How many numbers of an observation it is.
  int SizeOf(const Sense& sense, int robot_points) const;
  // Whether a brain for the other task gets the same kinds of senses in this one.
  bool SensesLike(const Task& other) const;
};

}  // namespace deme::gym
