#pragma once

#include <cstdint>
#include <vector>

#include "core/math/watch.h"
#include "core/models/ecosystem/simulation/rules.h"
#include "core/models/ecosystem/simulation/script.h"
#include "core/models/ecosystem/simulation/world.h"

namespace deme::ecosystem {

enum class DayEnd : uint8_t { kFinished, kCancelled, kTooManyCreatures, kTooManyTicks };

// Where a creature ate, when it sat down, and with whom.
struct Seat {
  int32_t food = kNone;
  int32_t tick = kNone;
  int32_t partner = kNone;
};

// The daytime of one day. Vectors other than `food` are in list order.
struct Field {
  std::vector<Point> food;
  // Foraging moves them to where they sleep.
  std::vector<Creature> creatures;
  // The set of species that each avoids. Empty without memory.
  std::vector<uint64_t> avoided;
  // Foraging fills in those of the eaters.
  std::vector<Seat> seats;
  // Empty unless the day is being scripted.
  std::vector<std::vector<Leg>> legs;

  bool Avoids(int32_t creature, int32_t other) const {
    return !avoided.empty() && (avoided[creature] >> creatures[other].species & 1) != 0;
  }
};

// A way to compute who eats where in the spatial model. All give the same bits.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual DayEnd Forage(const Rules& rules, Field& field, Watch& watch) = 0;
};

}  // namespace deme::ecosystem
