#include <algorithm>
#include <cmath>
#include <optional>

#include "core/math/float_mode.h"
#include "core/models/creatures/evolution/island_state.h"
#include "core/models/creatures/evolution/refusal.h"
#include "core/models/creatures/evolution/rounds.h"

namespace deme::evolution {
namespace {

// The generation after the first migration from `generation` on.
int64_t EndOfRound(const Rules& rules, int64_t generation) {
  const int64_t interval = rules.migration_interval;
  return (std::max<int64_t>(generation, 1) + interval - 1) / interval * interval + 1;
}

void WriteTally(const Tally& tally, v1::IslandsResult::Tally& message) {
  tally.trials.WriteTo(*message.mutable_trials());
  message.set_valid_members(tally.valid_members);
  message.set_fitness_sum(tally.fitness_sum);
  message.set_best(tally.best);
  message.set_best_so_far(tally.best_so_far);
  message.set_hash(std::string(tally.hash.bytes()));
}

absl::StatusOr<Tally> ReadTally(const v1::IslandsResult::Tally& message, const Rules& rules,
                                int64_t generation) {
  const Tally tally{.trials = TrialCounts::Of(message.trials()),
                    .valid_members = message.valid_members(),
                    .fitness_sum = message.fitness_sum(),
                    .best = message.best(),
                    .best_so_far = message.best_so_far(),
                    .hash = CourseHash(message.hash())};
  const bool best_fits =
      tally.valid_members > 0 ? std::isfinite(tally.best) : std::isnan(tally.best);
  if (!tally.trials.AddUpTo(rules.Trials(generation)) || tally.valid_members > rules.capacity ||
      !best_fits || !std::isfinite(tally.fitness_sum) || std::isinf(tally.best_so_far) ||
      message.hash().size() != CourseHash::kSize) {
    return Refusal("the tally of generation ", generation, " is impossible");
  }
  return tally;
}

class IslandRounds final : public Rounds {
 public:
  using Rounds::Rounds;

  int64_t BeginRound() override {
    end_generation_ = std::min(EndOfRound(block().rules(), next_step()), block().end_generation());
    returns_.resize(block().rules().islands);
    return std::ssize(returns_);
  }

  v1::PieceTask Cut(int64_t first, int64_t count) override {
    v1::EvolutionPiece piece;
    v1::EvolutionPiece::Islands& islands = *piece.mutable_islands();
    islands.set_first_island(first);
    islands.set_end_generation(end_generation_);
    for (const Island& island : std::span(run().islands()).subspan(first, count)) {
      SaveIsland(island, *islands.add_states());
    }
    return TaskOf(piece);
  }

  absl::Status Accept(int64_t first, int64_t count, const std::string& result) override {
    DEME_RETURN_IF_ERROR(CheckItems(first, count, std::ssize(returns_)));
    const int64_t generations = end_generation_ - next_step();
    v1::IslandsResult message;
    if (!message.ParseFromString(result) || message.states_size() != count ||
        message.tallies_size() != count * generations) {
      return Refusal("the result is not that of ", count, " islands");
    }
    std::vector<Return> returns(count);
    for (int i = 0; i < count; ++i) {
      DEME_ASSIGN_OR_RETURN(returns[i].island, LoadIsland(message.states(i), run().breeder(),
                                                          first + i, end_generation_));
    }
    for (int i = 0; i < message.tallies_size(); ++i) {
      DEME_ASSIGN_OR_RETURN(
          returns[i % count].tallies.emplace_back(),
          ReadTally(message.tallies(i), block().rules(), next_step() + i / count));
    }
    std::ranges::move(returns, returns_.begin() + first);
    return absl::OkStatus();
  }

  void EndRound() override {
    const StandardFloatMode float_mode;
    for (size_t i = 0; i < returns_.size(); ++i)
      run().islands()[i] = *std::move(returns_[i].island);
    // Only the round's last generation can end in a migration, and the islands are now there.
    std::vector<Tally> tallies(returns_.size());
    for (size_t step = 0; next_step() < end_generation_; ++step) {
      for (size_t i = 0; i < returns_.size(); ++i) tallies[i] = returns_[i].tallies[step];
      block().CloseGeneration(tallies);
    }
    returns_.clear();
  }

 private:
  // An island as a worker has sent it back, with a tally for each generation of the round.
  struct Return {
    std::optional<Island> island;
    std::vector<Tally> tallies;
  };

  int64_t end_generation_ = 0;
  std::vector<Return> returns_;
};

}  // namespace

std::unique_ptr<SpreadRun> SpreadIslands(v1::Model model, std::unique_ptr<Block> block) {
  return std::make_unique<IslandRounds>(std::move(model), std::move(block));
}

absl::StatusOr<v1::TaskResult> ComputeIslands(const v1::EvolutionPiece& piece,
                                              const Breeder& breeder, Watch& watch) {
  const v1::EvolutionPiece::Islands& wanted = piece.islands();
  const Rules& rules = breeder.rules();
  if (int64_t{wanted.first_island()} + wanted.states_size() > rules.islands ||
      wanted.end_generation() <= piece.generation() ||
      wanted.end_generation() > EndOfRound(rules, piece.generation())) {
    return Refusal("the piece's islands do not fit the settings");
  }
  std::vector<Island> islands;
  for (const v1::IslandState& state : wanted.states()) {
    const uint32_t number = wanted.first_island() + islands.size();
    DEME_ASSIGN_OR_RETURN(Island island, LoadIsland(state, breeder, number, piece.generation()));
    islands.push_back(std::move(island));
  }
  std::vector<Island*> together;
  for (Island& island : islands) together.push_back(&island);

  v1::TaskResult result;
  v1::IslandsResult message;
  Judge judge(rules, watch);
  for (int64_t generation = piece.generation(); generation < wanted.end_generation();
       ++generation) {
    DEME_ASSIGN_OR_RETURN(const auto tallies, BreedTogether(together, generation, judge));
    for (const Tally& tally : tallies) {
      WriteTally(tally, *message.add_tallies());
      result.set_work(result.work() + static_cast<double>(tally.trials.total));
    }
  }
  for (const Island& island : islands) SaveIsland(island, *message.add_states());
  result.set_piece(message.SerializeAsString());
  return result;
}

}  // namespace deme::evolution
