#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"

namespace deme::results {

// The names of the measures that some conditions of a design have.
struct MeasureChoice {
  // In the model's order.
  std::vector<std::string> names;
  // The model's `MainMeasures` of any of those conditions.
  std::set<std::string> main;

  absl::Status Add(const Design& design, int64_t condition);
};

// Of all conditions or, if that would take long, of evenly spaced ones.
absl::StatusOr<MeasureChoice> MeasuresOfDesign(const Design& design);

}  // namespace deme::results
