#pragma once

#include <cstdint>
#include <vector>

namespace deme::ecosystem {

struct Point {
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

// Stands for a missing tick or index.
inline constexpr int32_t kNone = -1;

// Times in a script are ticks since the morning. Time t is the start of tick t, so a step taken in
// tick t lasts from t to t + 1.

// A straight walk, of at least one step. The creature is at `from` at time `start_tick`, and moves
// evenly to be at `to` at time `end_tick`. Each leg starts when and where the last one ended.
struct Leg {
  int32_t start_tick = 0;
  int32_t end_tick = 0;
  Point from;
  Point to;
  // An index into `DayScript::food`.
  int32_t food = 0;

  bool operator==(const Leg&) const = default;
};

struct FoodScript {
  Point position;
  // When it stopped being open, and when its meal is over. Both are `kNone` if nobody came.
  int32_t closed_tick = kNone;
  int32_t gone_tick = kNone;
  // Indices into `DayScript::creatures`, in the order in which they sat down.
  int32_t first_eater = kNone;
  int32_t second_eater = kNone;

  bool operator==(const FoodScript&) const = default;
};

// A creature between two days.
struct Individual {
  // The same on every day of its life, and never used again in the run.
  uint64_t id = 0;
  int32_t species = 0;
  float speed = 0;
  // 0 for the first creatures; the day of its event for one that was added.
  int32_t birth_day = 0;
  // `kNone` for both of those.
  int64_t parent_id = kNone;
  // Where it wakes.
  Point start;

  bool operator==(const Individual&) const = default;
};

struct CreatureScript : Individual {
  // Where it sleeps.
  Point end;
  // With `mixing: random` an eater has one leg, of one tick, that ends on its food.
  std::vector<Leg> legs;
  // When it sat down, at which food, and the index of the other eater. It eats until that food's
  // `gone_tick`.
  int32_t sat_tick = kNone;
  int32_t food = kNone;
  int32_t partner = kNone;
  // Its part of a meal, and what any movement cost left of that.
  double eaten = 0;
  double feed_score = 0;
  bool survives = false;

  bool operator==(const CreatureScript&) const = default;
};

struct Birth {
  uint64_t id = 0;
  // An index into `DayScript::creatures`.
  int32_t parent = 0;
  int32_t species = 0;
  float speed = 0;
  Point position;

  bool operator==(const Birth&) const = default;
};

// All that happens in one day and its night.
struct DayScript {
  int64_t day = 0;
  // The time at which the last meal is over; 0 if there was none.
  int32_t ticks = 0;
  std::vector<FoodScript> food;
  // Those that an event removed in the morning, and those that began the day, in list order.
  std::vector<Individual> removed;
  std::vector<CreatureScript> creatures;
  std::vector<Birth> births;

  bool operator==(const DayScript&) const = default;
};

}  // namespace deme::ecosystem
