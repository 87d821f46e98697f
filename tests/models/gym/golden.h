#pragma once

// Seeded episodes, and their hashes under the first version of the tasks' physics. The check of
// other processors compiles this file too, so it needs nothing but the simulation.

#include <string>
#include <vector>

#include "core/models/creatures/gym/proof.h"

namespace deme::gym {

// The task in its built-in world, or else on uneven ground of every material with its load in
// reach.
inline Scene SceneWithoutFiles(const Task& task) {
  if (task.built_in()) return Scene(task);
  const int x = task.start_x;
  const int y = task.start_y;
  const std::string load(task.load().empty() ? "block" : task.load());
  return {task,
          {{{"ground", x - 1, y - 1, Grid::FromDigits("00000005|52152435")},
            {load, x + 1, y + 6, Grid::FromDigits("112|020")}}}};
}

struct GoldenRun {
  std::string name;
  std::string hash;
  // Empty for all.
  std::string task;
  int width;
  int height;
  int steps;
  double nudge = 0;
};

inline std::vector<GoldenRun> GoldenRuns() {
  return {
      {"every task", "97e7a67cb6a93b919ef8dd1b3e227f69", "", 5, 5, 25},
      {"every task, smallest", "b9e4668b02b4a68e3398970c410fd2d9", "", 1, 1, 25},
      {"largest", "e313ac088db9be8e03261e6cbd9061f5", "Walker-v0", 10, 10, 40},
      {"whole episode", "fb4f4f9125f017385722b3845c071525", "Carrier-v0", 5, 5, 500},
      {"nudged", "eba6b67e09b4dd6e742e1f6e271681c9", "Catcher-v0", 4, 3, 150, 1e-6},
  };
}

inline std::string ComputeHash(const GoldenRun& run, Engine engine) {
  CourseHash hash;
  Episode episode(engine);
  Random random({}, 1);
  for (const Task& task : Tasks()) {
    if (!run.task.empty() && run.task != task.name) continue;
    const Scene scene = SceneWithoutFiles(task);
    episode.Reset(scene, RandomBody(run.width, run.height, random), {.nudge = run.nudge});
    HashSteps(episode, RandomWaves(episode.muscles(), random), run.steps, hash);
  }
  return Hex(hash.bytes());
}

}  // namespace deme::gym
