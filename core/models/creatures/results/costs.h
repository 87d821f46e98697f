#pragma once

#include "core/results/cost_course.h"

namespace deme::results {

// The curves of a search against its steps of simulation.
const CostCourse& EvolutionCosts();

}  // namespace deme::results
