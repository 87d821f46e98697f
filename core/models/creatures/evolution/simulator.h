#pragma once

#include "core/model/simulator.h"

namespace deme {

// Searches for soft voxel creatures. A step is a generation, and the unit of work is a trial.
const Simulator& EvolutionSimulator();

}  // namespace deme
