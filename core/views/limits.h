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
// Unless a fit is drawn from it, no more steps than these are searched for a curve's peaks.
inline constexpr int64_t kMaxSearchedSteps = 65'536;
// Further causes of failures are only counted.
inline constexpr size_t kMaxCauses = 40;
// Only of a design with no more conditions is it worked out which keys they leave unused.
inline constexpr int64_t kMaxConditionsForKeys = 256;

}  // namespace deme::views
