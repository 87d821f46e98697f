#include "core/population/run.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "core/base/freed_memory.h"
#include "core/base/refusal.h"
#include "core/math/seal.h"
#include "core/population/census.h"
#include "core/population/encoding.h"
#include "core/population/island_state.h"

namespace deme::population {
namespace {

absl::StatusOr<v1::PopulationState> ParseState(std::string_view bytes) {
  if (bytes.size() < CourseHash::kSize) return Refusal("it is cut short");
  const std::optional<std::string_view> message = WithoutSeal(bytes);
  v1::PopulationState state;
  if (!message || !state.ParseFromArray(message->data(), static_cast<int>(message->size()))) {
    return Refusal("it is damaged");
  }
  if (state.version() != kFormatVersion) {
    return Refusal("it has format version ", state.version(), ", but this program reads version ",
                   kFormatVersion);
  }
  return state;
}

// Its length is known only afterwards, and so is written at the greatest width.
void AppendIsland(const Island& island, std::string& bytes) {
  constexpr char kTag = v1::PopulationState::kIslandsFieldNumber << 3 | 2;
  constexpr size_t kLengthBytes = 5;
  bytes += kTag;
  const size_t place = bytes.size();
  bytes.resize(place + kLengthBytes);
  SaveIsland(island, bytes);
  const size_t length = bytes.size() - place - kLengthBytes;
  for (size_t i = 0; i < kLengthBytes; ++i) {
    bytes[place + i] =
        static_cast<char>((length >> 7 * i & 0x7f) | (i + 1 < kLengthBytes ? 0x80 : 0));
  }
}

}  // namespace

Run::Run(const Problem& problem, const Schedule& schedule, RunSeed seed)
    : problem_(&problem), schedule_(&schedule), seed_(seed) {
  for (uint32_t i = 0; i < schedule.islands; ++i) islands_.emplace_back(problem, seed, i);
}

absl::Status Run::Load(std::string_view state, int64_t next_generation) {
  DEME_ASSIGN_OR_RETURN(v1::PopulationState stored, ParseState(state));
  if (stored.seed() != seed_.seed || stored.replicate() != seed_.replicate ||
      stored.next_generation() != next_generation) {
    return Refusal("it is that of seed ", stored.seed(), ", replicate ", stored.replicate(),
                   " before generation ", stored.next_generation());
  }
  counts_ = CountsIn(stored.trials());
  if (stored.islands_size() != std::ssize(islands_) || stored.hash().size() != CourseHash::kSize ||
      !counts_.AddUpTo(schedule_->TotalCandidates(next_generation))) {
    return Refusal("it does not fit the settings");
  }
  for (int i = 0; i < stored.islands_size(); ++i) {
    DEME_ASSIGN_OR_RETURN(islands_[i], LoadIsland(std::move(*stored.mutable_islands(i)), *problem_,
                                                  seed_, i, next_generation));
  }
  next_generation_ = next_generation;
  hash_ = CourseHash(stored.hash());
  return absl::OkStatus();
}

std::string Run::Save() const {
  v1::PopulationState state;
  state.set_version(kFormatVersion);
  state.set_seed(seed_.seed);
  state.set_replicate(seed_.replicate);
  state.set_next_generation(next_generation_);
  state.set_hash(std::string(hash_.bytes()));
  WriteCounts(counts_, *state.mutable_trials());

  for (const Island& island : islands_) {
    // Genomes are made first, which lets go of their ancestors.
    for (const search::Member& member : island.search().members()) Individual::Of(member).lineage();
  }
  MakeRoomFor(schedule_->StateBytes());
  std::string bytes = state.SerializeAsString();
  // Growing would hold a large state twice, and room that stays unused costs nothing.
  bytes.reserve(schedule_->StateBytes() * 5 / 4);
  for (const Island& island : islands_) AppendIsland(island, bytes);
  return WithSeal(std::move(bytes));
}

GenerationSummary Run::CloseGeneration(std::span<const GenerationSummary> summaries) {
  GenerationSummary whole;
  for (const GenerationSummary& summary : summaries) {
    whole.counts.Add(summary.counts);
    whole.valid_members += summary.valid_members;
    whole.fitness_sum += summary.fitness_sum;
    whole.best = Fitter(whole.best, summary.best);
    whole.best_so_far = Fitter(whole.best_so_far, summary.best_so_far);
    whole.hash.Add(summary.hash.bytes());
    if (schedule_->takes_census) AddToCensus(summary.census, whole.census);
  }
  counts_.Add(whole.counts);
  whole.steps_so_far = counts_.steps;
  hash_.Add(whole.hash.bytes());
  before_migration_.clear();
  if (schedule_->MigratesAfter(next_generation_)) Migrate();
  ++next_generation_;
  return whole;
}

std::vector<search::Member> Run::Members() const {
  if (!before_migration_.empty()) return before_migration_;
  std::vector<search::Member> members;
  for (const Island& island : islands_) {
    members.insert(members.end(), island.search().members().begin(),
                   island.search().members().end());
  }
  return members;
}

void Run::Migrate() {
  before_migration_ = Members();
  // All leave before any arrive, so nobody crosses two islands at once.
  std::vector<std::vector<search::Member>> migrants;
  for (const Island& island : islands_) {
    migrants.push_back(island.search().Best(schedule_->migrants));
  }
  for (size_t from = 0; from < islands_.size(); ++from) {
    if (migrants[from].empty()) continue;
    islands_[(from + 1) % islands_.size()].search().Admit(std::move(migrants[from]));
  }
}

int64_t Run::spent() const {
  return schedule_->max_steps > 0 ? static_cast<int64_t>(counts_.steps.value_or(0)) : 0;
}

Champion Run::BestOf(Champion Champions::* title) const {
  Champion holder;
  for (const Island& island : islands_) {
    if ((island.champions().*title).Beats(holder)) holder = island.champions().*title;
  }
  return holder;
}

std::vector<Champion> Run::Shortlist() const {
  std::vector<Champion> all;
  for (const Island& island : islands_) {
    for (const auto* list : {&island.champions().leaders, &island.champions().ladder})
      all.insert(all.end(), list->begin(), list->end());
  }
  std::ranges::stable_sort(all, &Champion::Beats);
  std::set<int64_t> seen;
  std::vector<Champion> shortlist;
  for (Champion& one : all) {
    if (seen.insert(one.individual->pedigree().id).second) shortlist.push_back(std::move(one));
  }
  return shortlist;
}

std::vector<search::Member> Run::Archive() const {
  const auto archive = problem_->MakeSearch({});
  for (const Island& island : islands_) archive->Admit(island.search().members());
  return archive->members();
}

}  // namespace deme::population
