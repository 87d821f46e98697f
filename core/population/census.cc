#include "core/population/census.h"

#include <algorithm>
#include <cmath>

#include "core/population/individual.h"

namespace deme::population {

v1::Census TakeCensus(std::span<const search::Member> members, uint32_t island,
                      const Problem& problem) {
  v1::Census census;
  std::string& structures = *census.mutable_structures();
  structures.reserve(members.size() * problem.plan().structure_bytes);
  const auto count = static_cast<int>(members.size());
  for (auto* list : {census.mutable_ids(), census.mutable_parents(), census.mutable_mates()})
    list->Reserve(count);
  for (auto* list : {census.mutable_islands(), census.mutable_ages()}) list->Reserve(count);
  census.mutable_fitness()->Reserve(count);
  for (const search::Member& member : members) {
    Individual& individual = Individual::Of(member);
    census.add_ids(individual.pedigree().id);
    census.add_parents(individual.pedigree().parent);
    census.add_mates(individual.pedigree().mate);
    census.add_islands(island);
    census.add_ages(member.age);
    census.add_fitness(static_cast<float>(member.fitness));
    structures.append(individual.Structure(problem));
    census.mutable_measures()->Add(individual.measures().begin(), individual.measures().end());
  }
  return census;
}

void AddToCensus(const v1::Census& more, v1::Census& census) {
  // Merging joins the lists, but replaces the bytes.
  std::string structures = std::move(*census.mutable_structures());
  census.MergeFrom(more);
  census.set_structures(std::move(structures.append(more.structures())));
}

bool IsWellFormed(const v1::Census& census, int64_t most_members, size_t structure_bytes,
                  int64_t measures) {
  const int members = census.ids_size();
  const auto sizes = {census.parents_size(), census.mates_size(), census.islands_size(),
                      census.ages_size(), census.fitness_size()};
  return members <= most_members && census.structures().size() == members * structure_bytes &&
         census.measures_size() == members * measures &&
         std::ranges::count(sizes, members) == std::ssize(sizes) &&
         std::ranges::none_of(census.fitness(), [](float fitness) { return std::isinf(fitness); });
}

}  // namespace deme::population
