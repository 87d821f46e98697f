// Each iteration times both sides of its ratio in turn, so that a change of load touches both.

#include <benchmark/benchmark.h>

#include <cmath>
#include <ctime>

#include "core/models/ecosystem/simulation/tick_engine.h"
#include "tests/models/ecosystem/golden.h"

namespace deme::ecosystem {
namespace {

// Plays one replicate after another, and keeps count of what they cost.
template <typename EngineType>
class Meter {
 public:
  Meter(Rules rules, int64_t days)
      : rules_(std::move(rules)), simulation_(rules_, engine_), days_(days) {}

  void Run(int runs) {
    const StandardFloatMode float_mode;
    Watch watch;
    const std::clock_t start = std::clock();
    for (int i = 0; i < runs; ++i) {
      World world = simulation_.Start({1, runs_++});
      simulation_.AdvanceTo(days_, world, watch);
      for (const RunTally& total : world.totals) creature_days_ += total.creature_days;
    }
    seconds_ += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }

  double MillisecondsPerRun() const { return 1e3 * seconds_ / static_cast<double>(runs_); }
  double NanosecondsPerCreatureDay() const {
    return 1e9 * seconds_ / static_cast<double>(creature_days_);
  }

 private:
  Rules rules_;
  EngineType engine_;
  Simulation simulation_;
  int64_t days_;
  uint64_t runs_ = 0;
  uint64_t creature_days_ = 0;
  double seconds_ = 0;
};

// The default experiment: 25 of each species, 100 food, 200 days.
void EcosystemAgainstTickLoop(benchmark::State& state) {
  Meter<EventEngine> events(DefaultRules(), 200);
  Meter<TickEngine> ticks(DefaultRules(), 200);
  for (auto _ : state) {
    events.Run(1);
    ticks.Run(1);
  }
  state.counters["event_ms"] = events.MillisecondsPerRun();
  state.counters["tick_ms"] = ticks.MillisecondsPerRun();
  state.counters["speed_up"] = ticks.MillisecondsPerRun() / events.MillisecondsPerRun();
}
BENCHMARK(EcosystemAgainstTickLoop)->Iterations(40)->Unit(benchmark::kMillisecond);

// A world that is `scale` default ones in area, food and creatures.
Rules Scaled(std::vector<uint32_t> population, uint32_t food, uint32_t scale) {
  Rules rules = DefaultRules();
  for (uint32_t& count : population) count *= scale;
  rules.population = std::move(population);
  rules.food = food * scale;
  rules.world_size = std::lround(100 * std::sqrt(scale));
  return rules;
}

// The cost of a creature-day in a world that is larger by the argument, against a small one's.
void EcosystemAtEqualDensity(benchmark::State& state, const std::vector<uint32_t>& population,
                             uint32_t food, int64_t days) {
  const auto scale = static_cast<int>(state.range(0));
  Meter<EventEngine> small(Scaled(population, food, 1), days);
  Meter<EventEngine> large(Scaled(population, food, scale), days);
  for (auto _ : state) {
    small.Run(1000);
    large.Run(1000 / scale);
  }
  state.counters["small_ns"] = small.NanosecondsPerCreatureDay();
  state.counters["large_ns"] = large.NanosecondsPerCreatureDay();
  state.counters["growth"] = large.NanosecondsPerCreatureDay() / small.NanosecondsPerCreatureDay();
}

// From 100 creatures to 1,000, 10,000 and 100,000.
BENCHMARK_CAPTURE(EcosystemAtEqualDensity, default, {25, 25, 25, 25}, 100, 10)
    ->Iterations(4)
    ->Unit(benchmark::kMillisecond)
    ->Arg(10)
    ->Arg(100)
    ->Arg(1000);
// With every seat needed, or too few, crowds chase the last food and each walker picks more often.
BENCHMARK_CAPTURE(EcosystemAtEqualDensity, full, {60, 0, 140, 0}, 100, 10)
    ->Iterations(4)
    ->Unit(benchmark::kMillisecond)
    ->Arg(500);
BENCHMARK_CAPTURE(EcosystemAtEqualDensity, famine, {25, 25, 25, 25}, 25, 1)
    ->Iterations(4)
    ->Unit(benchmark::kMillisecond)
    ->Arg(1000);

}  // namespace
}  // namespace deme::ecosystem
