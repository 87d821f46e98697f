#include "core/population/simulator.h"

#include <algorithm>
#include <vector>

#include "core/base/refusal.h"
#include "core/math/float_mode.h"
#include "core/population/block.h"
#include "core/population/encoding.h"
#include "core/population/rounds.h"

namespace deme::population {
namespace {

constexpr int64_t kBlockBytes = int64_t{8} << 20;

// How many groups of `trials` leave at most 1 lane in 25 idle.
int64_t GroupsThatFillLanes(int64_t trials, int64_t lanes) {
  int64_t groups = 1;
  const auto idle = [&] { return (lanes - groups * trials % lanes) % lanes; };
  while (idle() * 24 > groups * trials) ++groups;
  return groups;
}

}  // namespace

RunShape SearchSimulator::Shape(const v1::Model& settings, const v1::Record& record) const {
  const Schedule schedule(*MakeProblem(settings));
  const bool has_islands = schedule.islands > 1;
  // A record's archive and its last population are each as large again as the state.
  const int64_t copies = 1 + (schedule.search.algorithm == search::Algorithm::kMapElites ? 1 : 0) +
                         (record.population() == v1::Record::NONE ? 0 : 1);
  const int64_t max_runs = std::max<int64_t>(1, kBlockBytes / (copies * schedule.StateBytes()));
  const int64_t run_trials = int64_t{schedule.islands} * schedule.later_candidates;
  return {.last_step = schedule.last_generation,
          .counts_steps = true,
          .efficient_runs = std::min(max_runs, GroupsThatFillLanes(run_trials, schedule.lanes)),
          .max_runs = max_runs,
          .round_items = has_islands ? schedule.islands : schedule.later_candidates,
          .round_steps = has_islands ? schedule.migration_interval : 1,
          .granule = has_islands ? 1 : schedule.lanes};
}

absl::StatusOr<v1::TaskResult> SearchSimulator::Advance(const v1::BlockTask& task,
                                                        Watch& watch) const {
  const StandardFloatMode float_mode;
  DEME_RETURN_IF_ERROR(Validate(task.model()));
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Block> block,
                        Block::Open(MakeProblem(task.model()), task));
  std::vector<Island*> islands;
  for (Run& run : block->runs()) {
    for (Island& island : run.islands()) islands.push_back(&island);
  }

  uint64_t trials = 0;
  do {
    const int64_t generation = block->next_generation();
    DEME_ASSIGN_OR_RETURN(const auto summaries,
                          BreedTogether(islands, generation, block->problem(), watch));
    block->CloseGeneration(summaries);
    for (const GenerationSummary& summary : summaries) trials += summary.counts.trials();
    if (generation > 0) watch.AddDone(task.block().runs());
  } while (!block->finished() && !watch.BudgetSpent());

  v1::TaskResult result;
  result.set_work(static_cast<double>(trials));
  DEME_ASSIGN_OR_RETURN(*result.mutable_stretch(), block->TakeStretch(watch));
  return result;
}

absl::StatusOr<v1::TaskResult> SearchSimulator::ComputePiece(const v1::PieceTask& task,
                                                             Watch& watch) const {
  const StandardFloatMode float_mode;
  DEME_RETURN_IF_ERROR(Validate(task.model()));
  const std::unique_ptr<Problem> problem = MakeProblem(task.model());
  const Plan& plan = problem->plan();
  v1::PopulationPiece piece;
  if (!piece.ParseFromString(task.items()) || piece.version() != kFormatVersion ||
      piece.generation() < 0 || piece.generation() > plan.last_generation ||
      !(plan.islands > 1 ? piece.has_islands() : piece.has_trials())) {
    return Refusal("the piece is not one of this run");
  }
  return (piece.has_islands() ? ComputeIslands : ComputeTrials)(piece, *problem, watch);
}

absl::StatusOr<std::unique_ptr<SpreadRun>> SearchSimulator::Spread(
    const v1::BlockTask& task) const {
  if (task.block().runs() != 1) return Refusal("only a block of one run can be spread");
  DEME_RETURN_IF_ERROR(Validate(task.model()));
  DEME_ASSIGN_OR_RETURN(std::unique_ptr<Block> block, Block::Open(MakeProblem(task.model()), task));
  const auto spread = block->schedule().islands > 1 ? SpreadIslands : SpreadTrials;
  return spread(task.model(), std::move(block));
}

}  // namespace deme::population
