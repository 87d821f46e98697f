#pragma once

// Views of a job's design and of its tables. docs/dashboard.md describes them.

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"

namespace deme::views {

absl::StatusOr<std::string> ExperimentView(const Design& design);
std::string ConditionsView(const Design& design);

// The one that people most likely want comes first.
absl::StatusOr<std::vector<std::string>> MeasureNames(const Design& design);
// For each named measure, its estimate in every listed condition. All come from one scan.
absl::StatusOr<std::vector<std::string>> MeasureViews(const Design& design,
                                                      const StretchSource& source,
                                                      const std::vector<std::string>& names);

absl::StatusOr<std::string> SensitivityView(const Design& design, const StretchSource& source);

// These two require a condition that exists.
absl::StatusOr<std::string> ConditionView(const Design& design, const StretchSource& source,
                                          int64_t condition);
absl::StatusOr<std::string> RunsView(const Design& design, const StretchSource& source,
                                     int64_t condition, int64_t first_replicate);

}  // namespace deme::views
