// What a spread run costs its coordinator, beside what it costs its workers. Transport is left out.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>
#include <vector>

#include "core/models/creatures/codesign/codesign.h"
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
  Stopwatch save;
  // Of each round's slowest piece.
  double slowest_microseconds = 0;
  double trials = 0;
  double bytes = 0;
};

// The results of a round's pieces.
using Answers = std::vector<v1::TaskResult>;

// Computes those answers that it is not given.
void PlayRound(SpreadRun& run, Answers& answers, Costs& costs) {
  constexpr int64_t kPieces = 64;
  int64_t items = 0;
  costs.coordinator.Time([&] { items = run.BeginRound(); });
  const int64_t piece_items = (items + kPieces - 1) / kPieces;
  double slowest = 0;
  for (int64_t first = 0; first < items; first += piece_items) {
    const int64_t count = std::min(piece_items, items - first);
    v1::PieceTask task;
    Watch watch;
    costs.coordinator.Time([&] { task = run.Cut(first, count); });
    const auto piece = static_cast<size_t>(first / piece_items);
    if (piece == answers.size()) {
      const double before = costs.workers.microseconds();
      costs.workers.Time(
          [&] { answers.push_back(EvolutionSimulator().ComputePiece(task, watch).value()); });
      slowest = std::max(slowest, costs.workers.microseconds() - before);
    }
    const v1::TaskResult& result = answers[piece];
    costs.coordinator.Time([&] { run.Accept(first, count, result.piece()).IgnoreError(); });
    costs.trials += result.work();
    costs.bytes += static_cast<double>(task.ByteSizeLong() + result.ByteSizeLong());
  }
  costs.slowest_microseconds += slowest;
  costs.coordinator.Time([&] { run.EndRound(); });
}

Costs PlayRun(const v1::BlockTask& task, std::vector<Answers>& rounds) {
  // Founders, and the first children, are a small part of a real run.
  constexpr size_t kUncountedRounds = 10;
  rounds.resize(3 * kUncountedRounds);
  const std::unique_ptr<SpreadRun> run = EvolutionSimulator().Spread(task).value();
  Costs costs;
  for (size_t round = 0; round < rounds.size(); ++round) {
    if (round == kUncountedRounds) costs = {};
    PlayRound(*run, rounds[round], costs);
  }
  Watch unwatched;
  costs.save.Time([&] { benchmark::DoNotOptimize(run->TakeStretch(unwatched)); });
  return costs;
}

// The arguments are the population and the number of islands.
void SpreadRounds(benchmark::State& state) {
  v1::BlockTask task;
  task.mutable_model()->mutable_evolution()->set_population(state.range(0));
  task.mutable_model()->mutable_evolution()->set_islands(state.range(1));
  task.mutable_model()->mutable_evolution()->set_generations(1000);
  task.mutable_block()->set_runs(1);
  task.set_end_step(1001);

  // On the workers' core, the trials empty the coordinator's caches. With their answers at hand, it
  // works as it does on a machine of its own.
  Costs beside_workers;
  Costs alone;
  for (auto _ : state) {
    std::vector<Answers> rounds;
    beside_workers = PlayRun(task, rounds);
    alone = PlayRun(task, rounds);
  }
  state.counters["coordinator_us_per_trial"] = alone.coordinator.microseconds() / alone.trials;
  state.counters["the_same_beside_workers"] =
      beside_workers.coordinator.microseconds() / alone.trials;
  state.counters["share_of_workers"] =
      alone.coordinator.microseconds() / beside_workers.workers.microseconds();
  state.counters["bytes_per_trial"] = alone.bytes / alone.trials;
  state.counters["save_ms"] = alone.save.microseconds() / 1000;
}
BENCHMARK(SpreadRounds)->Args({4096, 1})->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(SpreadRounds)->Args({64, 8})->Iterations(1)->Unit(benchmark::kMillisecond);

// So many generations of `codesign` on Walker-v0. Each turn is a piece.
void CodesignRounds(benchmark::State& state) {
  const int64_t generations = state.range(0);
  v1::BlockTask task;
  v1::Evolution& settings = *task.mutable_model()->mutable_evolution();
  settings.set_task("Walker-v0");
  settings.set_algorithm(v1::Evolution::CODESIGN);
  settings.set_generations(1000);
  task.mutable_block()->set_runs(1);
  task.set_end_step(1001);

  Costs costs;
  for (auto _ : state) {
    const std::unique_ptr<SpreadRun> run = EvolutionSimulator().Spread(task).value();
    for (int64_t generation = 0; generation < generations; ++generation) {
      Answers answers;
      PlayRound(*run, answers, costs);
      Watch unwatched;
      costs.save.Time([&] { benchmark::DoNotOptimize(run->TakeStretch(unwatched)); });
    }
  }
  const auto rounds = static_cast<double>(generations);
  const double turns = rounds * codesign::kTurns;
  const double turn = costs.workers.microseconds() / turns;
  state.counters["turn_us"] = turn;
  // The greatest of n numbers drawn evenly from -1 to 1 is (n - 1) / (n + 1) on average.
  state.counters["jitter"] = (costs.slowest_microseconds / rounds / turn - 1) *
                             (codesign::kTurns + 1) / (codesign::kTurns - 1);
  state.counters["coordinator_us_per_turn"] = costs.coordinator.microseconds() / turns;
  state.counters["bytes_per_turn"] = costs.bytes / turns;
  state.counters["save_ms"] = costs.save.microseconds() / rounds / 1000;
}
BENCHMARK(CodesignRounds)->Arg(45)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace deme
