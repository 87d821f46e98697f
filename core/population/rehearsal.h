#pragma once

#include "core/model/simulator.h"
#include "core/population/block.h"

namespace deme::population {

// As `Simulator::Rehearse`, for a block of one run. A few candidates are tried, or begin to train,
// and all others are taken to fare as they did. Selection and the finals are real.
absl::StatusOr<Rehearsal> RehearseBlock(Block& block, Watch& watch);

}  // namespace deme::population
