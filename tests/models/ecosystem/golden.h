#pragma once

// Runs whose hashes pin the ecosystem's bits. They need only deme_ecosystem, so that a program
// compiled for another processor can check them too.

#include <string>
#include <vector>

#include "core/math/float_mode.h"
#include "core/models/ecosystem/simulation/event_engine.h"
#include "core/models/ecosystem/simulation/simulation.h"

namespace deme::ecosystem {

// What an experiment file with no keys gives.
inline Rules DefaultRules() {
  return {.species = {{"seeker", 5, {0.5, 0.25, 0.5, 0.25}},
                      {"raider", 5, {0.75, 0, 0.25, 0}},
                      {"swift", 8, {0.5, 0.75, 0.5, 0.25}},
                      {"titan", 3, {0.75, 1, 0.75, 0}}},
          .population = {25, 25, 25, 25},
          .food = 100,
          .world_size = 100,
          .start_margin = 10,
          .food_margin = 5,
          .child_margin = 5,
          .tick_rate = 60,
          .meal_ticks = 120,
          .reach = 1,
          .lone_score = 1,
          .survival_slope = 2,
          .birth_threshold = 0.5,
          .birth_slope = 2,
          .child_min_distance = 2,
          .child_max_distance = 8,
          .min_speed = 0.5,
          .max_speed = 50};
}

struct GoldenRun {
  std::string name;
  Rules rules;
  int64_t days = 0;
  std::string hash;
};

inline std::vector<GoldenRun> GoldenRuns() {
  Rules large = DefaultRules();
  large.population = {500, 500, 500, 500};
  large.food = 2000;
  large.world_size = 447;

  Rules evolving = DefaultRules();
  evolving.species[0].mutates_to = {0, 0.02, 0, 0.01};
  evolving.calendar = Calendar({{{10}, {.newcomers = {0, 10, 0, 5}, .extra_food = 70}, 80}});
  evolving.speed_step = 0.5;
  evolving.movement_cost = 0.001;
  evolving.memory_days = 3;

  Rules mixed = evolving;
  mixed.random_mixing = true;

  Rules harvested = evolving;
  harvested.calendar = Calendar({{{2, 40, 3}, {.removals = {{4, 0}, {}, {1, kWholeShare / 3}, {}}}},
                                 {{5, kNever, 6}, {.newcomers = {0, 10, 0, 5}}, 60},
                                 {{8, kNever, 6}, {}, 120}});

  return {{"default", DefaultRules(), 200, "1a54558c9352d738a2a19058df50f1c1"},
          {"large", large, 5, "8d12e2f330ed9f2cfded88f2091aa0cd"},
          {"evolving", evolving, 50, "9ddbb337a13b0b39b74fda93026e0859"},
          {"mixed", mixed, 50, "52aa41e925b46b9a3952926267c7d8d3"},
          {"harvested", harvested, 50, "5fde1ca76335755fdd040607a7a24af0"}};
}

// Of seed 1, replicate 0, in hexadecimal.
inline std::string ComputeHash(const GoldenRun& run) {
  const StandardFloatMode float_mode;
  EventEngine engine;
  Simulation simulation(run.rules, engine);
  World world = simulation.Start({1, 0});
  Watch watch;
  simulation.AdvanceTo(run.days, world, watch);
  return Hex(HashOfCourse(world).bytes());
}

}  // namespace deme::ecosystem
