#pragma once

#include <vector>

#include "core/models/creatures/voxel/replay.h"
#include "deme/v1/evolution.pb.h"

namespace deme::views {

// How to keep a creature in the picture. Sideways, a camera follows its centre.
struct Camera {
  // By frame: the height of the ground under the creature, smoothed.
  std::vector<double> levels;
  // How many voxels above that must be in the picture.
  double headroom = 0;
  // Where distance is measured from.
  double origin = 0;
};

Camera CameraFor(const voxel::Replay& replay, const v1::Body& body);

}  // namespace deme::views
