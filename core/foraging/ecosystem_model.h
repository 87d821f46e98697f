#pragma once

#include "core/run/model.h"

namespace deme {

// The foraging ecosystem, as the cluster sees it. A step is a day, and work is in creature-days.
// A run that outgrows the model's limits gives a stretch with a `failure`.
const Model& EcosystemModel();

}  // namespace deme
