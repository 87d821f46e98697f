#pragma once

// A compositional pattern-producing network (Stanley, 2007), which draws a body by choosing each
// cell's material from its place. A weight of 0 is no connection, so the wiring evolves too.

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/status.h"
#include "core/math/random.h"
#include "core/models/creatures/voxel/body.h"

namespace deme::evolution {

// The inputs are x, y, the distance from the grid's centre, and 1.
inline constexpr size_t kCppnInputs = 4;
inline constexpr size_t kCppnNodes = 8;
// Each node has the number of its function, and then a weight for each input and each earlier node.
// Each material then has a weight for every input and node, and the highest sum wins the cell.
inline constexpr size_t kCppnGenes = kCppnNodes * (1 + kCppnInputs) +
                                     kCppnNodes * (kCppnNodes - 1) / 2 +
                                     voxel::kMaterials * (kCppnInputs + kCppnNodes);

absl::Status CheckCppn(std::span<const float> genes);

// The rest require genes that pass that.
std::vector<float> RandomCppn(Random& random);
// Changes one function, or adds, removes or shifts one weight.
void MutateCppn(Random& random, std::span<float> genes);
// Takes each node and each material from the mate with a chance of a half.
void CrossCppn(std::span<const float> mate, Random& random, std::span<float> genes);
// Fills the body's grid. The result need not keep the body rules.
void DrawBody(std::span<const float> genes, voxel::Body& body);

}  // namespace deme::evolution
