#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/models/ecosystem/simulation/rules.h"
#include "core/models/ecosystem/simulation/world.h"

namespace deme::ecosystem {

// A world as bytes, which depend on the world alone. All numbers are little-endian:
//
//   version (8 bits), species (8), seed (64), replicate (64), day (32), course hash (128)
//   for each species: its `RunTally`, in the order of the fields; `removed` only if an event
//     removes creatures
//   for each creature: species (8), x and y (floats); with heritable speed, speed (float); with
//     memory, a count (8) and that many pairs of species (8) and last day (32)
//   the `CourseHash` of all the above (128)
std::string SaveWorld(const Rules& rules, const World& world);

// Gives nothing if the bytes are damaged, of another version, or impossible under these rules.
std::optional<World> LoadWorld(const Rules& rules, std::string_view bytes);

// An upper bound on the size of a saved world.
size_t SavedSizeBound(const Rules& rules, size_t creatures);

}  // namespace deme::ecosystem
