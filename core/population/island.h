#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/population/champions.h"
#include "core/population/generation.h"
#include "core/population/individual.h"
#include "core/search/search.h"

namespace deme::population {

// One population with its search. A run without migration has a single island.
class Island {
 public:
  // The problem must outlive it.
  Island(const Problem& problem, RunSeed seed, uint32_t number,
         std::vector<search::Member> members = {}, Champions champions = {});

  // Gives the individuals to try, in the order of `Search::Ask`, and then copies of any members who
  // are tried again.
  const Brood& Ask(uint32_t generation);
  // Uses up their evaluations, which are in that order.
  GenerationSummary Tell(std::span<Evaluation> evaluations);

  search::Search& search() const { return *search_; }
  const Champions& champions() const { return champions_; }

 private:
  std::shared_ptr<Individual> AsChampion(size_t candidate) const;
  void CrownChampions(std::span<const Evaluation> evaluations, CourseHash& hash);
  void UpdateShortlist(std::span<const Evaluation> evaluations);

  const Problem* problem_;
  RunSeed seed_;
  uint32_t number_;
  std::unique_ptr<search::Search> search_;
  Champions champions_;
  // From `Ask` until `Tell`.
  uint32_t generation_ = 0;
  Brood brood_;
  std::vector<uint32_t> retrials_;
};

// Takes islands through one generation together, and gives the summary of each.
absl::StatusOr<std::vector<GenerationSummary>> BreedTogether(std::span<Island* const> islands,
                                                             uint32_t generation, Problem& problem,
                                                             Watch& watch);

}  // namespace deme::population
