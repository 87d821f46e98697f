#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "core/models/ecosystem/simulation/walk.h"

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
  // The first slot of a cell. `column` may be one past the last.
  int32_t SlotAt(int row, int column) const { return cell_starts[row * columns + column]; }
  int CellAt(Point at) const { return Row(at.y) * columns + Column(at.x); }
  // Has the first ring fetched into the cache.
  [[gnu::always_inline]] void PrefetchAround(Point at) const {
    const int middle = Row(at.y);
    const int column = Column(at.x);
    for (const int row : {std::max(middle - 1, 0), middle, std::min(middle + 1, rows - 1)}) {
      const int32_t slot = SlotAt(row, column);
      __builtin_prefetch(&x[slot]);
      __builtin_prefetch(&y[slot]);
      __builtin_prefetch(&item[slot]);
    }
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
  static_assert(kBatchSize % FoodGrid::kLanes == 0);

  int count = 0;
  alignas(32) Batch<float> x{};
  alignas(32) Batch<float> y{};
  // The answers.
  alignas(32) Batch<int32_t> nearest{};
  alignas(32) Batch<float> squared_distance{};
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

struct Area {
  Point low;
  Point high;
};

[[gnu::always_inline]] inline CellBox CellsOf(const FoodGrid& grid, const Area& area) {
  return {grid.Column(area.low.x), grid.Column(area.high.x), grid.Row(area.low.y),
          grid.Row(area.high.y)};
}

// Widens a distance to cover its rounding.
inline constexpr float kRadiusMargin = 1.00001F;

// Where an item must lie to be within that squared distance.
inline Area Around(Point at, float squared_distance) {
  const float radius = std::sqrt(squared_distance) * kRadiusMargin;
  return {{at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}};
}

// Leads a search through ever wider rings of cells around `core`, until no nearer item can lie
// outside. The grid must hold something to find.
class RingSearch {
 public:
  RingSearch(const FoodGrid& grid, const CellBox& core) : grid_(grid), box_(core) { Grow(); }

  // The cells to scan next.
  const CellBox& box() const { return box_; }

  // Whether to scan again. `area` is where anything better than the last scan's best must lie, and
  // is infinite if that found nothing.
  [[gnu::always_inline]] bool Widen(const Area& area) {
    if (area.high.x == FoodGrid::kGone) {
      Grow();
      return true;
    }
    const CellBox scanned = std::exchange(box_, CellsOf(grid_, area));
    // A negative margin on any side sets the sign bit.
    return ((box_.left - scanned.left) | (scanned.right - box_.right) |
            (box_.bottom - scanned.bottom) | (scanned.top - box_.top)) < 0;
  }

 private:
  void Grow() {
    box_ = {std::max(box_.left - rings_, 0), std::min(box_.right + rings_, grid_.columns - 1),
            std::max(box_.bottom - rings_, 0), std::min(box_.top + rings_, grid_.rows - 1)};
    rings_ *= 2;
  }

  const FoodGrid& grid_;
  CellBox box_;
  int rings_ = 1;
};

}  // namespace deme::ecosystem
