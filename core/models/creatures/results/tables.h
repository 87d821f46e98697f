#pragma once

#include <vector>

#include "core/results/tables.h"

namespace deme::results {

std::vector<Table> EvolutionTables(const v1::Experiment& experiment);

}  // namespace deme::results
