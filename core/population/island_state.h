#pragma once

#include <cstdint>

#include "core/base/status.h"
#include "core/population/island.h"
#include "deme/v1/population.pb.h"

namespace deme::population {

// Between generations. Equal islands give equal messages, however they came about.
void SaveIsland(const Island& island, v1::IslandState& state);

// Checks that `state` could be that of an island before `next_generation`.
absl::StatusOr<Island> LoadIsland(const v1::IslandState& state, const Problem& problem,
                                  RunSeed seed, uint32_t number, int64_t next_generation);

}  // namespace deme::population
