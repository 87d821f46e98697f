#include "core/ecosystem/food_grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/ecosystem/food_grid.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace deme::ecosystem::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, FoodGrid::kLanes>;
using Vector = hn::Vec<Floats>;

HWY_INLINE Vector SquaredLength(Vector dx, Vector dy) {
  return hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy));
}

// Scans a list with one query in each lane.
HWY_INLINE void ScanList(const FoodGrid& grid, Queries& queries, int first) {
  const Floats d;
  const Vector x = hn::LoadU(d, &queries.x[first]);
  const Vector y = hn::LoadU(d, &queries.y[first]);
  Vector least = hn::Set(d, FoodGrid::kGone);
  Vector nearest = hn::Zero(d);
  for (int32_t slot = 0; slot < grid.slots; ++slot) {
    const Vector squared =
        SquaredLength(hn::Sub(hn::Set(d, grid.x[slot]), x), hn::Sub(hn::Set(d, grid.y[slot]), y));
    nearest = hn::IfThenElse(hn::Lt(squared, least), hn::Set(d, grid.item[slot]), nearest);
    least = hn::Min(least, squared);
  }
  const hn::RebindToSigned<Floats> integers;
  hn::StoreU(hn::ConvertTo(integers, nearest), integers, &queries.nearest[first]);
}

// Scans a box of cells for one query, with one item in each lane. What it reads past the end of a
// row is other food or padding, so it does no harm.
struct BoxScan {
  const FoodGrid& grid;
  Point at;
  int64_t& work;

  Candidate operator()(const CellBox& box) const {
    const Floats d;
    const auto lanes = static_cast<int32_t>(hn::Lanes(d));
    const Vector x = hn::Set(d, at.x);
    const Vector y = hn::Set(d, at.y);
    const Vector gone = hn::Set(d, FoodGrid::kGone);
    Vector least = gone;
    Vector nearest = hn::Zero(d);
    for (int row = box.bottom; row <= box.top; ++row) {
      const int32_t* starts = &grid.cell_starts[static_cast<size_t>(row) * grid.columns];
      const int32_t end = starts[box.right + 1];
      int32_t slot = starts[box.left];
      work += end - slot + lanes;
      do {
        const Vector squared = SquaredLength(hn::Sub(hn::LoadU(d, &grid.x[slot]), x),
                                             hn::Sub(hn::LoadU(d, &grid.y[slot]), y));
        const Vector item = hn::LoadU(d, &grid.item[slot]);
        const Vector tied = hn::IfThenElse(hn::Eq(squared, least), item, gone);
        nearest = hn::IfThenElse(hn::Lt(squared, least), item, hn::Min(nearest, tied));
        least = hn::Min(least, squared);
        slot += lanes;
      } while (slot < end);
    }
    const Vector overall = hn::MinOfLanes(d, least);
    nearest = hn::MinOfLanes(d, hn::IfThenElse(hn::Eq(least, overall), nearest, gone));
    return {hn::GetLane(overall), static_cast<int32_t>(hn::GetLane(nearest))};
  }
};

// A large grid outgrows the cache. Asking for all the first rings at once overlaps the waits.
HWY_INLINE void PrefetchCells(const FoodGrid& grid, const Queries& queries) {
  for (int i = 0; i < queries.count; ++i) {
    const int left = std::max(grid.Column(queries.x[i]) - 1, 0);
    const int middle = grid.Row(queries.y[i]);
    for (int row = std::max(middle - 1, 0); row <= std::min(middle + 1, grid.rows - 1); ++row) {
      const int32_t slot = grid.cell_starts[static_cast<size_t>(row) * grid.columns + left];
      __builtin_prefetch(&grid.x[slot]);
      __builtin_prefetch(&grid.y[slot]);
      __builtin_prefetch(&grid.item[slot]);
    }
  }
}

}  // namespace

int64_t FindNearestOnTarget(const FoodGrid& grid, Queries& queries) {
  int64_t work = 0;
  if (!grid.is_list()) {
    PrefetchCells(grid, queries);
    for (int i = 0; i < queries.count; ++i) {
      const Point at = {queries.x[i], queries.y[i]};
      queries.nearest[i] = SearchRings(grid, at, BoxScan{grid, at, work});
    }
    return work;
  }
  // A few queries fill the lanes better with items, if there are many of those.
  if (queries.count * (grid.slots + 64) <= 4 * grid.slots) {
    for (int i = 0; i < queries.count; ++i) {
      queries.nearest[i] = BoxScan{grid, {queries.x[i], queries.y[i]}, work}({0, 0, 0, 0}).item;
    }
    return work;
  }
  const auto lanes = static_cast<int>(hn::Lanes(Floats()));
  for (int first = 0; first < queries.count; first += lanes) ScanList(grid, queries, first);
  return int64_t{grid.slots} * queries.count;
}

}  // namespace deme::ecosystem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deme::ecosystem {

HWY_EXPORT(FindNearestOnTarget);

int64_t FindNearest(const FoodGrid& grid, Queries& queries) {
  return HWY_DYNAMIC_DISPATCH(FindNearestOnTarget)(grid, queries);
}

}  // namespace deme::ecosystem
#endif
