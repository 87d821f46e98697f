#include "coordinator/scheduling/sizing.h"

#include <algorithm>
#include <cmath>

#include "coordinator/scheduling/limits.h"

namespace deme {
namespace {

double RoundSeconds(const RunShape& shape, const Estimate& estimate) {
  return estimate.step_seconds * static_cast<double>(shape.round_steps);
}

}  // namespace

int64_t RunsPerBlock(const RunShape& shape, const Estimate& estimate, const Share& share,
                     int64_t waiting_runs) {
  const double per_thread =
      static_cast<double>(waiting_runs) / share.threads * std::min(1.0, estimate.relative_rate);
  const auto efficient = static_cast<double>(shape.efficient_runs);
  double runs = std::min(efficient, per_thread);
  if (estimate.step_seconds > 0) {
    const double run_seconds =
        estimate.step_seconds * static_cast<double>(shape.last_step + 1) / estimate.relative_rate;
    // Each thread holds two blocks, and some work must be left to even out their errors.
    const double tapered = std::max(per_thread / 3, limits::kShortestBlockTime / run_seconds);
    const double timed = std::min(limits::kBlockTime / run_seconds, tapered);
    runs = std::max(runs, std::floor(timed / efficient) * efficient);
  }
  return static_cast<int64_t>(std::clamp(runs, 1.0, static_cast<double>(shape.max_runs)));
}

double ThreadsPerRound(const RunShape& shape, const Estimate& estimate, const Share& share,
                       int64_t unsettled_runs) {
  const auto runs = static_cast<double>(unsettled_runs);
  const int64_t granules = (shape.round_items + shape.granule - 1) / shape.granule;
  double threads = std::min(share.threads / runs, static_cast<double>(granules));
  const double round = RoundSeconds(shape, estimate);
  if (round == 0) return share.contended ? 1 : std::max(1.0, threads);

  // With n threads a run makes n pieces in a round that lasts 1/n as long.
  threads = std::min(threads, std::sqrt(limits::kPiecesPerSecond * round / runs));
  const double delay = estimate.latency + (share.contended ? limits::kBlockTime : 0);
  return threads > 1 && round / threads + delay < 0.9 * round ? threads : 1;
}

int64_t ItemsPerPiece(const RunShape& shape, const Estimate& estimate, double threads,
                      int64_t round_items, int64_t uncut_items) {
  const double part = estimate.relative_rate / threads;
  double items = static_cast<double>(round_items) * part;
  if (const double round = RoundSeconds(shape, estimate); round > 0) {
    // A few threads can afford finer pieces, which a short round needs for them to end together.
    const double seconds = std::min(limits::kShortestPieceTime,
                                    std::max(round / 32, threads * limits::kPieceTimePerThread));
    const double shortest =
        seconds / round * estimate.relative_rate * static_cast<double>(shape.round_items);
    items = std::min(items, std::max(shortest, static_cast<double>(uncut_items) * part / 2));
  }
  const double granules = items / static_cast<double>(shape.granule);
  if (granules < 1 && estimate.relative_rate < 0.4) return 0;
  // The slack keeps a worker that is barely faster than its peers from getting a granule more.
  return std::max<int64_t>(1, static_cast<int64_t>(std::ceil(granules - 0.25))) * shape.granule;
}

double SaveInterval(const RunShape& shape, const Estimate& estimate) {
  // Saving costs in proportion to the population, as a round does.
  return std::clamp(30 * RoundSeconds(shape, estimate), 1.0, limits::kLongestSaveInterval);
}

}  // namespace deme
