#pragma once

// Evolution Gym's camera: a view of a mesh, in that program's colours.

#include <span>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/film/canvas.h"
#include "core/models/creatures/gym/mesh.h"

namespace deme::film {

inline constexpr int kMaxSnapshotSide = 8192;

struct Viewfinder {
  // Of what is seen, in world units.
  gym::Vector centre;
  gym::Vector size;
  // In pixels.
  int width;
  int height;
  // Which layers are drawn. Without the background it is white.
  bool background = true;
  bool grid = true;
  bool edges = true;
  bool cells = true;
};

// Row by row from the top.
absl::StatusOr<std::vector<Colour>> Snapshot(const gym::Mesh& mesh,
                                             std::span<const gym::Vector> positions,
                                             const Viewfinder& view);

}  // namespace deme::film
