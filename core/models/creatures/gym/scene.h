#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/math/random.h"
#include "core/models/creatures/gym/mesh.h"
#include "core/models/creatures/gym/rulebook.h"
#include "core/models/creatures/gym/tasks.h"
#include "core/models/creatures/gym/world.h"

namespace deme::gym {

// The `purpose` of each random stream that an episode draws from.
inline constexpr uint64_t kDrawsPurpose = 0x67796d00;
inline constexpr uint64_t kNudgePurpose = 0x67796d01;

// The whole numbers that a draw is made from.
struct Choice {
  int least;
  int most;

  bool Has(int number) const { return number >= least && number <= most; }
};
inline constexpr Choice kGoalVoxel{20, 49};
inline constexpr Choice kCatcherShiftX{-6, 4};
inline constexpr Choice kCatcherShiftY{0, 5};

// The task's random choices. They are BidirectionalWalker's goals in voxels, or how far Catcher's
// package and pegs are shifted in x and y. Other tasks have none.
std::vector<int> Draw(const Task& task, Random random);

// The objects that a task adds to its world.
std::vector<Object> AddedObjects(const Task& task, std::span<const int> draws);
// Those, in every place that a draw can put them.
std::vector<Object> PossibleObjects(const Task& task);

// A task in a world, prepared once. Any number of episodes and threads may share it.
class Scene {
 public:
  // Requires a built-in task.
  explicit Scene(const Task& task) : Scene(task, task.built_in_world()) {}
  // Requires that `CheckWorld` and `CheckRules` pass.
  Scene(const Task& task, World world);

  // A copy, which stays where it is when the scene moves.
  const Task& task() const { return *task_; }
  const Rulebook& rulebook() const { return *rulebook_; }
  // Without what the task adds.
  const World& world() const { return world_; }
  // The objects that may be in the way of a body at the task's start.
  const std::vector<Object>& obstacles() const { return obstacles_; }

  // Everything at the start of an episode: the world, what the task adds, and then the robot.
  Mesh BuildMesh(const Grid& body, std::span<const int> draws) const;

 private:
  void AddAll(const std::vector<Object>& objects, Mesh& mesh) const;

  std::shared_ptr<const Task> task_;
  World world_;
  std::shared_ptr<const Rulebook> rulebook_;
  std::vector<Object> obstacles_;
  // What no draw changes.
  Mesh mesh_;
};

}  // namespace deme::gym
