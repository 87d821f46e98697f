#pragma once

#include <cstdint>
#include <string>

#include "core/base/status.h"
#include "core/population/island.h"
#include "deme/v1/population.pb.h"

namespace deme::population {

// Appends a `v1::IslandState`, between generations. Equal islands give equal bytes, however they
// came about.
void SaveIsland(const Island& island, std::string& bytes);

// Checks that `state` could be that of an island before `next_generation`.
absl::StatusOr<Island> LoadIsland(v1::IslandState state, const Problem& problem, RunSeed seed,
                                  uint32_t number, int64_t next_generation);

}  // namespace deme::population
