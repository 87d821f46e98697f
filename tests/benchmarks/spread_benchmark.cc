// What a spread run costs its coordinator, beside what it costs its workers. Transport is left out.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>
#include <vector>

#include "core/models/creatures/evolution/simulator.h"

namespace deme {
namespace {

class Stopwatch {
 public:
  template <typename Action>
  void Time(const Action& action) {
    const std::clock_t start = std::clock();
    action();
    microseconds_ += 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }

  double microseconds() const { return microseconds_; }

 private:
  double microseconds_ = 0;
};

struct Costs {
  Stopwatch coordinator;
  Stopwatch workers;
  double trials = 0;
  double bytes = 0;
};

void PlayRound(SpreadRun& run, Costs& costs) {
  constexpr int64_t kPieces = 64;
  int64_t items = 0;
  costs.coordinator.Time([&] { items = run.BeginRound(); });
  const int64_t piece_items = (items + kPieces - 1) / kPieces;
  for (int64_t first = 0; first < items; first += piece_items) {
    const int64_t count = std::min(piece_items, items - first);
    v1::PieceTask task;
    v1::TaskResult result;
    Watch watch;
    costs.coordinator.Time([&] { task = run.Cut(first, count); });
    costs.workers.Time([&] { result = EvolutionSimulator().ComputePiece(task, watch).value(); });
    costs.coordinator.Time([&] { run.Accept(first, count, result.piece()).IgnoreError(); });
    costs.trials += result.work();
    costs.bytes += static_cast<double>(task.ByteSizeLong() + result.ByteSizeLong());
  }
  costs.coordinator.Time([&] { run.EndRound(); });
}

// The arguments are the population and the number of islands.
void SpreadRounds(benchmark::State& state) {
  v1::BlockTask task;
  task.mutable_model()->mutable_evolution()->set_population(state.range(0));
  task.mutable_model()->mutable_evolution()->set_islands(state.range(1));
  task.mutable_model()->mutable_evolution()->set_generations(1000);
  task.mutable_block()->set_runs(1);
  task.set_end_step(1001);
  const std::unique_ptr<SpreadRun> run = EvolutionSimulator().Spread(task).value();

  // Founders, and the first children, are a small part of a real run.
  Costs warm_up;
  while (run->next_step() < 10) PlayRound(*run, warm_up);
  Costs costs;
  for (auto _ : state) PlayRound(*run, costs);
  Stopwatch save;
  Watch unwatched;
  save.Time([&] { benchmark::DoNotOptimize(run->TakeStretch(unwatched)); });

  state.counters["coordinator_us_per_trial"] = costs.coordinator.microseconds() / costs.trials;
  state.counters["share_of_workers"] =
      costs.coordinator.microseconds() / costs.workers.microseconds();
  state.counters["bytes_per_trial"] = costs.bytes / costs.trials;
  state.counters["save_ms"] = save.microseconds() / 1000;
}
BENCHMARK(SpreadRounds)->Args({4096, 1})->Iterations(20)->Unit(benchmark::kMillisecond);
BENCHMARK(SpreadRounds)->Args({64, 8})->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace deme
