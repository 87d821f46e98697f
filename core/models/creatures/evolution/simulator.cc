#include "core/models/creatures/evolution/simulator.h"

#include <algorithm>

#include "core/math/float_mode.h"
#include "core/models/creatures/evolution/block.h"
#include "core/models/creatures/evolution/island_state.h"
#include "core/models/creatures/evolution/record_check.h"
#include "core/models/creatures/evolution/refusal.h"
#include "core/models/creatures/evolution/rounds.h"

namespace deme {
namespace evolution {
namespace {

// The widest vectors of any worker, and a multiple of the others.
constexpr int64_t kLanes = 16;
constexpr int64_t kBlockBytes = int64_t{8} << 20;

// How many groups of `trials` leave at most 1 lane in 25 idle.
int64_t GroupsThatFillLanes(int64_t trials) {
  int64_t groups = 1;
  const auto idle = [&] { return (kLanes - groups * trials % kLanes) % kLanes; };
  while (idle() * 24 > groups * trials) ++groups;
  return groups;
}

class Evolution final : public Simulator {
 public:
  absl::Status Validate(const v1::Model& settings) const override {
    return CheckSettings(settings.evolution());
  }

  RunShape Shape(const v1::Model& settings, const v1::Record& /*record*/) const override {
    const Rules rules(settings.evolution());
    const bool has_islands = rules.islands > 1;
    // A record's archive is as large again as the state's.
    const int64_t copies = rules.search.algorithm == search::Algorithm::kMapElites ? 2 : 1;
    const int64_t max_runs = std::max<int64_t>(1, kBlockBytes / (copies * rules.StateBytes()));
    const int64_t run_trials = int64_t{rules.islands} * rules.later_trials;
    return {.engine = "evolution",
            .last_step = rules.last_generation,
            .counts_steps = true,
            .efficient_runs = std::min(max_runs, GroupsThatFillLanes(run_trials)),
            .max_runs = max_runs,
            .round_items = has_islands ? rules.islands : rules.later_trials,
            .round_steps = has_islands ? rules.migration_interval : 1,
            .granule = has_islands ? 1 : kLanes};
  }

  absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& task, Watch& watch) const override {
    const StandardFloatMode float_mode;
    DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Block> block, Block::Open(task));
    std::vector<Island*> islands;
    for (Run& run : block->runs()) {
      for (Island& island : run.islands()) islands.push_back(&island);
    }
    const Rules& rules = block->rules();
    Judge judge(rules, watch);
    do {
      const int64_t generation = block->next_generation();
      DEME_ASSIGN_OR_RETURN(const auto tallies, BreedTogether(islands, generation, judge));
      block->CloseGeneration(tallies);
      if (generation > 0) watch.AddDone(task.block().runs());
    } while (!block->finished() && !watch.BudgetSpent());

    v1::TaskResult result;
    const uint64_t trials =
        rules.TotalTrials(block->next_generation()) - rules.TotalTrials(task.first_step());
    result.set_work(static_cast<double>(trials * task.block().runs()));
    DEME_ASSIGN_OR_RETURN(*result.mutable_stretch(), block->TakeStretch(watch));
    return result;
  }

  absl::StatusOr<v1::TaskResult> ComputePiece(const v1::PieceTask& task,
                                              Watch& watch) const override {
    const StandardFloatMode float_mode;
    DEME_RETURN_IF_ERROR(Validate(task.model()));
    const Rules rules(task.model().evolution());
    v1::EvolutionPiece piece;
    if (!piece.ParseFromString(task.items()) || piece.version() != kFormatVersion ||
        piece.generation() < 0 || piece.generation() > rules.last_generation ||
        !(rules.islands > 1 ? piece.has_islands() : piece.has_trials())) {
      return Refusal("the piece is not one of this run");
    }
    const Breeder breeder(rules, {piece.seed(), piece.replicate()});
    return piece.has_islands() ? ComputeIslands(piece, breeder, watch)
                               : ComputeTrials(piece, breeder, watch);
  }

  absl::Status CheckRecord(const v1::Model& settings, const v1::Record& record,
                           const v1::Stretch& stretch) const override {
    return evolution::CheckRecord(settings.evolution(), record.every(), stretch);
  }

  absl::StatusOr<std::unique_ptr<SpreadRun>> Spread(const v1::BlockTask& task) const override {
    if (task.block().runs() != 1) return Refusal("only a block of one run can be spread");
    DEME_ASSIGN_OR_RETURN(std::unique_ptr<Block> block, Block::Open(task));
    const auto spread = block->rules().islands > 1 ? SpreadIslands : SpreadTrials;
    return spread(task.model(), std::move(block));
  }
};

}  // namespace
}  // namespace evolution

const Simulator& EvolutionSimulator() {
  static const evolution::Evolution model;
  return model;
}

}  // namespace deme
