#pragma once

#include <vector>

#include "core/model/measure.h"

namespace deme::optimize {

// What a search yields: first `best_value`, and last the best candidate's value of each dimension.
std::vector<Measure> SearchMeasures(const v1::Optimize& settings);

}  // namespace deme::optimize
