// A real worker that sleeps where it would compute, so that two cores can hold hundreds:
// sleeping_worker HOST:PORT THREADS SECONDS
//
// It sleeps that long for each trial of a piece, whose outcome it makes up. A block takes as long
// as one trial, and gets the result of the first, so the job must be a sweep of single short runs.

#include <chrono>
#include <iostream>
#include <numeric>
#include <random>
#include <thread>

#include "core/model/registry.h"
#include "deme/v1/population.pb.h"
#include "worker/hello.h"
#include "worker/worker.h"

namespace deme {
namespace {

// As in a default run.
constexpr double kNewBodyChance = 0.4;
constexpr uint32_t kInnovativeCode = 4;
constexpr int kCells = 25;

// A task must show signs of life, and stop when it is told to.
constexpr std::chrono::milliseconds kLongestSleep(300);

v1::TaskResult MadeUpTrials(const v1::PieceTask& task) {
  v1::PopulationPiece piece;
  piece.ParseFromString(task.items());
  const v1::PopulationPiece::Trials& trials = piece.trials();
  const uint32_t children = std::accumulate(trials.children().begin(), trials.children().end(), 0U);
  std::minstd_rand random(piece.generation() * 65537 + trials.first_index() + 1);
  v1::TrialsResult outcome;
  for (uint32_t trial = 0; trial < children + trials.founders(); ++trial) {
    const bool is_new = trial < children && std::bernoulli_distribution(kNewBodyChance)(random);
    outcome.add_fitness(std::uniform_real_distribution<float>()(random));
    outcome.add_codes(is_new ? kInnovativeCode : 0);
    outcome.add_steps(1);
    for (int cell = 0; (is_new || trial >= children) && cell < kCells; ++cell) {
      outcome.mutable_new_structures()->push_back(static_cast<char>(random() % 5));
    }
  }
  v1::TaskResult result;
  result.set_piece(outcome.SerializeAsString());
  result.set_work(outcome.fitness_size());
  return result;
}

v1::TaskResult MadeUpBlock(const v1::Task& task) {
  Watch watch;
  static const v1::TaskResult kFirst = Execute(task, watch).value();
  v1::TaskResult result = kFirst;
  *result.mutable_stretch()->mutable_block() = task.block().block();
  return result;
}

absl::Status Sleep(const std::string& address, int threads, std::chrono::duration<double> trial) {
  WorkerOptions options = {
      .executor = [trial](const v1::Task& task, Watch& watch) -> absl::StatusOr<v1::TaskResult> {
        const auto start = std::chrono::steady_clock::now();
        v1::TaskResult result = task.has_piece() ? MadeUpTrials(task.piece()) : MadeUpBlock(task);
        const auto end = start + trial * (task.has_piece() ? result.work() : 1);
        while (end - std::chrono::steady_clock::now() > kLongestSleep) {
          std::this_thread::sleep_for(kLongestSleep);
          if (!watch.Pulse()) return absl::CancelledError("no longer wanted");
        }
        std::this_thread::sleep_until(end);
        return result;
      },
      .await_stop =
          [](double seconds) {
            // Hundreds that polled as often as a worker does would fill a core.
            std::this_thread::sleep_for(std::chrono::duration<double>(std::max(seconds, 1.0)));
            return false;
          }};
  DEME_ASSIGN_OR_RETURN(options.coordinator, Address::Parse(address));
  DEME_ASSIGN_OR_RETURN(options.hello, MakeHello("", threads));
  return RunWorker(options);
}

}  // namespace
}  // namespace deme

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  std::cerr << deme::Sleep(argv[1], std::stoi(argv[2]),
                           std::chrono::duration<double>(std::stod(argv[3])))
            << '\n';
  return 1;
}
