// Lists of what is close enough to touch before any point has moved far.

#if defined(DEME_GYM_SIMD_NEIGHBOURS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_NEIGHBOURS_INL_H_
#undef DEME_GYM_SIMD_NEIGHBOURS_INL_H_
#else
#define DEME_GYM_SIMD_NEIGHBOURS_INL_H_
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/models/creatures/gym/activity.h"
#include "core/models/creatures/gym/contact.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/gym/simd/boxes-inl.h"
#include "core/models/creatures/gym/stepper.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

// Two points may move towards each other, and positions are rounded.
inline constexpr double kListMargin = 2 * kLeeway + 1e-6;

// The points that may come into each outer cell's box, in the plain engine's order.
class ContactList {
 public:
  void Reset(const Mesh& mesh, const Activity& activity, const ContactArrays& arrays) {
    mesh_ = &mesh;
    arrays_ = arrays;
    const size_t groups = GroupsFor(mesh.start.size());
    points_.assign(groups, {});
    point_bounds_.assign(GroupsFor(groups), {});
    active_points_.assign(groups, 0);
    own_points_.assign(groups, 0);
    live_groups_.clear();
    for (size_t point = 0; point < mesh.start.size(); ++point) {
      active_points_[point / kGroup] |= activity.active[point] << point % kGroup;
    }
    for (size_t group = 0; group < groups; ++group) {
      Measure(group);
      if (active_points_[group] != 0) live_groups_.push_back(group);
    }

    cells_.clear();
    live_cells_.clear();
    for (const Cell& cell : mesh.cells) {
      if (cell.outer_sides == 0) continue;
      const bool active =
          std::ranges::any_of(cell.corners, [&](int point) { return activity.active[point]; });
      if (active) live_cells_.push_back(cells_.size());
      cells_.push_back({CornersOf(cell, arrays.positions), &cell, active ? ~0U : 0});
    }
    cell_boxes_.assign(GroupsFor(cells_.size()), {});
    for (size_t i = 0; i < cells_.size(); ++i) MeasureCell(i, kListMargin - kLeeway);
  }

  HWY_NOINLINE void Update() {
    PairBox all = PairBox::Empty();
    for (const size_t group : live_groups_) all = all.With(Measure(group));
    for (const size_t cell : live_cells_) MeasureCell(cell, kListMargin);
    const FloatBox reach = FloatBox::Of(all);
    candidates_.clear();
    for (size_t group = 0; group < cell_boxes_.size(); ++group) {
      const unsigned cells = cell_boxes_[group].Touching(reach);
      if (cells != 0) AddCandidates(group, cells);
    }
  }

  // Adds the contacts' forces.
  HWY_NOINLINE void Apply(double& deepest) const {
    for (const Candidate& candidate : candidates_) {
      if (!PairBox::Of(candidate.corners).Touches(PairBox::Of(*candidate.point))) continue;
      const auto point = static_cast<int>(candidate.point - arrays_.positions);
      deepest = std::max(deepest, Collide(*mesh_, point, *candidate.cell, arrays_));
    }
  }

 private:
  struct OuterCell {
    Corners corners;
    const Cell* cell;
    // All bits are set if it has an active corner. If not, only active points matter to it.
    unsigned active;
  };

  // A bit for each of a group's points that is near a cell.
  struct Find {
    const OuterCell* outer;
    unsigned group;
    unsigned points;
  };

  struct Candidate {
    Corners corners;
    const Vector* point;
    const Cell* cell;
  };

  // Notes where a group's points are, and gives the box around its active ones.
  HWY_INLINE PairBox Measure(size_t group) {
    PairBox bounds = PairBox::Empty();
    PairBox active = bounds;
    const Vector* const positions = arrays_.positions + group * kGroup;
    const unsigned active_points = active_points_[group];
    BoxGroup& points = points_[group];
    const size_t size = std::min<size_t>(kGroup, mesh_->start.size() - group * kGroup);
    for (size_t i = 0; i < size; ++i) {
      const PairBox point = PairBox::Of(positions[i]);
      points.Set(i, FloatBox::Of(point));
      bounds = bounds.With(point);
      if ((active_points >> i & 1) != 0) active = active.With(point);
    }
    point_bounds_[group / kGroup].Set(group % kGroup, FloatBox::Of(bounds));
    return active;
  }

  HWY_INLINE void MeasureCell(size_t i, double margin) {
    cell_boxes_[i / kGroup].Set(i % kGroup,
                                FloatBox::Of(PairBox::Of(cells_[i].corners).Widened(margin)));
  }

  // Lists the groups of points that may matter to some cells of a group, which have a bit each.
  HWY_INLINE void FindNearGroups(size_t cell_group, unsigned cells) {
    FloatBox bounds = FloatBox::Of(PairBox::Empty());
    unsigned active = 0;
    for (; cells != 0; cells &= cells - 1) {
      const int i = std::countr_zero(cells);
      bounds = bounds.With(cell_boxes_[cell_group].at(i));
      active |= cells_[cell_group * kGroup + i].active;
    }
    near_groups_.clear();
    for (size_t block = 0; block < point_bounds_.size(); ++block) {
      for (unsigned near = point_bounds_[block].Touching(bounds); near != 0; near &= near - 1) {
        const unsigned group = block * kGroup + std::countr_zero(near);
        if ((active | active_points_[group]) != 0) near_groups_.push_back(group);
      }
    }
  }

  // These cells are all tested against the same points, since a branch that is hard to foresee
  // costs more than a test.
  HWY_INLINE void AddCandidates(size_t cell_group, unsigned cells) {
    FindNearGroups(cell_group, cells);
    finds_.resize(std::max(finds_.size(), kGroup * near_groups_.size()));
    Find* end = finds_.data();
    for (; cells != 0; cells &= cells - 1) {
      const int i = std::countr_zero(cells);
      const OuterCell& outer = cells_[cell_group * kGroup + i];
      const FloatBox box = cell_boxes_[cell_group].at(i);
      const std::array<int, 4>& corners = outer.cell->corners;
      HWY_UNROLL(4)
      for (const unsigned corner : corners) own_points_[corner / kGroup] |= 1U << corner % kGroup;
      for (const unsigned group : near_groups_) {
        const unsigned points = points_[group].Touching(box) & ~own_points_[group] &
                                (outer.active | active_points_[group]);
        *end = {&outer, group, points};
        end += points != 0;
      }
      HWY_UNROLL(4)
      for (const unsigned corner : corners) own_points_[corner / kGroup] = 0;
    }
    for (const auto& [outer, group, points] : std::span(finds_.data(), end)) {
      for (unsigned rest = points; rest != 0; rest &= rest - 1) {
        const Vector* const point = arrays_.positions + group * kGroup + std::countr_zero(rest);
        candidates_.push_back({outer->corners, point, outer->cell});
      }
    }
  }

  const Mesh* mesh_ = nullptr;
  ContactArrays arrays_{};

  // By group of points.
  std::vector<BoxGroup> points_;
  std::vector<unsigned> active_points_;
  // The box around each group.
  std::vector<BoxGroup> point_bounds_;
  // The groups with an active point.
  std::vector<size_t> live_groups_;

  std::vector<OuterCell> cells_;
  std::vector<BoxGroup> cell_boxes_;
  // Those with an active corner.
  std::vector<size_t> live_cells_;

  // Room for `AddCandidates` to work in.
  std::vector<unsigned> near_groups_;
  std::vector<unsigned> own_points_;
  std::vector<Find> finds_;

  std::vector<Candidate> candidates_;
};

// The pairs of a robot's outer cells that may come to count towards a collapse.
class CollapseList {
 public:
  CollapseList(std::span<const Cell> cells, const Vector* positions) {
    groups_.resize(GroupsFor(cells.size()));
    for (const Cell& cell : cells) {
      if (cell.outer_sides == 0) continue;
      // Cells are apart unless their squares of the robot's grid touch.
      const auto column = static_cast<float>(cell.column);
      const auto row = static_cast<float>(cell.row);
      const FloatBox square{column, row, column + 1, row + 1};
      const size_t i = cells_.size();
      for (size_t group = 0; group * kGroup < i; ++group) {
        const unsigned earlier = (1U << std::min<size_t>(i - group * kGroup, kGroup)) - 1;
        apart_.push_back(earlier & ~groups_[group].Touching(square));
      }
      groups_[i / kGroup].Set(i % kGroup, square);
      cells_.push_back(CornersOf(cell, positions));
    }
  }

  HWY_NOINLINE void Update() {
    const size_t count = cells_.size();
    for (size_t i = 0; i < count; ++i) {
      groups_[i / kGroup].Set(i % kGroup,
                              FloatBox::Of(PairBox::Of(cells_[i]).Widened(kListMargin / 2)));
    }
    pairs_.clear();
    const uint16_t* apart = apart_.data();
    for (size_t i = 0; i < count; ++i) {
      const FloatBox box = groups_[i / kGroup].at(i % kGroup);
      for (size_t group = 0; group * kGroup < i; ++group) {
        for (unsigned near = groups_[group].Touching(box) & *apart++; near != 0; near &= near - 1) {
          pairs_.push_back({&cells_[i], &cells_[group * kGroup + std::countr_zero(near)]});
        }
      }
    }
  }

  // The rule counts each pair in both orders.
  HWY_INLINE bool HasCollapsed() const {
    if (2 * pairs_.size() <= cells_.size()) return false;
    size_t touching = 0;
    for (const auto& [a, b] : pairs_) touching += PairBox::Of(*a).Touches(PairBox::Of(*b));
    return 2 * touching > cells_.size();
  }

 private:
  std::vector<Corners> cells_;
  std::vector<BoxGroup> groups_;
  // For each cell, and each group up to its own: a bit for each earlier cell that it is apart from.
  std::vector<uint16_t> apart_;
  std::vector<std::array<const Corners*, 2>> pairs_;
};

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
