#pragma once

// Views of a job's design, and across its conditions. docs/dashboard.md describes them.

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"

namespace deme::views {

absl::StatusOr<std::string> ExperimentView(const Design& design, const StretchSource& source);
std::string ConditionsView(const Design& design);

// The one that people most likely want comes first.
absl::StatusOr<std::vector<std::string>> MeasureNames(const Design& design,
                                                      const StretchSource& source);
// For each named measure, its estimate in every listed condition. All come from one scan.
absl::StatusOr<std::vector<std::string>> MeasureViews(const Design& design,
                                                      const StretchSource& source,
                                                      const std::vector<std::string>& names);

absl::StatusOr<std::string> FailuresView(const Design& design, const StretchSource& source);

absl::StatusOr<std::string> SensitivityView(const Design& design, const StretchSource& source);

}  // namespace deme::views
