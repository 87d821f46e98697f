#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"

namespace deme::results {

// Tables show no more of the measures that runs name for themselves.
inline constexpr size_t kMostOpenMeasures = 1024;

// The names of the measures that some conditions of a design have.
struct MeasureChoice {
  // In the model's order.
  std::vector<std::string> names;
  // The model's `MainMeasures` of any of those conditions.
  std::set<std::string> main;

  absl::Status Add(const Design& design, int64_t condition);
  // Adds, as main ones, the measures that runs in `range` have named for themselves.
  absl::Status AddOpen(const Design& design, const StretchSource& source,
                       const ScanOptions& range = {});
};

// Of all conditions or, if that would take long, of evenly spaced ones.
absl::StatusOr<MeasureChoice> MeasuresOfJob(const Design& design, const StretchSource& source);

}  // namespace deme::results
