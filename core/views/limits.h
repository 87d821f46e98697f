#pragma once

#include <cstddef>
#include <cstdint>

// What bounds the cost of a view. All are counts and not times, so that a report is the same on any
// machine. docs/dashboard.md states them.
namespace deme::views {

inline constexpr int64_t kMaxListedConditions = 20'000;
inline constexpr int64_t kRunsPerPage = 24;
// A longer curve is thinned.
inline constexpr size_t kMaxCurveSteps = 600;

}  // namespace deme::views
