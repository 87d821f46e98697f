#include "core/models/creatures/evolution/run.h"

#include <tuple>

#include "core/models/creatures/evolution/island_state.h"
#include "core/models/creatures/evolution/refusal.h"

namespace deme::evolution {
namespace {

CourseHash Checksum(std::string_view bytes) {
  CourseHash checksum;
  checksum.Add(bytes);
  return checksum;
}

absl::StatusOr<v1::EvolutionState> ParseState(std::string_view bytes) {
  if (bytes.size() < CourseHash::kSize) return Refusal("it is cut short");
  const std::string_view message = bytes.substr(0, bytes.size() - CourseHash::kSize);
  v1::EvolutionState state;
  if (Checksum(message).bytes() != bytes.substr(message.size()) ||
      !state.ParseFromArray(message.data(), static_cast<int>(message.size()))) {
    return Refusal("it is damaged");
  }
  if (state.version() != kFormatVersion) {
    return Refusal("it has format version ", state.version(), ", but this program reads version ",
                   kFormatVersion);
  }
  return state;
}

void KeepBetter(const Champion& rival, Champion& holder) {
  if (!holder.individual || rival.fitness > holder.fitness ||
      (rival.fitness == holder.fitness && rival.generation < holder.generation)) {
    holder = rival;
  }
}

}  // namespace

Run::Run(const Rules& rules, RunSeed seed) : breeder_(std::make_unique<Breeder>(rules, seed)) {
  for (uint32_t i = 0; i < rules.islands; ++i) islands_.emplace_back(*breeder_, i);
}

absl::Status Run::Load(std::string_view state, int64_t next_generation) {
  DEME_ASSIGN_OR_RETURN(const v1::EvolutionState stored, ParseState(state));
  if (stored.seed() != breeder_->seed().seed || stored.replicate() != breeder_->seed().replicate ||
      stored.next_generation() != next_generation) {
    return Refusal("it is that of seed ", stored.seed(), ", replicate ", stored.replicate(),
                   " before generation ", stored.next_generation());
  }
  trials_ = TrialCounts::Of(stored.trials());
  if (stored.islands_size() != std::ssize(islands_) || stored.hash().size() != CourseHash::kSize ||
      !trials_.AddUpTo(breeder_->rules().TotalTrials(next_generation))) {
    return Refusal("it does not fit the settings");
  }
  for (int i = 0; i < stored.islands_size(); ++i) {
    DEME_ASSIGN_OR_RETURN(islands_[i],
                          LoadIsland(stored.islands(i), *breeder_, i, next_generation));
  }
  next_generation_ = next_generation;
  hash_ = CourseHash(stored.hash());
  return absl::OkStatus();
}

std::string Run::Save() const {
  v1::EvolutionState state;
  state.set_version(kFormatVersion);
  state.set_seed(breeder_->seed().seed);
  state.set_replicate(breeder_->seed().replicate);
  state.set_next_generation(next_generation_);
  state.set_hash(std::string(hash_.bytes()));
  trials_.WriteTo(*state.mutable_trials());
  for (const Island& island : islands_) SaveIsland(island, *state.add_islands());

  std::string bytes;
  bytes.reserve(state.ByteSizeLong() + CourseHash::kSize);
  std::ignore = state.AppendToString(&bytes);  // It fails only far past the limit on a run.
  bytes.append(Checksum(bytes).bytes());
  return bytes;
}

Tally Run::CloseGeneration(std::span<const Tally> tallies) {
  Tally whole;
  for (const Tally& tally : tallies) {
    whole.trials.Add(tally.trials);
    whole.valid_members += tally.valid_members;
    whole.fitness_sum += tally.fitness_sum;
    whole.best = Fitter(whole.best, tally.best);
    whole.best_so_far = Fitter(whole.best_so_far, tally.best_so_far);
    whole.hash.Add(tally.hash.bytes());
  }
  trials_.Add(whole.trials);
  hash_.Add(whole.hash.bytes());
  if (breeder_->rules().MigratesAfter(next_generation_)) Migrate();
  ++next_generation_;
  return whole;
}

void Run::Migrate() {
  // All leave before any arrive, so nobody crosses two islands at once.
  std::vector<std::vector<search::Member>> migrants;
  for (const Island& island : islands_) {
    migrants.push_back(island.search().Best(breeder_->rules().migrants));
  }
  for (size_t from = 0; from < islands_.size(); ++from) {
    if (migrants[from].empty()) continue;
    islands_[(from + 1) % islands_.size()].search().Admit(std::move(migrants[from]));
  }
}

Champions Run::champions() const {
  Champions champions;
  for (const Island& island : islands_) {
    KeepBetter(island.champions().first, champions.first);
    KeepBetter(island.champions().best, champions.best);
  }
  return champions;
}

std::vector<search::Member> Run::Archive() const {
  const auto archive = search::Search::Create(breeder_->rules().search);
  for (const Island& island : islands_) archive->Admit(island.search().members());
  return archive->members();
}

}  // namespace deme::evolution
