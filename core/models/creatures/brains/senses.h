#pragma once

// What a network senses of an episode. Each sense is scaled to lie mostly between -1 and 1.

#include <span>
#include <vector>

#include "core/models/creatures/gym/episode.h"

namespace deme::brains {

// The task's observation without the robot's shape, which alone depends on the body.
class TaskSenses {
 public:
  static int Count(const gym::Task& task);

  // Both must outlive this.
  TaskSenses(const gym::Task& task, const gym::Episode& episode)
      : task_(task), episode_(episode), observation_(episode.observation_size()) {}

  void Read(std::span<double> senses);

 private:
  const gym::Task& task_;
  const gym::Episode& episode_;
  std::vector<double> observation_;
};

// The robot's shape, with a place for every corner of the grid whether or not the body has it.
class ShapeSenses {
 public:
  static int Count(int width, int height) { return 2 * (width + 1) * (height + 1); }

  // The episode must outlive this.
  ShapeSenses(int width, const gym::Episode& episode);

  // For each corner, row by row: how far it has moved in x and in y, in voxels, beyond what the
  // centre has. It is 0 where the body has none.
  void Read(std::span<double> senses) const;

 private:
  const gym::Episode& episode_;
  gym::Vector start_centre_;
  // For each of the robot's points.
  std::vector<size_t> corners_;
};

// One cell's width and height less 1, in voxels, the sine of its tilt, and its velocity in x and y
// less the robot's.
inline constexpr int kCellSenses = 5;
void ReadCell(const gym::Cell& cell, const gym::State& state, gym::Vector robot_velocity,
              std::span<double> senses);

}  // namespace deme::brains
