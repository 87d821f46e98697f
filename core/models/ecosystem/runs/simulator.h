#pragma once

#include "core/model/simulator.h"

namespace deme {

// The foraging ecosystem, as the cluster sees it. A step is a day, and work is in creature-days.
// A run that outgrows the model's limits gives a stretch with a `failure`.
const Simulator& EcosystemSimulator();

}  // namespace deme
