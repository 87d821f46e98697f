#include "core/models/creatures/brains/senses.h"

#include <algorithm>
#include <numbers>

#include "core/math/elementary.h"

namespace deme::brains {
namespace {

using gym::kVoxel;
using gym::Sense;
using gym::Vector;

// What is sensed as 1, in Evolution Gym's units. The speed is that of a good walker.
constexpr double kSensedSpeed = 10;
constexpr double kSensedOffset = 5 * kVoxel;
// Half of how far the floor and ceiling are seen.
constexpr double kSensedDistance = 2.5 * kVoxel;

}  // namespace

int TaskSenses::Count(const gym::Task& task) {
  int count = 0;
  for (const Sense& sense : task.senses) {
    count += sense.kind == Sense::Kind::kOrientation ? 2
             : sense.kind == Sense::Kind::kGoal      ? 1
                                                     : task.SizeOf(sense, 0);
  }
  return count;
}

void TaskSenses::Read(std::span<double> senses) {
  using enum Sense::Kind;
  episode_.Observe(observation_);
  std::span<const double> unread = observation_;
  auto to = senses.begin();
  for (const Sense& sense : task_.senses) {
    const auto values = unread.first(task_.SizeOf(sense, episode_.mesh().robot().points.size()));
    unread = unread.subspan(values.size());
    switch (sense.kind) {
      case kVelocity:
        for (const double value : values) *to++ = value / kSensedSpeed;
        break;
      case kOffset:
        for (const double value : values) *to++ = value / kSensedOffset;
        break;
      case kOrientation: {
        // The angle itself jumps between 0 and 2 pi.
        const auto [sine, cosine] = SineCosineOfTurns(values[0] / (2 * std::numbers::pi));
        *to++ = sine;
        *to++ = 1 - cosine;
        break;
      }
      case kFloor:
      case kCeiling:
        for (const double value : values) *to++ = value / kSensedDistance - 1;
        break;
      case kGoal:
        *to++ = std::clamp(values[2] / kSensedOffset, -1.0, 1.0);
        break;
      case kFormula:
        *to++ = values[0];
        break;
      case kShape:
        break;
    }
  }
}

ShapeSenses::ShapeSenses(int width, const gym::Episode& episode) : episode_(episode) {
  const gym::Mesh& mesh = episode.mesh();
  const gym::Part& robot = mesh.robot();
  start_centre_ = Mean(robot.points.of(mesh.start));
  corners_.resize(robot.points.size());
  for (const gym::Cell& cell : robot.cells.of(mesh.cells)) {
    const int top = cell.row * (width + 1) + cell.column;
    const std::array clockwise = {top, top + 1, top + width + 2, top + width + 1};
    for (int i = 0; i < 4; ++i) corners_[cell.corners[i] - robot.points.begin] = clockwise[i];
  }
}

void ShapeSenses::Read(std::span<double> senses) const {
  const gym::Range points = episode_.mesh().robot().points;
  const std::span<const Vector> now = points.of(episode_.state().positions);
  const std::span<const Vector> start = points.of(episode_.mesh().start);
  const Vector travelled = Mean(now) - start_centre_;
  std::ranges::fill(senses, 0);
  // Where two cells meet only at a corner, the later one's point stands for it.
  for (size_t i = 0; i < corners_.size(); ++i) {
    const Vector moved = (1 / kVoxel) * (now[i] - start[i] - travelled);
    senses[2 * corners_[i]] = moved.x;
    senses[2 * corners_[i] + 1] = moved.y;
  }
}

void ReadCell(const gym::Cell& cell, const gym::State& state, Vector robot_velocity,
              std::span<double> senses) {
  const auto at = [&](int corner) { return state.positions[cell.corners[corner]]; };
  const Vector across = (0.5 / kVoxel) * ((at(1) - at(0)) + (at(2) - at(3)));
  const Vector up = (0.5 / kVoxel) * ((at(0) - at(3)) + (at(1) - at(2)));
  Vector velocity;
  for (const int corner : cell.corners) velocity += state.velocities[corner];
  velocity = (1 / kSensedSpeed) * (0.25 * velocity - robot_velocity);
  const double width = Length(across);
  std::ranges::copy(std::array{width - 1, Length(up) - 1, width > 0 ? across.y / width : 0,
                               velocity.x, velocity.y},
                    senses.begin());
}

}  // namespace deme::brains
