#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/models/creatures/gym/mesh.h"
#include "core/models/creatures/gym/world.h"

namespace deme::gym {

inline constexpr size_t kMaxWorldFileBytes = 4 << 20;

// Reads the text of one of Evolution Gym's world files, within the limits in world.h. The objects
// come in the order of their names. Errors name the object and the cause; the caller adds the file.
absl::StatusOr<World> ReadWorld(std::string_view json);

// The same for a sandbox, whose objects may have cuts.
absl::StatusOr<std::vector<Blueprint>> ReadBlueprints(std::string_view json);

// A file that both deme and Evolution Gym read.
std::string WorldFile(const World& world);

}  // namespace deme::gym
