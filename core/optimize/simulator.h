#pragma once

#include "core/model/simulator.h"

namespace deme::optimize {

// A run is a search, and a step is a generation.
const Simulator& KeySearchSimulator();

}  // namespace deme::optimize
