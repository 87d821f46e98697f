#include "core/models/creatures/results/camera.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace deme::views {
namespace {

// A level is a mean over this many frames to either side.
constexpr int kSmoothing = 12;
// From the centre to the furthest corner of a stretched body, in sides of its grid.
constexpr double kReach = 0.75;

// Nothing over a gap.
std::optional<double> GroundUnder(const voxel::Replay& replay, voxel::Point point) {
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

}  // namespace

Camera CameraFor(const voxel::Replay& replay, const v1::Body& body) {
  const std::vector<voxel::Frame>& frames = replay.frames;
  std::vector<double> heights;
  double height = frames.front().centre.y - body.height() / 2.0;
  for (const voxel::Frame& frame : frames) {
    height = GroundUnder(replay, frame.centre).value_or(height);
    heights.push_back(height);
  }

  const int count = static_cast<int>(frames.size());
  Camera camera{.origin = frames[replay.settled_frame < count ? replay.settled_frame : 0].centre.x};
  for (int i = 0; i < count; ++i) {
    const int first = std::max(0, i - kSmoothing);
    const int end = std::min(count, i + kSmoothing + 1);
    camera.levels.push_back(std::accumulate(heights.begin() + first, heights.begin() + end, 0.0) /
                            (end - first));
    camera.headroom = std::max(camera.headroom, frames[i].centre.y - camera.levels.back());
  }
  camera.headroom += kReach * std::max(body.width(), body.height());
  return camera;
}

}  // namespace deme::views
