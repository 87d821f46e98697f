#pragma once

#include <cstdint>

#include "core/math/random.h"

namespace deme::ecosystem {

// Each has a stream of its own on each day, so that an option leaves the others' draws alone.
enum class Purpose : uint8_t {
  kNewcomers = 0,
  kFood = 1,
  kSeats = 2,
  kFates = 3,
  kBirthplaces = 4,
  kSpeciesMutation = 5,
  kSpeedMutation = 6,
  kRemovals = 7,
};

inline Random StreamFor(RunSeed seed, int64_t day, Purpose purpose) {
  return {seed, static_cast<uint64_t>(purpose), static_cast<uint64_t>(day)};
}

}  // namespace deme::ecosystem
