#pragma once

// Short seeded trainings, and their hashes under the trainer's first version. The check of other
// processors compiles this file too, so it needs nothing but the simulation.

#include <string>
#include <vector>

#include "core/math/course_hash.h"
#include "core/models/creatures/ppo/training.h"

namespace deme::ppo {

struct GoldenTraining {
  std::string name;
  std::string hash;
  std::string task;
  std::string body;
  Settings settings;
  int64_t steps;
};

inline std::vector<GoldenTraining> GoldenTrainings() {
  Settings paper = kEvogymPreset;
  paper.n_steps = 16;
  paper.batch_size = 32;
  return {
      {"defaults",
       "fbb5ed250107ca9ed6f910517cb3c717",
       "Walker-v0",
       "33333|34143|30203|33033|40004",
       {.n_envs = 4, .n_steps = 8, .batch_size = 16},
       256},
      {"the paper's", "6f259ac7630fbaba8af6de6c6345a5ab", "Carrier-v0", "303|444|102", paper, 128},
      // No size fills a vector, and episodes end.
      {"odd sizes",
       "7be592b9568a8c38271cefc389c12ec5",
       "Catcher-v0",
       "34",
       {.hidden_units = 19,
        .action_repeat = 3,
        .n_envs = 3,
        .n_steps = 11,
        .batch_size = 7,
        .patience = 20},
       290},
  };
}

// Of all that the agent has learned.
inline std::string HashOf(const Training& training) {
  const Agent& agent = training.agent();
  CourseHash hash;
  hash.Add(training.PolicyNumbers());
  hash.Add(agent.parameters);
  hash.Add(agent.first_moments);
  hash.Add(agent.second_moments);
  return Hex(hash.bytes());
}

inline std::string ComputeHash(const GoldenTraining& golden, gym::Engine engine) {
  const gym::Scene scene(*gym::FindTask(golden.task));
  Training training({golden.settings, &scene, gym::Grid::FromDigits(golden.body), {1, 2}, engine});
  Watch never;
  training.Train(golden.steps, never);
  return HashOf(training);
}

}  // namespace deme::ppo
