#include "core/models/creatures/trial/task_recorder.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/models/creatures/gym/laws.h"

namespace deme::evolution {
namespace {

// The rate at which Evolution Gym shows an episode.
constexpr float kStepsPerSecond = 50;
// Points times frames.
constexpr int kMostPositions = 60'000;
// An episode with a higher limit may end early, so its frames are thinned only as it goes on.
constexpr int kExpectedSteps = 1000;

voxel::Point InVoxels(gym::Vector position) {
  return {static_cast<float>(position.x / gym::kVoxel),
          static_cast<float>(position.y / gym::kVoxel)};
}

float CommandOf(double action) {
  const double stretch = gym::Clamped(action) - 1;
  return static_cast<float>(stretch / (stretch < 0 ? 0.4 : 0.6));
}

template <typename Item>
void DropEveryOther(std::vector<Item>& items) {
  for (size_t i = 1; 2 * i < items.size(); ++i) items[i] = std::move(items[2 * i]);
  items.resize((items.size() + 1) / 2);
}

}  // namespace

TaskRecorder::TaskRecorder(const gym::Task& task, const gym::Episode& episode, Replay& replay)
    : episode_(episode), replay_(replay) {
  replay.task = task.name;
  const gym::Mesh& mesh = episode.mesh();
  AddObject(mesh.robot());
  for (const gym::Part& part : std::span(mesh.parts).first(mesh.parts.size() - 1)) {
    if (part.scored) replay.load = part.moves ? static_cast<int>(replay.objects.size()) : 0;
    part.moves ? AddObject(part) : AddGround(part);
  }
  thinning_step_ = kExpectedSteps;
  stride_ = std::max(
      2, std::min(task.steps, kExpectedSteps) * static_cast<int>(points_.size()) / kMostPositions);
  AddFrame();
}

void TaskRecorder::AddObject(const gym::Part& part) {
  const int shift = static_cast<int>(points_.size()) - part.points.begin;
  for (int point = part.points.begin; point < part.points.end; ++point) points_.push_back(point);
  const bool is_robot = replay_.objects.empty();
  Replay::Object& object = replay_.objects.emplace_back(Replay::Object{part.name});
  for (const gym::Cell& cell : part.cells.of(episode_.mesh().cells)) {
    Replay::Cell& shown = object.cells.emplace_back();
    shown = {static_cast<int>(cell.material), cell.corners,
             is_robot ? cell.row * replay_.body.width + cell.column : -1};
    for (int& corner : shown.corners) corner += shift;
  }
}

// One rectangle for each unbroken run of cells in a row.
void TaskRecorder::AddGround(const gym::Part& part) {
  const gym::Mesh& mesh = episode_.mesh();
  const gym::Cell* previous = nullptr;
  for (const gym::Cell& cell : part.cells.of(mesh.cells)) {
    const auto corner = [&](int index) { return InVoxels(mesh.start[cell.corners[index]]); };
    if (previous == nullptr || previous->row != cell.row || previous->column + 1 != cell.column) {
      replay_.ground.push_back({corner(3), corner(2), corner(1), corner(0)});
    }
    replay_.ground.back()[1] = corner(2);
    replay_.ground.back()[2] = corner(1);
    previous = &cell;
  }
}

void TaskRecorder::NoteActions(std::span<const double> actions) {
  const int steps = episode_.outcome().steps;
  if (steps == thinning_step_) {
    DropEveryOther(replay_.frames);
    DropEveryOther(replay_.goals);
    stride_ *= 2;
    thinning_step_ *= 2;
  }
  if (steps > 0 && steps % stride_ == 0) AddFrame();
  replay_.actions.emplace_back(actions.begin(), actions.end());
}

void TaskRecorder::Finish() {
  if (episode_.outcome().steps > 0) AddFrame();
}

void TaskRecorder::AddFrame() {
  const gym::Outcome& outcome = episode_.outcome();
  Replay::Frame frame = {.time = static_cast<float>(outcome.steps) / kStepsPerSecond,
                         .commands = std::vector<float>(replay_.body.size()),
                         .score = static_cast<float>(outcome.score)};
  const std::vector<gym::Vector>& positions = episode_.state().positions;
  for (const int point : points_) frame.corners.push_back(InVoxels(positions[point]));

  const auto robot = episode_.mesh().robot().points.of(positions);
  frame.centre = InVoxels((1.0 / static_cast<double>(robot.size())) *
                          std::accumulate(robot.begin(), robot.end(), gym::Vector()));
  if (!replay_.frames.empty()) frame.distance = frame.centre.x - replay_.frames.front().centre.x;
  for (int cell = 0, muscle = 0; cell < replay_.body.size() && outcome.steps > 0; ++cell) {
    if (IsMuscle(replay_.body.cells[cell])) {
      frame.commands[cell] = CommandOf(replay_.actions.back()[muscle++]);
    }
  }
  replay_.frames.push_back(std::move(frame));
  if (const auto x = episode_.goal_x()) replay_.goals.push_back(InVoxels({*x, 0}).x);
}

}  // namespace deme::evolution
