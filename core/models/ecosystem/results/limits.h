#pragma once

#include <cstddef>
#include <cstdint>

// What bounds the cost of replaying days. docs/dashboard.md states these.
namespace deme::views {

inline constexpr size_t kMaxReplayCreatures = 5'000;
inline constexpr size_t kMaxReplayFood = 20'000;
inline constexpr size_t kMaxReplayLegs = 200'000;
// Creatures and food, summed over the days that one request may skip.
inline constexpr int64_t kMaxSkipWork = 4'000'000;
inline constexpr size_t kMaxAdditions = 100;
inline constexpr size_t kMaxKeptReplays = 8;
inline constexpr int64_t kMaxReportDays = 30;

}  // namespace deme::views
