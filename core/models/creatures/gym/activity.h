#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/models/creatures/gym/mesh.h"

namespace deme::gym {

// What of a mesh can reach a result, which is all that the tuned engine simulates.
struct Activity {
  // `left_out` is as for `Stepper::Reset`.
  void Reset(const Mesh& mesh, std::span<const uint8_t> left_out, size_t bundle_size);

  // By point: whether it can move, or pulls on a free point while it moves in the stages.
  std::vector<uint8_t> active;
  // The bundles of consecutive points that have an active one.
  std::vector<size_t> bundles;

  // In the mesh's order: the springs with a free end, and then the others with an active one. Those
  // count only in the first two stages, by which they reach the positions of the last two.
  std::vector<int> free_springs;
  std::vector<int> fixed_springs;

  // The sides of the rigid cells of objects that move.
  std::vector<Ends> rigid_sides;
};

}  // namespace deme::gym
