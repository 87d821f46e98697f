#pragma once

#include <cstddef>
#include <cstdint>

// What bounds the cost of a view. All are counts and not times, so that a report is the same on any
// machine. docs/dashboard.md states them.
namespace deme::views {

inline constexpr int64_t kMaxListedConditions = 20'000;
inline constexpr int64_t kRunsPerPage = 24;
// A longer curve is thinned, and its latest steps are given in full beside it.
inline constexpr size_t kMaxCurveSteps = 600;
inline constexpr int64_t kRecentSteps = 500;

// Physics steps times cells of the grid; the default trial has 42,000.
inline constexpr double kMaxTrialWork = 5e7;
inline constexpr int kMaxTrialFrames = 1000;

inline constexpr size_t kMaxReplayCreatures = 5'000;
inline constexpr size_t kMaxReplayFood = 20'000;
inline constexpr size_t kMaxReplayLegs = 200'000;
// Creatures and food, summed over the days that one request may skip.
inline constexpr int64_t kMaxSkipWork = 4'000'000;
inline constexpr size_t kMaxAdditions = 100;
inline constexpr size_t kMaxKeptReplays = 8;

}  // namespace deme::views
