#pragma once

#include <vector>

#include "core/results/tables.h"

namespace deme::optimize {

// The common tables, `candidates` and, with several goals, `front`.
std::vector<results::Table> SearchTables(const v1::Experiment& experiment);

}  // namespace deme::optimize
