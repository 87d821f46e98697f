// The checks for inverted and penetrated cells.

#if defined(DEME_VOXEL_CHECKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_VOXEL_CHECKS_INL_H
#undef DEME_VOXEL_CHECKS_INL_H
#else
#define DEME_VOXEL_CHECKS_INL_H
#endif

#include <vector>

#include "core/voxel/simd/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

// Counter-clockwise from the top left.
struct Quadrilateral {
  HWY_INLINE Quadrilateral(const Site* top, int stride)
      : corners{*top[0].position, *top[stride].position, *top[stride + 1].position,
                *top[1].position},
        edges{corners[1] - corners[0], corners[2] - corners[1], corners[3] - corners[2],
              corners[0] - corners[3]} {}

  Points corners[4];
  Points edges[4];
};

inline Mask FindInverted(const Lattice& lattice) {
  Mask inverted = NoLanes();
  for (int row = 0, index = 0; row < lattice.height; ++row, ++index) {
    for (int column = 0; column < lattice.width; ++column, ++index) {
      const Quadrilateral cell(&lattice.sites[index], lattice.stride);
      const auto& edges = cell.edges;
      const Floats least = hn::Min(hn::Min(Cross(edges[0], edges[1]), Cross(edges[1], edges[2])),
                                   hn::Min(Cross(edges[2], edges[3]), Cross(edges[3], edges[0])));
      inverted = hn::Or(inverted, hn::And(least <= All(0), *lattice.layouts[index].has_cell));
    }
  }
  return inverted;
}

// Testing every corner against every cell would cost as much as the physics, so a broad phase
// clears most cells first. Seen from a cell, all other corners lie in four right-angled cones of
// the lattice, which open to the right, downwards, to the left and upwards. A corner cannot be deep
// in the cell if it is about as far along its cone's axis as the whole cell is, or farther. The
// axes turn with the body, and one sweep of the lattice finds the nearest corner of every cone.
class PenetrationCheck {
 public:
  explicit PenetrationCheck(const Rules& rules)
      : max_penetration_(rules.max_penetration),
        along_(static_cast<size_t>(rules.width + 1) * (rules.height + 1)),
        clearance_(along_.size()) {}

  // Exact for the `wanted` lanes, which must have no inverted cell.
  Mask Find(const Lattice& lattice, Points centre, Points heading, Mask wanted) {
    for (int index = 0; index < lattice.size; ++index) {
      const Points offset = *lattice.sites[index].position - centre;
      const Mask present = *lattice.layouts[index].has_corner;
      const Floats right = Dot(offset, heading);
      const Floats down = Cross(offset, heading);
      along_[index][0] = hn::IfThenElse(present, right, All(INFINITY));
      along_[index][1] = hn::IfThenElse(present, down, All(INFINITY));
      along_[index][2] = hn::IfThenElse(present, hn::Neg(right), All(INFINITY));
      along_[index][3] = hn::IfThenElse(present, hn::Neg(down), All(INFINITY));
      clearance_[index] = All(INFINITY);
    }
    const int stride = lattice.stride;
    const int last = lattice.size - 1;
    Sweep(0, stride - 1, -1, lattice.width, stride, lattice.height);
    Sweep(1, last, -stride, lattice.height, -1, lattice.width);
    Sweep(2, last - lattice.width, 1, lattice.width, -stride, lattice.height);
    Sweep(3, 0, stride, lattice.height, 1, lattice.width);

    const Floats least = All(kRoundingMargin - max_penetration_);
    Mask penetrated = NoLanes();
    for (int row = 0, index = 0; row < lattice.height; ++row, ++index) {
      for (int column = 0; column < lattice.width; ++column, ++index) {
        const Mask suspect =
            hn::And(hn::And(wanted, *lattice.layouts[index].has_cell), *clearance_[index] < least);
        if (Any(suspect)) penetrated = hn::Or(penetrated, FindInCell(lattice, index, suspect));
      }
    }
    return penetrated;
  }

 private:
  // Far more than the two phases' rounding errors can differ by.
  static constexpr float kRoundingMargin = 0.005F;

  // Goes through the lattice line by line against an axis, from the corner `first`. Each cell takes
  // the cone that starts just beyond one of its corners, another corner for each axis, so that the
  // four cones fit around it like the sails of a pinwheel.
  HWY_INLINE void Sweep(int axis, int first, int back, int lines, int across, int cells) {
    // For each corner of the latest line, the least of it and its cone, and one more at each end.
    StoredFloats cones[kMaxSide + 2];
    for (int i = 0; i <= cells; ++i) cones[i] = *along_[first + i * across][axis];
    cones[cells + 1] = All(INFINITY);
    const int to_cell = std::min(back, 0) + std::min(across, 0);
    for (int line = 1; line < lines; ++line) {
      int index = first + line * back;
      Floats before = All(INFINITY);
      Floats level = *cones[0];
      Floats own = *along_[index][axis];
      Floats reach = hn::Max(own, *along_[index + back][axis]);
      for (int i = 0; i < cells; ++i, index += across) {
        const Floats after = *cones[i + 1];
        const Floats beyond = hn::Min(hn::Min(before, level), after);
        cones[i] = hn::Min(own, beyond);
        own = *along_[index + across][axis];
        const Floats next_reach = hn::Max(own, *along_[index + across + back][axis]);
        StoredFloats& clearance = clearance_[index + to_cell];
        clearance = hn::Min(*clearance, beyond - hn::Max(reach, next_reach));
        before = level;
        level = after;
        reach = next_reach;
      }
      cones[cells] = hn::Min(own, hn::Min(before, level));
    }
  }

  Mask FindInCell(const Lattice& lattice, int index, Mask suspect) const {
    const Quadrilateral cell(&lattice.sites[index], lattice.stride);
    Floats limits[4];
    for (int i = 0; i < 4; ++i) limits[i] = All(max_penetration_) * Length(cell.edges[i]);
    Mask penetrated = NoLanes();
    for (int corner = 0; corner < lattice.size; ++corner) {
      const Points position = *lattice.sites[corner].position;
      Mask inside = *lattice.layouts[corner].has_corner;
      HWY_UNROLL(4)
      for (int i = 0; i < 4; ++i) {
        inside = hn::And(inside, Cross(cell.edges[i], position - cell.corners[i]) > limits[i]);
      }
      penetrated = hn::Or(penetrated, inside);
    }
    return hn::And(penetrated, suspect);
  }

  const float max_penetration_;
  // By corner: how far it is along each axis, or infinity where the body lacks it.
  std::vector<std::array<StoredFloats, 4>> along_;
  // By cell: the least distance along an axis from it to that axis's cone.
  std::vector<StoredFloats> clearance_;
};

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
