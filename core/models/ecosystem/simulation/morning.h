#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/models/ecosystem/simulation/rules.h"
#include "core/models/ecosystem/simulation/world.h"

namespace deme::ecosystem {

void ScatterFood(const Rules& rules, RunSeed seed, int64_t day, std::vector<Point>& food);

// Adds creatures, counted by species, at random places in the world and in its list. Gives their
// places in the list, in order.
std::vector<int32_t> AddCreatures(const Rules& rules, std::span<const uint32_t> headcounts,
                                  int64_t day, World& world);

// Removes creatures at random; the others keep their order. `removals` are by species. Gives the
// places in the list that the removed had, in order.
std::vector<int32_t> RemoveCreatures(const Rules& rules, std::span<const Removal> removals,
                                     int64_t day, World& world);

}  // namespace deme::ecosystem
