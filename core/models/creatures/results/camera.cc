#include "core/models/creatures/results/camera.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace deme::views {
namespace {

using evolution::Replay;

// A level is a mean over this many frames to either side.
constexpr int kSmoothing = 12;
// From the centre to the furthest corner of a stretched body, in sides of its grid.
constexpr double kReach = 0.75;

// In a task the camera rises with a robot that is further than this above the ground, as a climber
// is, and shows the load and the goal while that takes no more than these.
constexpr double kMostAboveGround = 7;
constexpr double kMostHeadroom = 48;
constexpr double kMostWidth = 64;
// Of ground that moves, such as a bridge or a pit of blocks, this much shows below the robot.
constexpr double kLooseGroundDepth = 3;

// Nothing over a gap.
std::optional<double> GroundUnder(const Replay& replay, voxel::Point point) {
  std::optional<double> top;
  for (const std::vector<voxel::Point>& polygon : replay.ground) {
    for (size_t i = 0; i < polygon.size(); ++i) {
      const voxel::Point from = polygon[i];
      const voxel::Point to = polygon[(i + 1) % polygon.size()];
      // Polygons run counter-clockwise, so their upper edges run to the left.
      if (to.x >= from.x || point.x < to.x || point.x > from.x) continue;
      const double height = std::lerp(from.y, to.y, (point.x - from.x) / (to.x - from.x));
      if (height <= point.y) top = std::max(top.value_or(height), height);
    }
  }
  return top;
}

// By frame, before smoothing.
std::vector<double> HeightsOf(const Replay& replay) {
  const bool has_loose_ground = replay.objects.size() > (replay.load > 0 ? 2 : 1);
  std::vector<double> heights;
  double height = replay.frames.front().centre.y - replay.body.height / 2.0;
  for (const Replay::Frame& frame : replay.frames) {
    height = GroundUnder(replay, frame.centre).value_or(height);
    if (!replay.task.empty()) {
      const double feet = BoxOf(replay.objects.front(), frame).low.y;
      height = std::clamp(height, feet - kMostAboveGround, feet);
    }
    heights.push_back(height - (has_loose_ground ? kLooseGroundDepth : 0));
  }
  return heights;
}

void MakeRoomForTask(const Replay& replay, Camera& camera) {
  for (size_t i = 0; i < replay.frames.size(); ++i) {
    voxel::Box load = BoxOf(replay.objects[replay.load], replay.frames[i]);
    if (!replay.goals.empty()) load.Include({replay.goals[i], load.low.y});
    load = load.Grown(1);
    const float x = replay.frames[i].centre.x;
    camera.headroom =
        std::max(camera.headroom, std::min(load.high.y - camera.levels[i], kMostHeadroom));
    camera.width =
        std::clamp(2.0 * std::max(load.high.x - x, x - load.low.x), camera.width, kMostWidth);
  }
}

}  // namespace

voxel::Box BoxOf(const Replay::Object& object, const Replay::Frame& frame) {
  voxel::Box box = voxel::kEmptyBox;
  for (const Replay::Cell& cell : object.cells) {
    for (const int corner : cell.corners) box.Include(frame.corners[corner]);
  }
  return box;
}

Camera CameraFor(const Replay& replay) {
  const std::vector<Replay::Frame>& frames = replay.frames;
  const std::vector<double> heights = HeightsOf(replay);
  const int count = static_cast<int>(frames.size());
  Camera camera{.origin = frames[replay.start_frame()].centre.x};
  for (int i = 0; i < count; ++i) {
    const int first = std::max(0, i - kSmoothing);
    const int end = std::min(count, i + kSmoothing + 1);
    camera.levels.push_back(std::accumulate(heights.begin() + first, heights.begin() + end, 0.0) /
                            (end - first));
    camera.headroom = std::max(camera.headroom, frames[i].centre.y - camera.levels.back());
  }
  camera.headroom += kReach * std::max(replay.body.width, replay.body.height);
  if (!replay.task.empty()) MakeRoomForTask(replay, camera);
  return camera;
}

}  // namespace deme::views
