#include "core/models/creatures/gym/scene.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <utility>

#include "core/math/float_mode.h"
#include "core/models/creatures/gym/scenery.h"

namespace deme::gym {

std::vector<int> Draw(const Task& task, Random random) {
  const auto draw = [&](Choice choice) {
    return choice.least + static_cast<int>(random.Below(choice.most - choice.least + 1));
  };
  if (task.chance == Chance::kShift) return {draw(kCatcherShiftX), draw(kCatcherShiftY)};
  std::vector<int> goals;
  for (int path = 0, last = 35; task.chance == Chance::kGoals && path < 100; last = goals.back()) {
    goals.push_back(draw(kGoalVoxel));
    path += std::abs(goals.back() - last);
  }
  return goals;
}

std::vector<Object> AddedObjects(const Task& task, std::span<const int> draws) {
  std::vector<Object> objects = task.objects;
  if (task.chance != Chance::kShift) return objects;
  for (Object& object : objects) {
    object.x += draws[0];
    object.y += draws[1];
  }
  return objects;
}

std::vector<Object> PossibleObjects(const Task& task) {
  if (task.chance != Chance::kShift) return task.objects;
  std::vector<Object> objects;
  for (int x = kCatcherShiftX.least; x <= kCatcherShiftX.most; ++x) {
    for (int y = kCatcherShiftY.least; y <= kCatcherShiftY.most; ++y) {
      std::ranges::move(AddedObjects(task, std::array{x, y}), std::back_inserter(objects));
    }
  }
  return objects;
}

Scene::Scene(const Task& task, World world)
    : task_(std::make_shared<const Task>(task)),
      world_(std::move(world)),
      rulebook_(std::make_shared<const Rulebook>(task, world_)) {
  const StandardFloatMode mode;
  AddAll(world_.objects, mesh_);
  if (!task.draws()) AddAll(task.objects, mesh_);
  mesh_.scenery = std::make_shared<Scenery>(mesh_, task.steps);
  const auto is_near_start = [&](const Object& object) {
    return object.x < task.start_x + kMaxBodySide && task.start_x < object.x + object.grid.width &&
           object.y < task.start_y + kMaxBodySide && task.start_y < object.y + object.grid.height;
  };
  std::ranges::copy_if(world_.objects, std::back_inserter(obstacles_), is_near_start);
  std::ranges::copy_if(PossibleObjects(task), std::back_inserter(obstacles_), is_near_start);
}

Mesh Scene::BuildMesh(const Grid& body, std::span<const int> draws) const {
  Mesh mesh = mesh_;
  if (task_->draws()) AddAll(AddedObjects(*task_, draws), mesh);
  mesh.AddRobot({"robot", task_->start_x, task_->start_y, body});
  return mesh;
}

void Scene::AddAll(const std::vector<Object>& objects, Mesh& mesh) const {
  for (const Object& object : objects) mesh.Add(object, rulebook_->scored[mesh.parts.size()]);
}

}  // namespace deme::gym
