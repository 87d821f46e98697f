// Each iteration times both sides of its ratios in turn, so that a change of load touches both.

#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/simulator.h"
#include "core/models/creatures/voxel/reference.h"
#include "tests/benchmarks/cpu_cost.h"
#include "tests/benchmarks/divider_bound.h"
#include "tests/models/voxel/samples.h"

namespace deme::voxel {
namespace {

enum class Vectors { kWidest, kAtMostAvx2 };

// Highway gives wider instruction sets lower bits.
void Use(Vectors vectors) {
  hwy::SetSupportedTargetsForTest(0);
  if (vectors == Vectors::kWidest) return;
  hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(HWY_AVX2 - 1));
}

int DividerBound() {
  constexpr int kRepeats = 40;
  int creatures = 0;
  float sum = 0;
  for (int i = 0; i < kRepeats; ++i) creatures += RunDividerBound(sum);
  benchmark::DoNotOptimize(sum);
  return creatures;
}

// One default run from its seed to its record, as a worker computes it.
v1::EvolutionRecord::Run WholeRun(int population, int generations, int64_t replicate) {
  v1::BlockTask task;
  task.mutable_model()->mutable_evolution()->set_population(population);
  task.mutable_model()->mutable_evolution()->set_generations(generations);
  task.set_seed(1);
  task.mutable_block()->set_first_replicate(replicate);
  task.mutable_block()->set_runs(1);
  task.set_end_step(generations + 1);
  Watch never;
  return EvolutionSimulator().Advance(task, never).value().stretch().evolution().runs(0);
}

// Children of a champion. They have its share of short, invalid trials, much as its run had.
std::vector<Genome> Brood(const v1::Creature& champion) {
  Random random({1, 0}, 0);
  std::vector<Genome> children(32, evolution::GenomeOf(champion));
  for (Genome& child : children) {
    for (float& weight : child.weights) {
      if (random.Chance(0.15)) weight += static_cast<float>(0.2 * random.Normal());
    }
  }
  return children;
}

void CreatureWholeRun(benchmark::State& state, Vectors vectors) {
  Use(vectors);
  CpuCost bound;
  CpuCost run;
  CpuCost scalar;
  int64_t replicate = 0;
  for (auto _ : state) {
    v1::EvolutionRecord::Run record;
    bound.Add(DividerBound);
    run.Add([&] { return (record = WholeRun(64, 100, replicate++)).trials().total(); });
    const std::vector<Genome> brood = Brood(record.best().creature());
    scalar.Add([&] { return EvaluateByReference({}, brood).size(); });
  }
  state.SetLabel(std::string(InstructionSet()));
  state.counters["bound_us"] = bound.microseconds();
  state.counters["trial_us"] = run.microseconds();
  state.counters["scalar_us"] = scalar.microseconds();
  state.counters["times_bound"] = run.microseconds() / bound.microseconds();
  state.counters["speed_up"] = scalar.microseconds() / run.microseconds();
}
BENCHMARK_CAPTURE(CreatureWholeRun, avx2, Vectors::kAtMostAvx2)
    ->Iterations(7)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(CreatureWholeRun, widest, Vectors::kWidest)
    ->Iterations(7)
    ->Unit(benchmark::kMillisecond);

// Both sides run about as many trials.
void CreatureSmallPopulation(benchmark::State& state, Vectors vectors) {
  Use(vectors);
  CpuCost small;
  CpuCost large;
  int64_t replicate = 0;
  for (auto _ : state) {
    for (int i = 0; i < 10; ++i) {
      small.Add([&] { return WholeRun(12, 100, replicate++).trials().total(); });
    }
    large.Add([&] { return WholeRun(512, 20, replicate++).trials().total(); });
  }
  state.counters["small_us"] = small.microseconds();
  state.counters["large_us"] = large.microseconds();
  state.counters["share_of_large"] = large.microseconds() / small.microseconds();
}
BENCHMARK_CAPTURE(CreatureSmallPopulation, avx2, Vectors::kAtMostAvx2)
    ->Iterations(2)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(CreatureSmallPopulation, widest, Vectors::kWidest)
    ->Iterations(2)
    ->Unit(benchmark::kMillisecond);

// The kernel with nothing to save on: every body is new, and every trial runs to its end.
void CreatureFullTrials(benchmark::State& state, const Terrain& terrain) {
  const TrialSettings settings = {.terrains = {terrain}};
  std::vector<Genome> genomes;
  Evaluator sieve(settings);
  const std::vector<Genome> candidates = RandomGenomes(settings, 256, 1);
  const std::vector<Outcome> outcomes = EvaluateAll(sieve, candidates);
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (outcomes[i].valid()) genomes.push_back(candidates[i]);
  }

  CpuCost bound;
  CpuCost kernel;
  CpuCost scalar;
  for (auto _ : state) {
    Evaluator evaluator(settings);
    bound.Add(DividerBound);
    kernel.Add([&] { return EvaluateAll(evaluator, genomes).size(); });
    scalar.Add([&] { return EvaluateByReference(settings, std::span(genomes).first(16)).size(); });
  }
  state.counters["trial_us"] = kernel.microseconds();
  state.counters["scalar_us"] = scalar.microseconds();
  state.counters["times_bound"] = kernel.microseconds() / bound.microseconds();
  state.counters["speed_up"] = scalar.microseconds() / kernel.microseconds();
}
BENCHMARK_CAPTURE(CreatureFullTrials, flat, Terrain{})
    ->Iterations(8)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(CreatureFullTrials, bumps, Terrain{.kind = Terrain::Kind::kBumps, .run_up = 0})
    ->Iterations(8)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace deme::voxel
