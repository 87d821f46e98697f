#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/ecosystem/script.h"

namespace deme::ecosystem {

// Food items sorted into square cells, row by row, so that a run of cells is a run of slots. A grid
// of one cell is a plain list, in the order in which the items were made.
struct FoodGrid {
  // The widest vector that a search loads.
  static constexpr int kLanes = 8;
  // The `x` of a closed item, and of `kLanes` slots after the last.
  static constexpr float kGone = std::numeric_limits<float>::infinity();

  int Column(float at) const { return Cell(at - origin.x, columns); }
  int Row(float at) const { return Cell(at - origin.y, rows); }
  int Cell(float offset, int count) const {
    return std::clamp(static_cast<int>(offset * cells_per_unit), 0, count - 1);
  }
  bool is_list() const { return columns == 1 && rows == 1; }

  // By slot. An item's number is exact in a float, which lets it share vectors with distances.
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> item;
  int32_t slots = 0;

  Point origin;
  float cells_per_unit = 0;
  int columns = 1;
  int rows = 1;
  // The first slot of each cell, and then `slots`.
  std::vector<int32_t> cell_starts;
};

// Places whose nearest open food is wanted.
struct Queries {
  static constexpr int kCapacity = 4 * FoodGrid::kLanes;

  int count = 0;
  alignas(32) std::array<float, kCapacity> x{};
  alignas(32) std::array<float, kCapacity> y{};
  alignas(32) std::array<int32_t, kCapacity> nearest{};
};

// Answers `queries`; among equally near items the earliest made wins. Some item must be open. Gives
// a measure of the work done, in distances computed.
int64_t FindNearest(const FoodGrid& grid, Queries& queries);

// A block of cells, with both ends included.
struct CellBox {
  int left;
  int right;
  int bottom;
  int top;
};

struct Candidate {
  float squared_distance = FoodGrid::kGone;
  int32_t item = kNone;
};

// Searches ever wider rings of cells around `at`, until no nearer item can lie outside. `scan`
// gives the best candidate in a box, or an even better one. There must be one in the grid.
template <typename Scan>
[[gnu::always_inline]] inline int32_t SearchRings(const FoodGrid& grid, Point at, Scan scan) {
  const int column = grid.Column(at.x);
  const int row = grid.Row(at.y);
  for (int ring = 1;; ring *= 2) {
    const CellBox box = {std::max(column - ring, 0), std::min(column + ring, grid.columns - 1),
                         std::max(row - ring, 0), std::min(row + ring, grid.rows - 1)};
    const Candidate best = scan(box);
    if (best.squared_distance == FoodGrid::kGone) continue;
    // Widened to cover the rounding of distances.
    const float radius = __builtin_sqrtf(best.squared_distance) * 1.00001F;
    const CellBox needed = {grid.Column(at.x - radius), grid.Column(at.x + radius),
                            grid.Row(at.y - radius), grid.Row(at.y + radius)};
    const bool covered = needed.left >= box.left && needed.right <= box.right &&
                         needed.bottom >= box.bottom && needed.top <= box.top;
    return covered ? best.item : scan(needed).item;
  }
}

}  // namespace deme::ecosystem
