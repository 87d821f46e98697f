#pragma once

#include <string>
#include <vector>

#include "core/model/measure.h"
#include "core/optimize/study.h"

namespace deme::optimize {

// How a search went, with `best_value` first.
std::vector<Measure> ProgressMeasures(const Study& study);

// Those, and then the best candidate's value of each dimension. One with choices has a chance for
// each of them instead.
std::vector<Measure> SearchMeasures(const v1::Optimize& settings);

// Of the chance that a search ends with this choice.
std::string ChoiceMeasureName(const Dimension& dimension, const std::string& choice);

}  // namespace deme::optimize
