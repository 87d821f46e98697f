// Each iteration times both sides of its ratio in turn, so that a change of load touches both.

#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

#include "core/models/creatures/gym/proof.h"
#include "core/models/creatures/gym/world_file.h"
#include "tests/benchmarks/cpu_cost.h"
#include "tests/benchmarks/divider_bound.h"

namespace deme::gym {
namespace {

// From the reset to the end. Gives the number of steps.
int Play(Episode& episode, const Scene& scene, const Grid& body, const Controller& waves) {
  episode.Reset(scene, body);
  std::vector<double> actions(episode.muscles());
  while (!episode.outcome().over() && waves(episode, actions)) episode.Step(actions);
  return episode.outcome().steps;
}

// Full 5 by 5 bodies, of random materials from `first` to the muscles.
void GymStep(benchmark::State& state, Material first) {
  hwy::SetSupportedTargetsForTest(0);
  const Scene scene(*FindTask("Walker-v0"));
  Random random({}, 0);
  Episode episode;
  CpuCost bound;
  CpuCost step;
  for (auto _ : state) {
    Grid body = Grid::Filled(5, 5, first);
    const int code = static_cast<int>(first);
    for (Material& cell : body.cells) cell = static_cast<Material>(code + random.Below(5 - code));
    const Controller waves = RandomWaves(body.muscles(), random);
    bound.Add([] {
      constexpr int kSteps = 200;
      benchmark::DoNotOptimize(RunStepsDividerBound(kSteps));
      return kSteps;
    });
    step.Add([&] { return Play(episode, scene, body, waves); });
  }
  state.counters["bound_us"] = bound.microseconds();
  state.counters["step_us"] = step.microseconds();
  state.counters["times_bound"] = step.microseconds() / bound.microseconds();
}
BENCHMARK_CAPTURE(GymStep, muscles, Material::kHorizontalMuscle)->Iterations(40);
BENCHMARK_CAPTURE(GymStep, mixed, Material::kRigid)->Iterations(40);

// The same episodes in a new scene each, and in one scene whose scenery has been recorded.
void GymScenery(benchmark::State& state, const std::string& name) {
  hwy::SetSupportedTargetsForTest(0);
  const char* const worlds = std::getenv("DEME_WORLDS");
  std::ostringstream text;
  if (worlds != nullptr) text << std::ifstream(std::string(worlds) + "/" + name + ".json").rdbuf();
  const absl::StatusOr<World> world = ReadWorld(text.str());
  if (!world.ok()) return state.SkipWithError("DEME_WORLDS must name Evolution Gym's worlds");
  const Task& task = *FindTask(name);
  const Scene recorded(task, *world);
  Random random({}, 0);
  Episode episode;
  for (int steps = 0; steps <= 2 * task.steps;) {
    const Grid body = RandomBody(5, 5, random);
    steps += Play(episode, recorded, body, RandomWaves(body.muscles(), random));
  }
  CpuCost computed;
  CpuCost replayed;
  for (auto _ : state) {
    const Grid body = RandomBody(5, 5, random);
    const Controller waves = RandomWaves(body.muscles(), random);
    const Scene fresh(task, *world);
    computed.Add([&] { return Play(episode, fresh, body, waves); });
    replayed.Add([&] { return Play(episode, recorded, body, waves); });
  }
  state.counters["computed_us"] = computed.microseconds();
  state.counters["replayed_us"] = replayed.microseconds();
  state.counters["speed_up"] = computed.microseconds() / replayed.microseconds();
}
BENCHMARK_CAPTURE(GymScenery, bridge, "BridgeWalker-v0")->Iterations(10);
BENCHMARK_CAPTURE(GymScenery, cave, "CaveCrawler-v0")->Iterations(10);
BENCHMARK_CAPTURE(GymScenery, climber, "Climber-v1")->Iterations(10);
BENCHMARK_CAPTURE(GymScenery, traverser, "Traverser-v0")->Iterations(10);

}  // namespace
}  // namespace deme::gym
