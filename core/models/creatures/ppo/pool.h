#pragma once

// Several trainings that start from one agent and run apart, as on different machines, are pooled
// into one step of that agent. Their mean change is taken as a gradient, with Nesterov's momentum
// (Douillard et al., "DiLoCo", 2023). The momentum makes up for the updates that one long training
// would have made in a row.

#include <span>
#include <vector>

#include "core/models/creatures/ppo/agent.h"

namespace deme::ppo {

// There is at least one copy. `velocity` has a number for each parameter, and starts as 0.
void Pool(std::span<const Agent> copies, Agent& agent, std::span<float> velocity);

}  // namespace deme::ppo
