#pragma once

namespace deme::voxel {

// Does one vector square root and one division for each of 110 springs over 1,680 steps, and
// nothing else, for as many creatures as it returns. No default trial can be faster. `sum` keeps
// the work from being optimised away.
int RunDividerBound(float& sum);

}  // namespace deme::voxel

namespace deme::gym {

// Does a square root and a division for each of a full 5 by 5 body's 110 springs, in the 4 stages
// of each of the 30 substeps of so many steps, and nothing else.
double RunStepsDividerBound(int steps);

}  // namespace deme::gym
