#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/models/creatures/evolution/individual.h"
#include "core/models/creatures/evolution/judge.h"
#include "core/models/creatures/evolution/tally.h"
#include "core/search/search.h"

namespace deme::evolution {

struct Champion {
  // Null if there is none.
  std::shared_ptr<Individual> individual;
  float fitness = search::kNoFitness;
  uint32_t generation = 0;
};

// Of those born on one island. Among equals, the earliest born keeps the title.
struct Champions {
  Champion first;
  Champion best;
};

// One population with its search. A run without migration has a single island.
class Island {
 public:
  // The breeder must outlive it.
  Island(const Breeder& breeder, uint32_t number, std::vector<search::Member> members = {},
         Champions champions = {});

  // Gives the creatures to try. A parent's children are neighbours, and founders come last.
  std::span<const std::shared_ptr<Individual>> Ask(uint32_t generation);
  // Takes their verdicts, in that order.
  Tally Tell(std::span<const Verdict> verdicts);

  search::Search& search() const { return *search_; }
  const Champions& champions() const { return champions_; }

 private:
  void CrownChampions(std::span<const Verdict> verdicts, CourseHash& hash);

  const Breeder* breeder_;
  uint32_t number_;
  std::unique_ptr<search::Search> search_;
  Champions champions_;
  // From `Ask` until `Tell`.
  uint32_t generation_ = 0;
  std::vector<std::shared_ptr<Individual>> brood_;
};

// Takes islands through one generation together, and gives the tally of each.
absl::StatusOr<std::vector<Tally>> BreedTogether(std::span<Island* const> islands,
                                                 uint32_t generation, Judge& judge);

}  // namespace deme::evolution
