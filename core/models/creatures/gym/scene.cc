#include "core/models/creatures/gym/scene.h"

#include <cstdlib>
#include <string>
#include <utility>

#include "core/math/float_mode.h"

namespace deme::gym {
namespace {

std::vector<Object> LooseBlocks() {
  struct Block {
    int x;
    int y;
    int side;
  };
  constexpr Block kBlocks[] = {
      {20, 1, 3}, {24, 1, 3}, {27, 1, 2}, {31, 1, 3}, {34, 1, 3}, {38, 1, 2}, {41, 1, 3},
      {45, 1, 3}, {21, 4, 3}, {24, 4, 2}, {26, 4, 1}, {29, 4, 2}, {31, 4, 3}, {34, 4, 2},
      {36, 4, 2}, {40, 4, 3}, {43, 4, 2}, {46, 4, 3}, {20, 7, 2}, {23, 7, 2}, {26, 7, 2},
      {29, 7, 2}, {32, 7, 2}, {35, 7, 2}, {38, 7, 2}, {41, 7, 2}, {44, 7, 2}};
  std::vector<Object> blocks;
  for (const auto& [x, y, side] : kBlocks) {
    blocks.push_back({"block " + std::to_string(blocks.size() + 1), x, y,
                      Grid::Filled(side, side, Material::kRigid)});
  }
  return blocks;
}

void AddAll(const std::vector<Object>& objects, const Task& task, Mesh& mesh) {
  for (const Object& object : objects)
    mesh.Add(object, !task.load().empty() && object.name == task.load());
}

}  // namespace

std::vector<int> Draw(const Task& task, Random random) {
  const auto draw = [&](Choice choice) {
    return choice.least + static_cast<int>(random.Below(choice.most - choice.least + 1));
  };
  if (task.aim == Aim::kCatch) return {draw(kCatcherShiftX), draw(kCatcherShiftY)};
  std::vector<int> goals;
  for (int path = 0, last = 35; task.aim == Aim::kVisitGoals && path < 100; last = goals.back()) {
    goals.push_back(draw(kGoalVoxel));
    path += std::abs(goals.back() - last);
  }
  return goals;
}

std::vector<Object> AddedObjects(const Task& task, std::span<const int> draws) {
  if (task.adds_blocks) return LooseBlocks();
  if (task.aim != Aim::kCatch) return {};
  const Grid peg = Grid::Filled(5, 1, Material::kFixed);
  return {{"package", 21 + draws[0], 41 + draws[1], Grid::Filled(3, 2, Material::kSoft)},
          {"upper peg", 17 + draws[0], 39 + draws[1], peg},
          {"lower peg", 19 + draws[0], 25 + draws[1], peg}};
}

Scene::Scene(const Task& task, World world) : task_(&task), world_(std::move(world)) {
  const StandardFloatMode mode;
  AddAll(world_.objects, task, mesh_);
  if (!task.draws()) AddAll(AddedObjects(task, {}), task, mesh_);
}

void Scene::BuildMesh(const Grid& body, std::span<const int> draws, Mesh& mesh) const {
  mesh = mesh_;
  if (task_->draws()) AddAll(AddedObjects(*task_, draws), *task_, mesh);
  mesh.AddRobot({"robot", task_->start_x, task_->start_y, body});
}

}  // namespace deme::gym
