#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/refusal.h"
#include "core/model/steps.h"
#include "core/population/census.h"
#include "core/population/encoding.h"
#include "core/population/island_state.h"
#include "core/population/rounds.h"

namespace deme::population {
namespace {

// The generation after the first migration from `generation` on.
int64_t EndOfRound(const Schedule& schedule, int64_t generation) {
  const int64_t interval = schedule.migration_interval;
  return MultiplesBelow(std::max<int64_t>(generation, 1), interval) * interval + 1;
}

// A round is cut short rather than hold more than this of censuses.
int64_t MostGenerations(const Schedule& schedule) {
  constexpr int64_t kMostBytes = int64_t{16} << 20;
  const int64_t member_bytes =
      kCensusBytes +
      static_cast<int64_t>(schedule.structure_bytes + schedule.measures * sizeof(float));
  return std::max<int64_t>(1, kMostBytes / (member_bytes * schedule.islands * schedule.capacity));
}

void WriteSummary(const GenerationSummary& summary, v1::IslandsResult::Summary& message) {
  WriteCounts(summary.counts, *message.mutable_trials());
  message.set_valid_members(summary.valid_members);
  message.set_fitness_sum(summary.fitness_sum);
  message.set_best(summary.best);
  message.set_best_so_far(summary.best_so_far);
  message.set_hash(std::string(summary.hash.bytes()));
  *message.mutable_census() = summary.census;
}

absl::StatusOr<GenerationSummary> ReadSummary(const v1::IslandsResult::Summary& message,
                                              const Schedule& schedule, int64_t generation) {
  const GenerationSummary summary{.counts = CountsIn(message.trials()),
                                  .valid_members = message.valid_members(),
                                  .fitness_sum = message.fitness_sum(),
                                  .best = message.best(),
                                  .best_so_far = message.best_so_far(),
                                  .hash = CourseHash(message.hash()),
                                  .census = message.census()};
  const bool best_fits =
      summary.valid_members > 0 ? std::isfinite(summary.best) : std::isnan(summary.best);
  if (!summary.counts.AddUpTo(schedule.Candidates(generation)) ||
      summary.valid_members > schedule.capacity || !best_fits ||
      !std::isfinite(summary.fitness_sum) || std::isinf(summary.best_so_far) ||
      !summary.counts.steps ||
      !IsWellFormed(summary.census, schedule.capacity, schedule.structure_bytes,
                    schedule.measures) ||
      message.hash().size() != CourseHash::kSize) {
    return Refusal("the summary of generation ", generation, " is impossible");
  }
  return summary;
}

absl::StatusOr<Island> ReadIsland(const std::string& bytes, const Problem& problem, RunSeed seed,
                                  uint32_t number, int64_t next_generation) {
  v1::IslandState state;
  if (!state.ParseFromString(bytes)) return Refusal("an island is unreadable");
  return LoadIsland(std::move(state), problem, seed, number, next_generation);
}

class IslandRound final : public Round {
 public:
  explicit IslandRound(Block& block)
      : block_(block),
        run_(block.runs().front()),
        first_generation_(block.next_generation()),
        end_generation_(
            std::min({EndOfRound(block.schedule(), first_generation_), block.end_generation(),
                      first_generation_ + MostGenerations(block.schedule())})),
        summaries_(block.schedule().islands) {}

  int64_t items() const override { return std::ssize(summaries_); }

  void Cut(int64_t first, int64_t count, v1::PopulationPiece& piece) override {
    v1::PopulationPiece::Islands& islands = *piece.mutable_islands();
    islands.set_first_island(first);
    islands.set_end_generation(end_generation_);
    for (const Island& island : std::span(run_.islands()).subspan(first, count)) {
      SaveIsland(island, *islands.add_states());
    }
  }

  absl::Status Accept(int64_t first, int64_t count, const std::string& result) override {
    v1::IslandsResult message;
    if (!message.ParseFromString(result) || message.states_size() != count ||
        message.summaries_size() != count * (end_generation_ - first_generation_)) {
      return Refusal("the result is not that of ", count, " islands");
    }
    std::vector<Island> islands;
    for (int i = 0; i < count; ++i) {
      DEME_ASSIGN_OR_RETURN(Island island, ReadIsland(message.states(i), block_.problem(),
                                                      run_.seed(), first + i, end_generation_));
      islands.push_back(std::move(island));
    }
    std::vector<std::vector<GenerationSummary>> summaries(count);
    for (int i = 0; i < message.summaries_size(); ++i) {
      DEME_ASSIGN_OR_RETURN(
          summaries[i % count].emplace_back(),
          ReadSummary(message.summaries(i), block_.schedule(), first_generation_ + i / count));
    }
    // At once, so that the run is not held twice by the round's end.
    std::ranges::move(islands, run_.islands().begin() + first);
    std::ranges::move(summaries, summaries_.begin() + first);
    return absl::OkStatus();
  }

  void End() override {
    // Only the round's last generation can end in a migration, and the islands are now there.
    std::vector<GenerationSummary> summaries(summaries_.size());
    for (int64_t step = 0; step < end_generation_ - first_generation_; ++step) {
      for (size_t i = 0; i < summaries.size(); ++i) summaries[i] = std::move(summaries_[i][step]);
      block_.CloseGeneration(summaries);
    }
  }

 private:
  Block& block_;
  Run& run_;
  int64_t first_generation_;
  int64_t end_generation_;
  // By island, and then by generation of the round.
  std::vector<std::vector<GenerationSummary>> summaries_;
};

}  // namespace

std::unique_ptr<Round> BeginIslands(Block& block) { return std::make_unique<IslandRound>(block); }

absl::StatusOr<v1::TaskResult> ComputeIslands(const v1::PopulationPiece& piece, Problem& problem,
                                              Watch& watch) {
  const v1::PopulationPiece::Islands& wanted = piece.islands();
  const Schedule schedule(problem);
  const RunSeed seed = {piece.seed(), piece.replicate()};
  if (wanted.states().empty() ||
      int64_t{wanted.first_island()} + wanted.states_size() > schedule.islands ||
      wanted.end_generation() <= piece.generation() ||
      wanted.end_generation() > EndOfRound(schedule, piece.generation())) {
    return Refusal("the piece's islands do not fit the settings");
  }
  std::vector<Island> islands;
  for (const std::string& state : wanted.states()) {
    const uint32_t number = wanted.first_island() + islands.size();
    DEME_ASSIGN_OR_RETURN(Island island,
                          ReadIsland(state, problem, seed, number, piece.generation()));
    islands.push_back(std::move(island));
  }
  std::vector<Island*> together;
  for (Island& island : islands) together.push_back(&island);

  v1::TaskResult result;
  v1::IslandsResult message;
  for (int64_t generation = piece.generation(); generation < wanted.end_generation();
       ++generation) {
    DEME_ASSIGN_OR_RETURN(const auto summaries,
                          BreedTogether(together, generation, problem, watch));
    for (const GenerationSummary& summary : summaries) {
      WriteSummary(summary, *message.add_summaries());
      result.set_work(result.work() + static_cast<double>(summary.counts.trials()));
    }
  }
  for (const Island& island : islands) SaveIsland(island, *message.add_states());
  result.set_piece(message.SerializeAsString());
  return result;
}

}  // namespace deme::population
