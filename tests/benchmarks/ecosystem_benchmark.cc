// Each iteration times both sides of its ratio in turn, so that a change of load touches both.

#include <benchmark/benchmark.h>

#include <cmath>
#include <ctime>

#include "core/ecosystem/tick_engine.h"
#include "tests/ecosystem/golden.h"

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

Rules AtDefaultDensity(int64_t creatures, int64_t food_per_hundred) {
  Rules rules = DefaultRules();
  rules.population.assign(4, creatures / 4);
  rules.food = creatures * food_per_hundred / 100;
  rules.world_size = std::lround(10 * std::sqrt(creatures));
  return rules;
}

// The cost of a creature-day in a large world, against that in a world of 100 creatures.
void EcosystemAtEqualDensity(benchmark::State& state) {
  const int64_t creatures = state.range(0);
  const int64_t days = state.range(2);
  Meter<EventEngine> small(AtDefaultDensity(100, state.range(1)), days);
  Meter<EventEngine> large(AtDefaultDensity(creatures, state.range(1)), days);
  for (auto _ : state) {
    small.Run(1000);
    large.Run(static_cast<int>(100'000 / creatures));
  }
  state.counters["small_ns"] = small.NanosecondsPerCreatureDay();
  state.counters["large_ns"] = large.NanosecondsPerCreatureDay();
  state.counters["growth"] = large.NanosecondsPerCreatureDay() / small.NanosecondsPerCreatureDay();
}
BENCHMARK(EcosystemAtEqualDensity)
    ->ArgNames({"creatures", "food_per_100", "days"})
    ->Args({1000, 100, 10})
    ->Args({10'000, 100, 10})
    ->Args({100'000, 100, 10})
    // A famine, in which crowds chase the last food.
    ->Args({100'000, 25, 1})
    ->Iterations(4)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace deme::ecosystem
