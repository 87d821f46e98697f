#pragma once

// The pieces of a mesh that move without regard to each other. Fixed cells part them, since a
// spring between two points that never move has the same force in every substep.

#include <span>
#include <vector>

#include "core/models/creatures/gym/geometry.h"
#include "core/models/creatures/gym/mesh.h"

namespace deme::gym {

// Where an island is. Each box holds the one before.
struct Outline {
  Box moving;
  Box body;
  Box shore;

  // If not, no contact of either island depends on the other's motion.
  bool Meets(const Outline& other) const {
    return moving.Touches(other.shore) || body.Touches(other.body) || shore.Touches(other.moving);
  }
};

// All are points.
struct Island {
  std::vector<int> moving;
  // Those that never move, but share a spring or a cell with one that does.
  std::vector<int> anchors;
  // The further corners of the anchors' outer cells.
  std::vector<int> shore;
  // Whether any of its contacts counts towards the deepest penetration.
  bool scored = false;

  // `reach(point)` is a box that the point stays in.
  template <typename Reach>
  Outline OutlineBy(Reach reach) const {
    const auto with = [&reach](Box box, const std::vector<int>& points) {
      for (const int point : points) box.Add(reach(point));
      return box;
    };
    const Box inner = with({}, moving);
    const Box body = with(inner, anchors);
    return {inner, body, with(body, shore)};
  }
};

// The points that are free or that a rigid cell's limits can move, and all those of scored parts.
std::vector<int> MovingPoints(const Mesh& mesh);

// The islands of a mesh whose points stay within `reaches`.
std::vector<Island> FindIslands(const Mesh& mesh, std::span<const Box> reaches);

}  // namespace deme::gym
