#pragma once

namespace deme::voxel {

// In voxel widths, with y up.
struct Point {
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

}  // namespace deme::voxel
