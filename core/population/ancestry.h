#pragma once

// How parents travel in a piece of trials. Few lines of a population last, so a piece holds the
// genomes of a few ancestors, and the worker breeds the generations since then again. That spares
// the coordinator making, and sending, nine parents in ten.

#include <span>

#include "core/population/individual.h"
#include "deme/v1/population.pb.h"

namespace deme::population {

// Fills in all that says who these are, the parents of children of `generation` on the island of
// `trials`.
void WriteParents(std::span<Individual* const> parents, int64_t generation, const Problem& problem,
                  v1::PopulationPiece::Trials& trials);

// One for each entry of `children`, who are born as `first` is but for their index.
absl::StatusOr<Brood> ReadParents(const v1::PopulationPiece::Trials& trials, const Birth& first,
                                  const Problem& problem);

}  // namespace deme::population
