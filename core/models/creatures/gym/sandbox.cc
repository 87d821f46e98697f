#include "core/models/creatures/gym/sandbox.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/refusal.h"
#include "core/math/float_mode.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/gym/measures.h"

namespace deme::gym {
namespace {

// Whether joins lead from each cell to every other. Requires a cell.
bool IsOnePiece(const Blueprint& blueprint, int cells) {
  const Grid& grid = blueprint.grid;
  std::vector<bool> seen(grid.cells.size());
  std::vector<int> reached;
  const auto reach = [&](int index) {
    if (!seen[index]) reached.push_back(index);
    seen[index] = true;
  };
  int first = 0;
  while (grid.cells[first] == Material::kEmpty) ++first;
  reach(first);
  for (size_t next = 0; next < reached.size();) {
    const int index = reached[next++];
    const int row = index / grid.width;
    const int column = index % grid.width;
    if (blueprint.JoinsRight(row, column)) reach(index + 1);
    if (blueprint.JoinsRight(row, column - 1)) reach(index - 1);
    if (blueprint.JoinsBelow(row, column)) reach(index + grid.width);
    if (blueprint.JoinsBelow(row - 1, column)) reach(index - grid.width);
  }
  return std::ssize(reached) == cells;
}

bool IsInReach(Vector voxels) {
  return std::abs(voxels.x) <= kMaxSandboxReach && std::abs(voxels.y) <= kMaxSandboxReach;
}

}  // namespace

absl::StatusOr<std::vector<uint8_t>> CutsLeftBy(std::span<const std::array<double, 2>> joins,
                                                const Grid& grid) {
  std::vector<uint8_t> cuts(grid.cells.size(), Blueprint::kCutRight | Blueprint::kCutBelow);
  for (const std::array<double, 2>& join : joins) {
    for (const double index : join) {
      if (!(index >= 0 && index < static_cast<double>(cuts.size())) || index != std::floor(index) ||
          grid.cells[static_cast<size_t>(index)] == Material::kEmpty) {
        return Refusal(index, " is not the index of a filled cell");
      }
    }
    const int first = static_cast<int>(std::min(join[0], join[1]));
    const int second = static_cast<int>(std::max(join[0], join[1]));
    if (second == first + grid.width) {
      cuts[first] &= ~Blueprint::kCutBelow;
    } else if (second == first + 1 && second % grid.width != 0) {
      cuts[first] &= ~Blueprint::kCutRight;
    } else {
      return Refusal("cells ", first, " and ", second, " are not neighbours");
    }
  }
  return cuts;
}

Sandbox::Sandbox(Engine engine)
    : physics_(engine == Engine::kPlain ? MakePlainPhysics() : MakeTunedPhysics()) {
  mesh_.shared_ends_touch = true;
}

absl::Status Sandbox::Add(const Blueprint& blueprint) {
  const StandardFloatMode mode;
  const std::vector<Material>& grid = blueprint.grid.cells;
  const int cells = static_cast<int>(std::ssize(grid) - std::ranges::count(grid, Material::kEmpty));
  if (parts_by_name_.contains(blueprint.name)) return Refusal("there is already one of that name");
  if (cells == 0) return Refusal("it has no cells");
  if (std::ssize(mesh_.parts) == kMaxSandboxObjects ||
      std::ssize(mesh_.cells) + cells > kMaxSandboxCells) {
    return Refusal("a simulator takes at most ", kMaxSandboxObjects, " objects, with ",
                   kMaxSandboxCells, " cells in all");
  }
  if (!IsInReach(blueprint.place)) {
    return Refusal("its place must be within ", kMaxSandboxReach, " voxels of 0");
  }
  if (!IsOnePiece(blueprint, cells)) return Refusal("its cells are not all joined");
  DEME_RETURN_IF_ERROR(CheckRoom(blueprint));

  const int index = static_cast<int>(mesh_.parts.size());
  mesh_.Build(blueprint);
  const Part& part = mesh_.parts.back();
  parts_by_name_[part.name] = index;
  for (const Vector point : part.points.of(mesh_.start)) {
    state_.positions.push_back(point);
    state_.earlier_positions.push_back(point);
    state_.velocities.emplace_back();
  }
  actions_.resize(mesh_.muscles, 1);
  shifts_.emplace_back();
  poses_.emplace_back();
  Record(index);
  poses_[index].front().since = 0;
  anything_moves_ |= part.moves;
  is_loaded_ = false;
  return absl::OkStatus();
}

absl::Status Sandbox::CheckRoom(const Blueprint& blueprint) const {
  const Grid& grid = blueprint.grid;
  for (const Cell& cell : mesh_.cells) {
    const Box box = cell.BoxAt(state_.positions.data());
    const Vector centre = (box.low + box.high) / (2 * kVoxel) - blueprint.place;
    const int row = grid.height - 1 - static_cast<int>(std::floor(centre.y));
    if (grid.at(row, static_cast<int>(std::floor(centre.x))) != Material::kEmpty) {
      return Refusal("it overlaps \"", mesh_.parts[cell.part].name, "\"");
    }
  }
  return absl::OkStatus();
}

absl::Status Sandbox::Drive(std::string_view robot, std::span<const double> actions) {
  DEME_ASSIGN_OR_RETURN(const int index, Find(robot));
  const Part& part = mesh_.parts[index];
  if (!part.is_robot) return Refusal("\"", part.name, "\" is not a robot");
  if (std::ssize(actions) != part.actions.size()) {
    return Refusal("\"", part.name, "\" takes ", part.actions.size(), " actions, not ",
                   actions.size());
  }
  for (const double action : actions) {
    if (!std::isfinite(action)) return Refusal("an action must be finite, but one is ", action);
  }
  std::ranges::copy(actions, actions_.begin() + part.actions.begin);
  return absl::OkStatus();
}

StepResult Sandbox::Step() {
  const StandardFloatMode mode;
  StepResult result = StepResult::kSound;
  if (anything_moves_ && !was_shifted_) {
    if (!is_loaded_) physics_->Reset(mesh_, state_);
    result = physics_->Step(actions_, state_);
    is_loaded_ = result == StepResult::kSound;
  }
  if (was_shifted_ || result == StepResult::kCollapsed) {
    result = StepInFull(mesh_, shifts_, actions_, state_);
    if (result != StepResult::kDiverged) std::ranges::fill(shifts_, Vector());
  }
  if (result != StepResult::kSound) return result;
  was_shifted_ = false;
  ++time_;
  RecordWhatMoves();
  return StepResult::kSound;
}

absl::Status Sandbox::Move(std::string_view name, Vector shift) {
  const StandardFloatMode mode;
  DEME_ASSIGN_OR_RETURN(const int index, Find(name));
  const Range points = mesh_.parts[index].points;
  if (!IsInReach((state_.positions[points.begin] + shift) / kVoxel)) {
    return Refusal("\"", mesh_.parts[index].name, "\" must end within ", kMaxSandboxReach,
                   " voxels of 0");
  }
  for (int i = points.begin; i < points.end; ++i) {
    state_.positions[i] += shift;
    state_.earlier_positions[i] += shift;
  }
  shifts_[index] += shift;
  was_shifted_ = true;
  Record(index);
  RecordWhatMoves();
  is_loaded_ = false;
  return absl::OkStatus();
}

absl::Status Sandbox::GoBack(int64_t time, bool exactly) {
  const StandardFloatMode mode;
  DEME_RETURN_IF_ERROR(CheckTime(time));
  time_ = static_cast<int>(time);
  was_shifted_ = false;
  for (size_t part = 0; part < poses_.size(); ++part) {
    while (poses_[part].back().since > time) poses_[part].pop_back();
    const Pose& pose = poses_[part].back();
    const int first = mesh_.parts[part].points.begin;
    std::ranges::copy(pose.positions(), state_.positions.begin() + first);
    std::ranges::copy(pose.earlier_positions(), state_.earlier_positions.begin() + first);
    std::ranges::copy(pose.velocities(), state_.velocities.begin() + first);
    shifts_[part] = exactly && pose.since == time ? pose.shift : Vector();
    was_shifted_ |= shifts_[part] != Vector();
  }
  for (size_t i = 0; !exactly && i < state_.positions.size(); ++i) {
    state_.earlier_positions[i] = state_.positions[i] - kSubstepSeconds * state_.velocities[i];
  }
  is_loaded_ = false;
  return absl::OkStatus();
}

absl::StatusOr<int> Sandbox::Find(std::string_view name) const {
  const auto found = parts_by_name_.find(name);
  if (found != parts_by_name_.end()) return found->second;
  return Refusal("no object is named \"", std::string(name), "\"");
}

absl::Status Sandbox::CheckTime(int64_t time) const {
  if (time >= 0 && time <= time_) return absl::OkStatus();
  return Refusal("the time must be from 0 to ", time_, ", but is ", time);
}

absl::StatusOr<const Sandbox::Pose*> Sandbox::PoseAt(int part, int64_t time) const {
  DEME_RETURN_IF_ERROR(CheckTime(time));
  return &*std::prev(std::ranges::upper_bound(poses_[part], time, {}, &Pose::since));
}

absl::StatusOr<double> Sandbox::OrientationAt(int part, int64_t time) const {
  const StandardFloatMode mode;
  DEME_ASSIGN_OR_RETURN(const Pose* pose, PoseAt(part, time));
  Compass compass;
  compass.Reset(poses_[part].front().positions());
  return compass.Orientation(pose->positions());
}

void Sandbox::Record(int part) {
  const Range points = mesh_.parts[part].points;
  Pose pose{time_, shifts_[part]};
  pose.values.reserve(3 * static_cast<size_t>(points.size()));
  for (const auto* all : {&state_.positions, &state_.earlier_positions, &state_.velocities}) {
    pose.values.insert(pose.values.end(), all->begin() + points.begin, all->begin() + points.end);
  }
  std::vector<Pose>& poses = poses_[part];
  if (!poses.empty() && poses.back().since == time_) poses.pop_back();
  poses.push_back(std::move(pose));
}

void Sandbox::RecordWhatMoves() {
  for (int part = 0; part < std::ssize(mesh_.parts); ++part) {
    if (mesh_.parts[part].moves) Record(part);
  }
}

}  // namespace deme::gym
