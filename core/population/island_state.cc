#include "core/population/island_state.h"

#include <bit>
#include <cmath>
#include <map>
#include <tuple>
#include <unordered_map>

#include "core/base/refusal.h"
#include "core/population/encoding.h"

namespace deme::population {
namespace {

using StoredIndividual = v1::IslandState::Individual;

// Messages that follow each other read as one, so it writes them as it goes and never holds a
// second copy of the genomes.
class IslandWriter {
 public:
  explicit IslandWriter(std::string& bytes) : bytes_(bytes) {}

  void Write(const Champions& champions) {
    if (champions.first.individual) Write(champions.first, *state_.mutable_first());
    if (champions.best.individual) Write(champions.best, *state_.mutable_best());
    if (champions.peak.individual) Write(champions.peak, *state_.mutable_peak());
    for (const Champion& leader : champions.leaders) Write(leader, *state_.add_leaders());
    for (const Champion& rung : champions.ladder) Write(rung, *state_.add_ladder());
  }

  void Write(const search::Search& search) {
    for (const search::Member& member : search.members()) Write(member);
    if (std::string own = search.State(); !own.empty()) state_.set_search_state(std::move(own));
    Flush();
  }

 private:
  void Flush() {
    std::ignore = state_.AppendToString(&bytes_);  // It fails only far past the limit on a run.
    state_.Clear();
  }

  void Write(const search::Member& member) {
    StoredIndividual& stored = *state_.add_members();
    Write(Individual::Of(member), member.fitness, stored);
    stored.set_age(member.age);
    stored.set_niche(member.niche);
    Flush();
  }

  void Write(const Champion& champion, StoredIndividual& stored) {
    Write(*champion.individual, champion.fitness, stored);
    stored.set_generation(champion.generation);
    if (champion.trial > 0) stored.set_trial(champion.trial);
    Flush();
  }

  void Write(Individual& individual, double fitness, StoredIndividual& stored) {
    stored.set_genome(individual.genome());
    stored.set_lineage(NumberOf(individual.lineage()));
    WriteFitness(fitness, stored);
    const auto [id, parent, mate] = individual.pedigree();
    if (id >= 0) stored.set_id(id);
    if (parent >= 0) stored.set_parent(parent);
    if (mate >= 0) stored.set_mate(mate);
    stored.mutable_measures()->Add(individual.measures().begin(), individual.measures().end());
  }

  // Lists each ancestor once. Content decides, since what is shared in memory depends on where a
  // run has stopped before.
  uint32_t NumberOf(const Lineage& lineage) {
    if (lineage.size() == 0) return 0;
    const Ancestor& ancestor = lineage.newest();
    if (const auto known = by_address_.find(&ancestor); known != by_address_.end()) {
      return known->second;
    }
    const uint32_t previous = NumberOf(lineage.earlier());
    const auto [entry, is_new] =
        by_content_.try_emplace({previous, ancestor.generation,
                                 std::bit_cast<uint64_t>(ancestor.fitness), ancestor.structure},
                                by_content_.size() + 1);
    if (is_new) {
      v1::IslandState::Ancestor& stored = *state_.add_ancestors();
      stored.set_previous(previous);
      stored.set_generation(ancestor.generation);
      WriteFitness(ancestor.fitness, stored);
      stored.set_structure(ancestor.structure);
    }
    return by_address_[&ancestor] = entry->second;
  }

  std::string& bytes_;
  v1::IslandState state_;
  std::unordered_map<const Ancestor*, uint32_t> by_address_;
  std::map<std::tuple<uint32_t, uint32_t, uint64_t, std::string_view>, uint32_t> by_content_;
};

class IslandReader {
 public:
  IslandReader(const Problem& problem, int64_t next_generation)
      : problem_(problem), next_generation_(next_generation) {}

  absl::Status AddAncestor(const v1::IslandState::Ancestor& stored) {
    if (stored.previous() >= lineages_.size()) return Refusal("an ancestor is missing");
    const Lineage& earlier = lineages_[stored.previous()];
    if (earlier.size() == kMaxLineage || stored.generation() >= next_generation_ ||
        (earlier.size() > 0 && earlier.newest().generation >= stored.generation()) ||
        std::isinf(FitnessIn(stored))) {
      return Refusal("a lineage is impossible");
    }
    DEME_RETURN_IF_ERROR(problem_.CheckStructure(stored.structure()));
    lineages_.push_back(earlier.With({stored.generation(), FitnessIn(stored), stored.structure()},
                                     problem_.plan().search.invalid_merit));
    return absl::OkStatus();
  }

  absl::StatusOr<search::Member> ReadMember(StoredIndividual& stored) const {
    if (stored.age() >= next_generation_) return Refusal("a member is older than its run");
    DEME_ASSIGN_OR_RETURN(std::shared_ptr<Individual> individual, Read(stored));
    return search::Member{std::move(individual), FitnessIn(stored), stored.age(), stored.niche()};
  }

  absl::StatusOr<Champions> ReadChampions(v1::IslandState& state) const {
    constexpr int kMostRungs = 33;
    if (state.leaders_size() > int64_t{problem_.plan().leaders()} ||
        state.ladder_size() > kMostRungs)
      return Refusal("the shortlist is too long");
    Champions champions;
    if (state.has_first()) DEME_RETURN_IF_ERROR(Read(*state.mutable_first(), 1, champions.first));
    if (state.has_best())
      DEME_RETURN_IF_ERROR(Read(*state.mutable_best(), next_generation_, champions.best));
    if (state.has_peak())
      DEME_RETURN_IF_ERROR(Read(*state.mutable_peak(), next_generation_, champions.peak));
    for (StoredIndividual& leader : *state.mutable_leaders())
      DEME_RETURN_IF_ERROR(Read(leader, next_generation_, champions.leaders.emplace_back()));
    for (StoredIndividual& rung : *state.mutable_ladder())
      DEME_RETURN_IF_ERROR(Read(rung, next_generation_, champions.ladder.emplace_back()));
    return champions;
  }

 private:
  absl::Status Read(StoredIndividual& stored, int64_t end, Champion& champion) const {
    if (std::isnan(FitnessIn(stored)) || stored.generation() >= end) {
      return Refusal("a champion is impossible");
    }
    DEME_ASSIGN_OR_RETURN(std::shared_ptr<Individual> individual, Read(stored));
    champion = {std::move(individual), FitnessIn(stored), stored.generation(), stored.trial()};
    return absl::OkStatus();
  }

  absl::StatusOr<std::shared_ptr<Individual>> Read(StoredIndividual& stored) const {
    if (stored.measures_size() != int64_t{problem_.plan().measures})
      return Refusal("a member lacks its measures");
    if (std::isinf(FitnessIn(stored))) return Refusal("a fitness is infinite");
    DEME_RETURN_IF_ERROR(problem_.CheckGenome(stored.genome()));
    if (stored.lineage() == 0 || stored.lineage() >= lineages_.size() ||
        lineages_[stored.lineage()].newest().structure != problem_.Structure(stored.genome())) {
      return Refusal("a member lacks its lineage");
    }
    return std::make_shared<Individual>(
        std::move(*stored.mutable_genome()), lineages_[stored.lineage()],
        Pedigree{stored.id(), stored.parent(), stored.mate()},
        std::vector(stored.measures().begin(), stored.measures().end()));
  }

  const Problem& problem_;
  int64_t next_generation_;
  // By the number of their newest ancestor.
  std::vector<Lineage> lineages_ = {Lineage()};
};

}  // namespace

void SaveIsland(const Island& island, std::string& bytes) {
  IslandWriter writer(bytes);
  writer.Write(island.champions());
  writer.Write(island.search());
}

absl::StatusOr<Island> LoadIsland(v1::IslandState state, const Problem& problem, RunSeed seed,
                                  uint32_t number, int64_t next_generation) {
  if (next_generation == 0) return Island(problem, seed, number);

  IslandReader reader(problem, next_generation);
  for (const auto& ancestor : state.ancestors()) DEME_RETURN_IF_ERROR(reader.AddAncestor(ancestor));
  std::vector<search::Member> members;
  for (StoredIndividual& stored : *state.mutable_members()) {
    DEME_ASSIGN_OR_RETURN(members.emplace_back(), reader.ReadMember(stored));
  }
  DEME_ASSIGN_OR_RETURN(Champions champions, reader.ReadChampions(state));
  Island island(problem, seed, number, std::move(members), std::move(champions));
  if (!island.search().Restore(state.search_state()) || !island.search().Plausible())
    return Refusal("the population does not fit the settings");
  return island;
}

}  // namespace deme::population
