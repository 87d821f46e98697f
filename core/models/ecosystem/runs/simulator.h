#pragma once

#include "core/model/simulator.h"

namespace deme {

inline constexpr char kEcosystemEngine[] = "ecosystem";
// For events that repeat or remove. A worker that predates their keys would pass over them, and it
// lacks this proof.
inline constexpr char kEventsEngine[] = "ecosystem_events";

// The foraging ecosystem, as the cluster sees it. A step is a day, and work is in creature-days.
// A run that outgrows the model's limits gives a stretch with a `failure`.
const Simulator& EcosystemSimulator();

}  // namespace deme
