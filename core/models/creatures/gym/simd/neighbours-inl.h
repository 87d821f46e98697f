// Lists of what is close enough to touch before any point has moved far.

#if defined(DEME_GYM_SIMD_NEIGHBOURS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_NEIGHBOURS_INL_H_
#undef DEME_GYM_SIMD_NEIGHBOURS_INL_H_
#else
#define DEME_GYM_SIMD_NEIGHBOURS_INL_H_
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/models/creatures/gym/activity.h"
#include "core/models/creatures/gym/contact.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/gym/simd/quads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

struct PairBox {
  Pair low;
  Pair high;

  static HWY_INLINE PairBox Of(const std::array<int, 4>& corners, const Vector* positions) {
    const Pair a = One(positions[corners[0]]);
    const Pair b = One(positions[corners[1]]);
    const Pair c = One(positions[corners[2]]);
    const Pair d = One(positions[corners[3]]);
    return {Min(Min(a, b), Min(c, d)), Max(Max(a, b), Max(c, d))};
  }
  HWY_INLINE PairBox Widened(double margin) const {
    return {low - Pair::All(margin), high + Pair::All(margin)};
  }
  HWY_INLINE PairBox With(const PairBox& other) const {
    return {Min(low, other.low), Max(high, other.high)};
  }
  HWY_INLINE bool Touches(const PairBox& other) const {
    return AllTrue(AtMost(Max(low, other.low), Min(high, other.high)));
  }
};

// Rounding keeps the order of numbers, so boxes that touch still do as floats.
struct FloatBox {
  float left, bottom, right, top;

  static HWY_INLINE FloatBox Of(const PairBox& box) {
    Vector low;
    Vector high;
    Put(box.low, low);
    Put(box.high, high);
    return {static_cast<float>(low.x), static_cast<float>(low.y), static_cast<float>(high.x),
            static_cast<float>(high.y)};
  }
};

inline constexpr int kGroup = 16;

// Boxes that are tested at once. Those never set touch nothing.
class alignas(64) BoxGroup {
 public:
  BoxGroup() { std::ranges::fill(left_, std::numeric_limits<float>::infinity()); }

  HWY_INLINE void Set(size_t index, const FloatBox& box) {
    left_[index] = box.left;
    bottom_[index] = box.bottom;
    right_[index] = box.right;
    top_[index] = box.top;
  }

  // A bit for each that touches `box`.
  HWY_INLINE unsigned Touching(const FloatBox& box) const {
    constexpr hn::CappedTag<float, kGroup> kTag;
    unsigned touching = 0;
    for (size_t i = 0; i < kGroup; i += hn::MaxLanes(kTag)) {
      const auto across = hn::And(hn::Le(hn::Load(kTag, left_ + i), hn::Set(kTag, box.right)),
                                  hn::Ge(hn::Load(kTag, right_ + i), hn::Set(kTag, box.left)));
      const auto along = hn::And(hn::Le(hn::Load(kTag, bottom_ + i), hn::Set(kTag, box.top)),
                                 hn::Ge(hn::Load(kTag, top_ + i), hn::Set(kTag, box.bottom)));
      uint16_t bits[4] = {};
      hn::StoreMaskBits(kTag, hn::And(across, along), reinterpret_cast<uint8_t*>(bits));
      touching |= unsigned{bits[0]} << i;
    }
    return touching;
  }

 private:
  float left_[kGroup];
  float bottom_[kGroup] = {};
  float right_[kGroup] = {};
  float top_[kGroup] = {};
};

inline size_t GroupsFor(size_t count) { return hwy::DivCeil(count, size_t{kGroup}); }

// How far a point may move on each axis before the lists are made again.
inline constexpr double kLeeway = 0.02;
// Two points may move towards each other, and positions are rounded.
inline constexpr double kListMargin = 2 * kLeeway + 1e-6;

// The points that may come into each outer cell's box, in the plain engine's order.
class ContactList {
 public:
  void Reset(const Mesh& mesh, const Activity& activity, const Vector* positions) {
    mesh_ = &mesh;
    const size_t groups = GroupsFor(mesh.start.size());
    points_.assign(groups, {});
    point_bounds_.assign(GroupsFor(groups), {});
    active_points_.assign(groups, 0);
    live_groups_.clear();
    for (size_t point = 0; point < mesh.start.size(); ++point) {
      active_points_[point / kGroup] |= activity.active[point] << point % kGroup;
    }
    for (size_t group = 0; group < groups; ++group) {
      Measure(group, positions);
      if (active_points_[group] != 0) live_groups_.push_back(group);
    }

    cells_.clear();
    for (const Cell& cell : mesh.cells) {
      if (cell.outer_sides == 0) continue;
      cells_.push_back({&cell, std::ranges::any_of(cell.corners, [&](int point) {
                          return activity.active[point];
                        })});
    }
    cell_boxes_.assign(GroupsFor(cells_.size()), {});
    for (size_t i = 0; i < cells_.size(); ++i) {
      // A cell that can move is always looked at.
      const PairBox box = PairBox::Of(cells_[i].cell->corners, positions);
      cell_boxes_[i / kGroup].Set(
          i % kGroup, FloatBox::Of(box.Widened(cells_[i].active ? 2 * kFarthest : kStillMargin)));
    }
  }

  HWY_NOINLINE void Update(const Vector* positions) {
    PairBox all{Pair::All(kFarthest), Pair::All(-kFarthest)};
    for (const size_t group : live_groups_) all = all.With(Measure(group, positions));
    const FloatBox reach = FloatBox::Of(all);
    candidates_.clear();
    for (size_t group = 0; group < cell_boxes_.size(); ++group) {
      for (unsigned near = cell_boxes_[group].Touching(reach); near != 0; near &= near - 1) {
        AddCandidates(cells_[group * kGroup + std::countr_zero(near)], positions);
      }
    }
  }

  // Adds the contacts' forces.
  HWY_NOINLINE void Apply(const ContactArrays& arrays, double& deepest) const {
    for (const Candidate& candidate : candidates_) {
      const Pair here = One(arrays.positions[candidate.point]);
      if (!PairBox::Of(candidate.corners, arrays.positions).Touches({here, here})) continue;
      deepest = std::max(deepest, Collide(*mesh_, candidate.point, *candidate.cell, arrays));
    }
  }

 private:
  static constexpr double kStillMargin = kListMargin - kLeeway;

  struct OuterCell {
    const Cell* cell;
    bool active;
  };

  struct Candidate {
    std::array<int, 4> corners;
    int point;
    const Cell* cell;
  };

  // Notes where a group's points are, and gives the box around its active ones.
  HWY_INLINE PairBox Measure(size_t group, const Vector* positions) {
    PairBox bounds{Pair::All(kFarthest), Pair::All(-kFarthest)};
    PairBox active = bounds;
    const size_t size = std::min<size_t>(kGroup, mesh_->start.size() - group * kGroup);
    for (size_t i = 0; i < size; ++i) {
      const Pair point = One(positions[group * kGroup + i]);
      points_[group].Set(i, FloatBox::Of({point, point}));
      bounds = bounds.With({point, point});
      if ((active_points_[group] >> i & 1) != 0) active = active.With({point, point});
    }
    point_bounds_[group / kGroup].Set(group % kGroup, FloatBox::Of(bounds));
    return active;
  }

  HWY_INLINE void AddCandidates(const OuterCell& outer, const Vector* positions) {
    const Cell& cell = *outer.cell;
    const FloatBox box = FloatBox::Of(
        PairBox::Of(cell.corners, positions).Widened(outer.active ? kListMargin : kStillMargin));
    for (size_t block = 0; block < point_bounds_.size(); ++block) {
      for (unsigned groups = point_bounds_[block].Touching(box); groups != 0;
           groups &= groups - 1) {
        const int group = static_cast<int>(block) * kGroup + std::countr_zero(groups);
        unsigned near = points_[group].Touching(box) & (outer.active ? ~0U : active_points_[group]);
        for (const unsigned corner : cell.corners)
          near &= ~(unsigned{corner / kGroup == static_cast<unsigned>(group)} << corner % kGroup);
        for (; near != 0; near &= near - 1) {
          const int point = group * kGroup + std::countr_zero(near);
          if (mesh_->parts[cell.part].moves || mesh_->parts[mesh_->part_of[point]].moves)
            candidates_.push_back({cell.corners, point, &cell});
        }
      }
    }
  }

  const Mesh* mesh_ = nullptr;
  // By group of points.
  std::vector<BoxGroup> points_;
  std::vector<unsigned> active_points_;
  // The box around each group.
  std::vector<BoxGroup> point_bounds_;
  // The groups with an active point.
  std::vector<size_t> live_groups_;

  std::vector<OuterCell> cells_;
  std::vector<BoxGroup> cell_boxes_;
  std::vector<Candidate> candidates_;
};

// The pairs of a robot's outer cells that may come to count towards a collapse.
class CollapseList {
 public:
  explicit CollapseList(std::span<const Cell> cells) {
    for (const Cell& cell : cells) {
      if (cell.outer_sides == 0) continue;
      const auto column = static_cast<float>(cell.column);
      const auto row = static_cast<float>(cell.row);
      cells_.push_back({cell.corners, {column, row, column + 1, row + 1}});
    }
    groups_.resize(GroupsFor(cells_.size()));
    squares_.resize(groups_.size());
    for (size_t i = 0; i < cells_.size(); ++i)
      squares_[i / kGroup].Set(i % kGroup, cells_[i].square);
  }

  HWY_NOINLINE void Update(const Vector* positions) {
    for (size_t i = 0; i < cells_.size(); ++i) {
      cells_[i].box =
          FloatBox::Of(PairBox::Of(cells_[i].corners, positions).Widened(kListMargin / 2));
      groups_[i / kGroup].Set(i % kGroup, cells_[i].box);
    }
    pairs_.clear();
    for (size_t i = 0; i < cells_.size(); ++i) {
      for (size_t group = 0; group * kGroup < i; ++group) {
        unsigned near = groups_[group].Touching(cells_[i].box);
        if (near == 0) continue;
        if (group == i / kGroup) near &= (1U << i % kGroup) - 1;
        for (near &= ~squares_[group].Touching(cells_[i].square); near != 0; near &= near - 1) {
          pairs_.push_back(
              {cells_[i].corners, cells_[group * kGroup + std::countr_zero(near)].corners});
        }
      }
    }
  }

  // The rule counts each pair in both orders.
  HWY_NOINLINE bool HasCollapsed(const Vector* positions) const {
    if (2 * pairs_.size() <= cells_.size()) return false;
    size_t touching = 0;
    for (const auto& [a, b] : pairs_)
      touching += PairBox::Of(a, positions).Touches(PairBox::Of(b, positions));
    return 2 * touching > cells_.size();
  }

 private:
  using Corners = std::array<int, 4>;

  struct OuterCell {
    Corners corners;
    // Its place in the robot's grid. Cells are apart unless their squares touch.
    FloatBox square;
    FloatBox box;
  };

  std::vector<OuterCell> cells_;
  std::vector<BoxGroup> groups_;
  std::vector<BoxGroup> squares_;
  std::vector<std::array<Corners, 2>> pairs_;
};

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
