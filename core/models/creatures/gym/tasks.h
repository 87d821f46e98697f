#pragma once

// The 32 tasks of Evolution Gym 2.0 (Bhatia et al., NeurIPS 2021).

#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "core/models/creatures/gym/world.h"

namespace deme::gym {

// What a task pays for.
enum class Aim {
  kWalk,
  kVisitGoals,
  kClimb,
  kClimbAndWalk,
  kJump,
  kFlip,
  kBalanceOnPost,
  kBalanceBesidePost,
  kGrowArea,
  kShrinkArea,
  kGrowWidth,
  kGrowHeight,
  kCarry,
  kCarryToTable,
  kPush,
  kThrow,
  kCatch,
  kLift,
  kTopple,
  kSlide,
};

// The parts of an observation. Each value is the letter for it in `Task::senses`.
enum class Sense : char {
  kVelocity = 'V',         // The robot's mean: x, y.
  kShape = 'S',            // Each of its points less their centre: all x, then all y.
  kOrientation = 'O',      // In radians, from 0 to 2 pi.
  kFloor = 'F',            // 2 * sight + 1 distances, from left to right.
  kCeiling = 'C',          // Likewise.
  kLoadOffset = 'D',       // The load's centre less the robot's.
  kLoadVelocity = 'W',     // The load's mean.
  kLoadOrientation = 'Q',  // As the robot's.
  kGoal = 'G',             // The goal's index, its x, and that less the robot's.
};

// The line that the robot's centre must cross to end an episode.
struct Finish {
  double x = std::numeric_limits<double>::infinity();
  double y = std::numeric_limits<double>::infinity();
  double bonus = 0;
};

struct Task {
  std::string_view name;
  // The most that an episode has.
  int steps;
  // The voxel of the body grid's lower left corner.
  int start_x;
  int start_y;
  // The observation, as letters of `Sense`.
  std::string_view senses;
  Aim aim;
  // Null unless the world is built in.
  World (*built_in_world)() = nullptr;
  Finish finish;
  // The robot has tipped once it has turned further than this. 0 if it may turn freely.
  int tipping_degrees = 0;
  // Whether sinking below the platforms ends an episode.
  bool can_fall = false;
  // How many voxels to each side it senses the floor and ceiling.
  int sight = 5;
  // Whether it adds loose blocks to its world.
  bool adds_blocks = false;

  bool built_in() const { return built_in_world != nullptr; }
  // The file of Evolution Gym's `sim_files` that a task needs unless it is built in.
  std::string world_file() const { return std::string(name) + ".json"; }
  // The name of the object that the task is about: "package", "beam" or nothing.
  std::string_view load() const;
  // Whether episodes differ by their seeds.
  bool draws() const { return aim == Aim::kVisitGoals || aim == Aim::kCatch; }
  // Whether its reward follows the robot's shape, and not where anything goes.
  bool pays_for_shape() const { return aim >= Aim::kGrowArea && aim <= Aim::kGrowHeight; }
  // Whether a brain for the other task gets the same kinds of senses in this one.
  bool SensesLike(const Task& other) const {
    return senses == other.senses && sight == other.sight;
  }
};

std::span<const Task> Tasks();

// Null for an unknown name.
const Task* FindTask(std::string_view name);

}  // namespace deme::gym
