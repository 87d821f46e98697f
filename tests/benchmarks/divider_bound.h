#pragma once

namespace deme::voxel {

// Does one vector square root and one division for each of 110 springs over 1,680 steps, and
// nothing else, for `LaneCount()` creatures. No default trial can be faster.
float RunDividerBound();

}  // namespace deme::voxel
