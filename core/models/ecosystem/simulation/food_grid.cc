#include "core/models/ecosystem/simulation/food_grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/ecosystem/simulation/food_grid.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace deme::ecosystem::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, FoodGrid::kLanes>;
using Integers = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;

template <typename Lanes>
HWY_INLINE Lanes SquaredLength(Lanes dx, Lanes dy) {
  return hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy));
}

HWY_INLINE float Least(Vector values) { return hn::GetLane(hn::MinOfLanes(Floats(), values)); }
HWY_INLINE float Greatest(Vector values) { return hn::GetLane(hn::MaxOfLanes(Floats(), values)); }

// Keeps the better candidate in each lane. If items come in order, a tie needs no look.
template <bool kInOrder, typename Lanes>
HWY_INLINE void Consider(Lanes squared, Lanes item, Lanes& least, Lanes& nearest) {
  const hn::DFromV<Lanes> d;
  const hn::RebindToSigned<decltype(d)> integers;
  if constexpr (!kInOrder) {
    nearest =
        hn::Min(nearest, hn::IfThenElse(hn::Eq(squared, least), item, hn::Set(d, FoodGrid::kGone)));
  }
  // Distances sort like their bits, and more of a core's units compare integers.
  const auto bits = hn::BitCast(integers, squared);
  const auto least_bits = hn::BitCast(integers, least);
  nearest = hn::IfThenElse(hn::RebindMask(d, hn::Lt(bits, least_bits)), item, nearest);
  least = hn::BitCast(d, hn::Min(bits, least_bits));
}

// Scans read past the end of a row. What lies there is other food or padding, so it does no harm.

// Scans a box of cells with one query in each lane.
template <bool kInOrder>
HWY_INLINE Area ScanForMany(const FoodGrid& grid, const CellBox& box, Queries& queries, int first,
                            int64_t& work) {
  const Floats d;
  const Vector x = hn::LoadU(d, &queries.x[first]);
  const Vector y = hn::LoadU(d, &queries.y[first]);
  Vector least = hn::Set(d, FoodGrid::kGone);
  Vector nearest = hn::Zero(d);
  for (int row = box.bottom; row <= box.top; ++row) {
    const int32_t end = grid.SlotAt(row, box.right + 1);
    int32_t slot = grid.SlotAt(row, box.left);
    work += int64_t{end - slot + 1} * FoodGrid::kLanes;
    while (slot < end) {
#pragma GCC unroll 4
      for (int i = 0; i < (kInOrder ? 4 : 2); ++i, ++slot) {
        Consider<kInOrder>(SquaredLength(hn::Sub(hn::Set(d, grid.x[slot]), x),
                                         hn::Sub(hn::Set(d, grid.y[slot]), y)),
                           hn::Set(d, grid.item[slot]), least, nearest);
      }
    }
  }
  hn::StoreU(least, d, &queries.squared_distance[first]);
  hn::StoreU(hn::ConvertTo(Integers(), nearest), Integers(), &queries.nearest[first]);
  const Vector radius = hn::Mul(hn::Sqrt(least), hn::Set(d, kRadiusMargin));
  return {{Least(hn::Sub(x, radius)), Least(hn::Sub(y, radius))},
          {Greatest(hn::Add(x, radius)), Greatest(hn::Add(y, radius))}};
}

// Scans a box of cells for one query, with one item in each lane.
template <bool kInOrder>
HWY_INLINE Area ScanForOne(const FoodGrid& grid, const CellBox& box, Queries& queries, int query,
                           int64_t& work) {
  const Floats d;
  const auto lanes = static_cast<int32_t>(hn::Lanes(d));
  const Point at = {queries.x[query], queries.y[query]};
  const Vector gone = hn::Set(d, FoodGrid::kGone);
  Vector least = gone;
  Vector nearest = hn::Zero(d);
  for (int row = box.bottom; row <= box.top; ++row) {
    const int32_t end = grid.SlotAt(row, box.right + 1);
    int32_t slot = grid.SlotAt(row, box.left);
    work += end - slot + lanes;
    do {
      Consider<kInOrder>(SquaredLength(hn::Sub(hn::LoadU(d, &grid.x[slot]), hn::Set(d, at.x)),
                                       hn::Sub(hn::LoadU(d, &grid.y[slot]), hn::Set(d, at.y))),
                         hn::LoadU(d, &grid.item[slot]), least, nearest);
      slot += lanes;
    } while (slot < end);
  }
  const Vector overall = hn::MinOfLanes(d, least);
  queries.nearest[query] =
      static_cast<int32_t>(Least(hn::IfThenElse(hn::Eq(least, overall), nearest, gone)));
  queries.squared_distance[query] = hn::GetLane(overall);
  return Around(at, hn::GetLane(overall));
}

// Answers the queries from `first` to `end`, at most a vector of them.
HWY_INLINE void SearchGrid(const FoodGrid& grid, Queries& queries, int first, int end,
                           int64_t& work) {
  // Those who were turned away from the same food are mostly close together, and share a search.
  if (end - first > 1) {
    const Floats d;
    const auto spare = hn::Not(hn::FirstN(d, end - first));
    const Vector x =
        hn::IfThenElse(spare, hn::Set(d, queries.x[first]), hn::LoadU(d, &queries.x[first]));
    const Vector y =
        hn::IfThenElse(spare, hn::Set(d, queries.y[first]), hn::LoadU(d, &queries.y[first]));
    const CellBox core = CellsOf(grid, {{Least(x), Least(y)}, {Greatest(x), Greatest(y)}});
    if (core.right - core.left + core.top - core.bottom <= end - first - 2) {
      hn::StoreU(x, d, &queries.x[first]);
      hn::StoreU(y, d, &queries.y[first]);
      RingSearch search(grid, core);
      while (search.Widen(ScanForMany<false>(grid, search.box(), queries, first, work))) {
      }
      return;
    }
  }
  for (int i = first; i < end; ++i) {
    const Point at = {queries.x[i], queries.y[i]};
    RingSearch search(grid, CellsOf(grid, {at, at}));
    while (search.Widen(ScanForOne<false>(grid, search.box(), queries, i, work))) {
    }
  }
}

// Scans a list for a whole batch of queries, which is worth the widest vectors, two at a time.
HWY_INLINE void ScanForBatch(const FoodGrid& grid, Queries& queries) {
  const hn::CappedTag<float, kBatchSize / 2> d;
  const hn::RebindToSigned<decltype(d)> integers;
  const auto lanes = static_cast<int>(hn::Lanes(d));
  for (int first = 0; first < kBatchSize; first += 2 * lanes) {
    const auto x0 = hn::LoadU(d, &queries.x[first]);
    const auto y0 = hn::LoadU(d, &queries.y[first]);
    const auto x1 = hn::LoadU(d, &queries.x[first + lanes]);
    const auto y1 = hn::LoadU(d, &queries.y[first + lanes]);
    auto least0 = hn::Set(d, FoodGrid::kGone);
    auto least1 = least0;
    auto nearest0 = hn::Zero(d);
    auto nearest1 = nearest0;
    for (int32_t slot = 0; slot < grid.slots; ++slot) {
      const auto x = hn::Set(d, grid.x[slot]);
      const auto y = hn::Set(d, grid.y[slot]);
      const auto item = hn::Set(d, grid.item[slot]);
      Consider<true>(SquaredLength(hn::Sub(x, x0), hn::Sub(y, y0)), item, least0, nearest0);
      Consider<true>(SquaredLength(hn::Sub(x, x1), hn::Sub(y, y1)), item, least1, nearest1);
    }
    hn::StoreU(least0, d, &queries.squared_distance[first]);
    hn::StoreU(least1, d, &queries.squared_distance[first + lanes]);
    hn::StoreU(hn::ConvertTo(integers, nearest0), integers, &queries.nearest[first]);
    hn::StoreU(hn::ConvertTo(integers, nearest1), integers, &queries.nearest[first + lanes]);
  }
}

}  // namespace

int64_t FindNearestOnTarget(const FoodGrid& grid, Queries& queries) {
  if (grid.is_list() && queries.count > kBatchSize * 3 / 4) {
    ScanForBatch(grid, queries);
    return int64_t{grid.slots} * kBatchSize;
  }
  const auto lanes = static_cast<int>(hn::Lanes(Floats()));
  int64_t work = 0;
  for (int first = 0; first < queries.count; first += lanes) {
    const int end = std::min(first + lanes, queries.count);
    if (!grid.is_list()) {
      SearchGrid(grid, queries, first, end, work);
    } else if ((end - first) * (grid.slots + 64) <= 7 * grid.slots) {
      // Few queries and many items fill the lanes better the other way round.
      for (int i = first; i < end; ++i) ScanForOne<true>(grid, {}, queries, i, work);
    } else {
      ScanForMany<true>(grid, {}, queries, first, work);
    }
  }
  return work;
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
