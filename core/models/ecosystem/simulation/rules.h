#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/models/ecosystem/simulation/calendar.h"

namespace deme::ecosystem {

// A set of species is one 64-bit mask.
inline constexpr int kMaxSpecies = 64;
inline constexpr uint32_t kMaxCreatures = 4'000'000;
inline constexpr uint32_t kMaxFood = 4'000'000;
// For a walk across the whole world, and for a meal. With the next limit, ticks fit 31 bits.
inline constexpr int32_t kMaxWalkTicks = 100'000'000;
inline constexpr int32_t kMaxDayTicks = 1'000'000'000;

struct Species {
  std::string name;
  float speed = 0;
  // By the other eater's species.
  std::vector<double> shares;
  // By the child's species. Empty if it breeds true.
  std::vector<double> mutates_to;
};

// One condition's constants, already checked. ecosystem.proto describes them and has the defaults.
struct Rules {
  std::vector<Species> species;
  // By species.
  std::vector<uint32_t> population;
  Calendar calendar;

  uint32_t food = 0;
  uint32_t world_size = 0;
  uint32_t start_margin = 0;
  uint32_t food_margin = 0;
  uint32_t child_margin = 0;

  double tick_rate = 0;
  int32_t meal_ticks = 0;
  float reach = 0;
  bool random_mixing = false;
  uint32_t memory_days = 0;

  double lone_score = 0;
  double movement_cost = 0;
  double survival_slope = 0;
  double birth_threshold = 0;
  double birth_slope = 0;
  double child_min_distance = 0;
  double child_max_distance = 0;

  double speed_step = 0;
  double min_speed = 0;
  double max_speed = 0;
};

}  // namespace deme::ecosystem
