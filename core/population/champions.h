#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/search/search.h"

namespace deme::population {

class Individual;

struct Champion {
  // Null if there is none.
  std::shared_ptr<Individual> individual;
  double fitness = search::kNoFitness;
  // In which it scored that.
  uint32_t generation = 0;
  // Of the peak, as in `Evaluation::Peak`.
  uint64_t trial = 0;

  // Among equals the earlier generation wins.
  bool Beats(const Champion& holder) const {
    return individual && (!holder.individual || fitness > holder.fitness ||
                          (fitness == holder.fitness && generation < holder.generation));
  }
};

// Of those tried on one island. Among equals, the first to be tried keeps its place.
struct Champions {
  // Of generation 0, and of all.
  Champion first;
  Champion best;
  // With the highest `Evaluation::peak`, which is its fitness here.
  Champion peak;
  // These two make up the plan's shortlist: the fittest, in order; and those who were `best` after
  // generations 0, 1, 2, 4, 8 and so on.
  std::vector<Champion> leaders;
  std::vector<Champion> ladder;
};

}  // namespace deme::population
