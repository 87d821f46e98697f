#pragma once

#include "core/run/model.h"

namespace deme {

// Searches for soft voxel creatures. A step is a generation, and the unit of work is a trial.
const Model& EvolutionModel();

}  // namespace deme
