#pragma once

#include <cstdint>

#include "core/base/status.h"
#include "core/models/creatures/evolution/island.h"
#include "deme/v1/evolution_state.pb.h"

namespace deme::evolution {

// Of evolution_state.proto's formats.
inline constexpr uint32_t kFormatVersion = 1;

// Between generations. Equal islands give equal messages, however they came about.
void SaveIsland(const Island& island, v1::IslandState& state);

// Checks that `state` could be that of an island before `next_generation`.
absl::StatusOr<Island> LoadIsland(const v1::IslandState& state, const Breeder& breeder,
                                  uint32_t number, int64_t next_generation);

}  // namespace deme::evolution
