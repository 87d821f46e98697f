#pragma once

#include <vector>

#include "core/models/creatures/trial/trial.h"
#include "core/models/creatures/voxel/geometry.h"

namespace deme::views {

// How to keep a creature in the picture. Sideways, a camera follows its centre.
struct Camera {
  // By frame: the height of the ground under the creature, smoothed.
  std::vector<double> levels;
  // How many voxels above that must be in the picture.
  double headroom = 0;
  // How many must be in it from side to side, so that a task's load and goal show.
  double width = 0;
  // Where distance is measured from.
  double origin = 0;
};

voxel::Box BoxOf(const evolution::Replay::Object& object, const evolution::Replay::Frame& frame);

Camera CameraFor(const evolution::Replay& replay);

}  // namespace deme::views
