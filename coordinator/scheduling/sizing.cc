#include "coordinator/scheduling/sizing.h"

#include <algorithm>
#include <cmath>

#include "coordinator/scheduling/limits.h"

namespace deme {
namespace {

// Near the end, a block takes this much of a thread's remaining runs. Each thread holds two, and
// some work must be left to even out their errors.
constexpr double kBlockShareOfRest = 1.0 / 3;
// Likewise for a piece, and a thread's remaining items of the round.
constexpr double kPieceShareOfRest = 0.5;
// A run is spread only if its rounds then take at most this much of their time.
constexpr double kWorthwhileRoundTime = 0.9;
// No piece need be less than this much of its round.
constexpr double kFinestShareOfRound = 1.0 / 32;
// A worker of less than this relative speed gets no piece that is too large for it.
constexpr double kSlowWorker = 0.4;
// Keeps a worker that is barely faster than its peers from getting a granule more.
constexpr double kGranuleSlack = 0.25;
// Small trainings share SIMD lanes, so up to this many go together while they are this small in
// all.
constexpr double kTrainingsSideBySide = 16;
constexpr double kSmallTrainingsBytes = 64 << 10;
// Saving costs in proportion to the population, as a round does.
constexpr double kRoundsPerSave = 30;

double RunSeconds(const RunShape& shape, const Timing& timing) {
  return timing.step_seconds * static_cast<double>(shape.last_step + 1) / timing.relative_rate;
}

double RoundSeconds(const RunShape& shape, const Timing& timing) {
  return timing.step_seconds * static_cast<double>(shape.round_steps);
}

}  // namespace

int64_t RunsPerBlock(const RunShape& shape, const Timing& timing, const Share& share,
                     int64_t waiting_runs) {
  const double per_thread =
      static_cast<double>(waiting_runs) / share.threads * std::min(1.0, timing.relative_rate);
  const auto efficient = static_cast<double>(shape.efficient_runs);
  double runs = std::min(efficient, per_thread);
  if (timing.step_seconds > 0) {
    const double run_seconds = RunSeconds(shape, timing);
    const double tapered =
        std::max(per_thread * kBlockShareOfRest, limits::kShortestBlockTime / run_seconds);
    const double timed = std::min(limits::kBlockTime / run_seconds, tapered);
    runs = std::max(runs, std::floor(timed / efficient) * efficient);
  }
  return static_cast<int64_t>(std::clamp(runs, 1.0, static_cast<double>(shape.max_runs)));
}

int64_t RunsAbreast(const RunShape& shape, const Timing& timing, const v1::Block& waiting) {
  if (timing.step_seconds == 0) return waiting.runs();
  const double worth_a_task = limits::kShortestBlockTime / RunSeconds(shape, timing);
  if (static_cast<double>(waiting.runs()) <= worth_a_task) return waiting.runs();
  // Every condition gets a first replicate soon. After that, a block doubles what it has.
  const int64_t begun = waiting.first_replicate();
  const int64_t runs = begun == 0 ? 1 : std::max(begun, static_cast<int64_t>(worth_a_task));
  return std::max<int64_t>(1, runs / shape.efficient_runs) * shape.efficient_runs;
}

bool MustSpread(const RunShape& shape) {
  return shape.round_items > 0 && shape.state_bytes > limits::kLargestTravellingRun;
}

double ThreadsPerRound(const RunShape& shape, const Timing& timing, const Share& share,
                       int64_t unsettled_runs) {
  if (MustSpread(shape))
    unsettled_runs = std::min(unsettled_runs, limits::kSpreadBytesPerJob / shape.state_bytes + 1);
  const auto runs = static_cast<double>(unsettled_runs);
  const int64_t granules = (shape.round_items + shape.granule - 1) / shape.granule;
  double threads = std::min(share.threads / runs, static_cast<double>(granules));
  const double round = RoundSeconds(shape, timing);
  if (MustSpread(shape)) return std::max(1.0, threads);
  if (round == 0) return share.contended ? 1 : std::max(1.0, threads);

  // With n threads a run makes n pieces in a round that lasts 1/n as long.
  threads = std::min(threads, std::sqrt(limits::kPiecesPerSecond * round / runs));
  const double delay = timing.latency + (share.contended ? limits::kBlockTime : 0);
  return threads > 1 && round / threads + delay < kWorthwhileRoundTime * round ? threads : 1;
}

int64_t ItemsPerPiece(const RunShape& shape, const Timing& timing, double threads,
                      int64_t round_items, int64_t uncut_items) {
  const double part = timing.relative_rate / threads;
  double items = static_cast<double>(round_items) * part;
  if (const double round = RoundSeconds(shape, timing); round > 0) {
    // A few threads can afford finer pieces, which a short round needs for them to end together.
    const double even =
        std::min(limits::kShortestPieceTime,
                 std::max(round * kFinestShareOfRound, threads * limits::kPieceTimePerThread));
    const double seconds = std::max(even, threads / limits::kPiecesPerSecond);
    const double shortest =
        std::floor(seconds / round * timing.relative_rate * static_cast<double>(shape.round_items));
    items = std::min(
        items, std::max(shortest, static_cast<double>(uncut_items) * part * kPieceShareOfRest));
  }
  if (shape.item_bytes > 0) {
    const int64_t fitting = std::max(shape.granule, limits::kPieceBytes / shape.item_bytes);
    items = std::min(items, static_cast<double>(fitting));
  }
  const double granules = items / static_cast<double>(shape.granule);
  if (granules < 1 && timing.relative_rate < kSlowWorker) return 0;
  return std::max<int64_t>(1, static_cast<int64_t>(std::ceil(granules - kGranuleSlack))) *
         shape.granule;
}

int64_t TrainingsPerPiece(const RunShape& shape, double item_seconds, double threads,
                          int64_t uncut_items) {
  const auto item_bytes = static_cast<double>(std::max<int64_t>(1, shape.item_bytes));
  const double side_by_side = std::min(kTrainingsSideBySide, kSmallTrainingsBytes / item_bytes);
  const double quick = item_seconds > 0 ? limits::kBlockTime / item_seconds : 0;
  const double part = threads > 1 ? kPieceShareOfRest / threads : 1;
  const double items = std::min({std::max(side_by_side, quick), limits::kPieceBytes / item_bytes,
                                 part * static_cast<double>(uncut_items)});
  return std::max<int64_t>(1, static_cast<int64_t>(items));
}

double TrainingBudget(const RunShape& shape, const Share& share, int64_t items) {
  // A training holds its best so far, beside what it is at work on.
  const double bytes = 2 * static_cast<double>(items * shape.item_bytes) * share.threads;
  return std::max(limits::kBlockBudget, bytes / limits::kHeadwayBytesPerSecond);
}

double SaveInterval(const RunShape& shape, const Timing& timing) {
  return std::clamp(kRoundsPerSave * RoundSeconds(shape, timing), limits::kShortestSaveInterval,
                    limits::kLongestSaveInterval);
}

}  // namespace deme
