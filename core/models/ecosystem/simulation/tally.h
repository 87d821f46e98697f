#pragma once

#include <cstdint>

namespace deme::ecosystem {

// Scores and speeds are summed in fixed point, which is exact in any order.
inline constexpr double kFixedUnit = 0x1p-20;

inline double FromFixed(uint64_t fixed) { return static_cast<double>(fixed) * kFixedUnit; }

// To the nearest unit. `value` is not negative.
inline uint64_t ToFixed(double value) {
  return (static_cast<int64_t>(value * (2 / kFixedUnit)) + 1) / 2;
}

// What one day did to one species. On day 0 only `population` is set.
struct DayTally {
  // After the night.
  uint32_t population = 0;
  // Creatures that began the day, including those that an event added.
  uint32_t foragers = 0;
  // A child counts for its own species, which may not be its parent's.
  uint32_t born = 0;
  uint32_t died = 0;
  // By an event in the morning. They are not among the foragers, and did not die.
  uint32_t removed = 0;
  // In fixed point: food eaten, and what movement cost left of it.
  uint64_t eaten = 0;
  uint64_t feed_score = 0;

  bool operator==(const DayTally&) const = default;
};

// One species from day 0 to now.
struct RunTally {
  uint32_t population = 0;
  // The first day of the last stretch at zero; 0 if alive or never there.
  uint32_t extinct_day = 0;
  uint64_t creature_days = 0;
  uint64_t born = 0;
  uint64_t died = 0;
  // In fixed point.
  uint64_t eaten = 0;
  uint64_t removed = 0;

  bool operator==(const RunTally&) const = default;
};

}  // namespace deme::ecosystem
