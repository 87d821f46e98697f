#include "core/population/simulator.h"

#include <algorithm>
#include <vector>

#include "core/base/refusal.h"
#include "core/math/float_mode.h"
#include "core/population/block.h"
#include "core/population/rehearsal.h"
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
  const bool by_island = schedule.SpreadsIslands();
  // A record's archive and its last population are each as large again as the state.
  const int64_t copies = 1 + (schedule.search.algorithm == search::Algorithm::kMapElites ? 1 : 0) +
                         (record.population() == v1::Record::NONE ? 0 : 1);
  const int64_t fitting = std::max<int64_t>(1, kBlockBytes / (copies * schedule.StateBytes()));
  // Runs go in lockstep, but use up their budgets in different generations.
  const int64_t max_runs = schedule.max_steps > 0 ? 1 : fitting;
  // A trial may need a parent and a mate.
  const auto trial_bytes =
      static_cast<int64_t>(schedule.genome_bytes) * (schedule.search.crossover > 0 ? 2 : 1);
  const int64_t run_trials = int64_t{schedule.islands} * schedule.later_candidates;
  return {.last_step = schedule.last_generation,
          .counts_steps = true,
          .efficient_runs = std::min(max_runs, GroupsThatFillLanes(run_trials, schedule.lanes)),
          .max_runs = max_runs,
          .round_items = by_island ? schedule.islands : run_trials,
          .round_steps = by_island ? schedule.migration_interval : 1,
          .granule = by_island ? 1 : schedule.lanes,
          .budget = schedule.length().budget,
          .state_bytes = copies * schedule.StateBytes(),
          .item_bytes = by_island ? schedule.StateBytes() / schedule.islands : trial_bytes,
          .has_long_items = schedule.learns};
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
    const int64_t progress = block->Progress();
    DEME_ASSIGN_OR_RETURN(const auto summaries, BreedTogether(islands, block->next_generation(),
                                                              block->problem(), watch));
    block->CloseGeneration(summaries);
    for (const GenerationSummary& summary : summaries) trials += summary.counts.trials();
    watch.AddDone(task.block().runs() * (block->Progress() - progress));
  } while (!block->finished() && !watch.BudgetSpent());
  DEME_RETURN_IF_ERROR(block->HoldFinals(watch));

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
  v1::PopulationPiece piece;
  if (!piece.ParseFromString(task.items()) || piece.generation() < 0 ||
      piece.generation() > problem->plan().last_generation ||
      piece.kind_case() == piece.KIND_NOT_SET) {
    return Refusal("the piece is not one of this run");
  }
  if (piece.has_exams()) return ComputeExams(piece, *problem, watch);
  if (piece.has_islands()) return ComputeIslands(piece, *problem, watch);
  return ComputeTrials(piece, task.has_headway() ? &task.headway() : nullptr, *problem, watch);
}

absl::StatusOr<Rehearsal> SearchSimulator::Rehearse(const v1::BlockTask& task, Watch& watch) const {
  const StandardFloatMode float_mode;
  DEME_RETURN_IF_ERROR(Validate(task.model()));
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Block> block,
                        Block::Open(MakeProblem(task.model()), task));
  return RehearseBlock(*block, watch);
}

absl::StatusOr<std::unique_ptr<SpreadRun>> SearchSimulator::Spread(
    const v1::BlockTask& task) const {
  if (task.block().runs() != 1) return Refusal("only a block of one run can be spread");
  DEME_RETURN_IF_ERROR(Validate(task.model()));
  DEME_ASSIGN_OR_RETURN(std::unique_ptr<Block> block, Block::Open(MakeProblem(task.model()), task));
  return SpreadBlock(task.model(), std::move(block));
}

}  // namespace deme::population
