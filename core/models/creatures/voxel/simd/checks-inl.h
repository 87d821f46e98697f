// The checks for inverted and penetrated cells.

#if defined(DEME_VOXEL_CHECKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_VOXEL_CHECKS_INL_H
#undef DEME_VOXEL_CHECKS_INL_H
#else
#define DEME_VOXEL_CHECKS_INL_H
#endif

#include <vector>

#include "core/models/creatures/voxel/simd/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

inline Mask FindInverted(const Lattice& lattice) {
  const ptrdiff_t stride = lattice.stride;
  const Site* top = lattice.sites.data();
  const Layout* layout = lattice.layouts.data();
  Mask inverted = NoLanes();
  for (int row = lattice.height; row > 0; --row, ++top, ++layout) {
    // The sides point down, and the upper and lower edges to the right.
    Points left = *top[stride].position - *top[0].position;
    for (const Site* const end = top + stride - 1; top != end; ++top, ++layout) {
      const Points upper = *top[1].position - *top[0].position;
      const Points lower = *top[stride + 1].position - *top[stride].position;
      const Points right = *top[stride + 1].position - *top[1].position;
      const Floats least = hn::Min(hn::Min(Cross(left, upper), Cross(left, lower)),
                                   hn::Min(Cross(right, upper), Cross(right, lower)));
      inverted = hn::Or(inverted, hn::And(least <= All(0), *layout->has_cell));
      left = right;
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
  explicit PenetrationCheck(const StepConstants& rules)
      : max_penetration_(rules.max_penetration),
        places_(static_cast<size_t>(rules.width + 1) * (rules.height + 1)) {}

  // Exact for the `wanted` lanes, which must have no inverted cell.
  Mask Find(const Lattice& lattice, Points centre, Points heading, Mask wanted) {
    const Site* site = lattice.sites.data();
    const Layout* layout = lattice.layouts.data();
    for (Place& place : places_) {
      const Points offset = *site++->position - centre;
      const Floats right = Dot(offset, heading);
      const Floats down = Cross(offset, heading);
      const Floats absence = hn::IfThenZeroElse(*layout++->has_corner, All(INFINITY));
      place.along[0] = absence + right;
      place.along[1] = absence + down;
      place.along[2] = absence - right;
      place.along[3] = absence - down;
    }
    const int stride = lattice.stride;
    const int last = lattice.size - 1;
    Sweep<0>(stride - 1, -1, lattice.width, stride, lattice.height);
    Sweep<1>(last, -stride, lattice.height, -1, lattice.width);
    Sweep<2>(last - lattice.width, 1, lattice.width, -stride, lattice.height);
    Sweep<3>(0, stride, lattice.height, 1, lattice.width);

    const Floats least = All(kRoundingMargin - max_penetration_);
    Mask penetrated = NoLanes();
    for (int row = 0, index = 0; row < lattice.height; ++row, ++index) {
      for (int column = 0; column < lattice.width; ++column, ++index) {
        const auto& gaps = places_[index].gaps;
        const Floats gap = hn::Min(hn::Min(*gaps[0], *gaps[1]), hn::Min(*gaps[2], *gaps[3]));
        const Mask suspect =
            hn::And(hn::And(wanted, *lattice.layouts[index].has_cell), gap < least);
        if (Any(suspect)) penetrated = hn::Or(penetrated, FindInCell(lattice, index, suspect));
      }
    }
    return penetrated;
  }

 private:
  // Far more than the two phases' rounding errors can differ by.
  static constexpr float kRoundingMargin = 0.005F;

  // By axis.
  struct Place {
    // How far a corner is along the axis, or infinity where the body lacks it.
    StoredFloats along[4];
    // How much farther the nearest corner of the cone is than the cell below and right of it.
    StoredFloats gaps[4];
  };

  // Goes through the lattice line by line against an axis, from the corner `first`. Each cell takes
  // the cone that starts just beyond one of its corners, another corner for each axis, so that the
  // four cones fit around it like the sails of a pinwheel.
  template <int kAxis>
  HWY_INLINE void Sweep(int first, ptrdiff_t back, int lines, ptrdiff_t across, int cells) {
    // For each corner of the latest line, the least of it and its cone.
    StoredFloats cones[kMaxSide + 1];
    const ptrdiff_t to_cell = std::min<ptrdiff_t>(back, 0) + std::min<ptrdiff_t>(across, 0);
    Place* line = &places_[first];
    for (int i = 0; i <= cells; ++i) cones[i] = *line[i * across].along[kAxis];
    // Nothing lies beyond the first line of cells.
    for (int i = 0; i < cells; ++i) line[i * across + to_cell].gaps[kAxis] = All(INFINITY);
    while (--lines > 0) {
      line += back;
      Place* place = line;
      Floats before = All(INFINITY);
      Floats level = *cones[0];
      Floats own = *place->along[kAxis];
      Floats reach = hn::Max(own, *place[back].along[kAxis]);
      for (int i = 0; i < cells; ++i, place += across) {
        const Floats after = *cones[i + 1];
        const Floats beyond = hn::Min(hn::Min(before, level), after);
        cones[i] = hn::Min(own, beyond);
        own = *place[across].along[kAxis];
        const Floats next_reach = hn::Max(own, *place[across + back].along[kAxis]);
        place[to_cell].gaps[kAxis] = beyond - hn::Max(reach, next_reach);
        before = level;
        level = after;
        reach = next_reach;
      }
      cones[cells] = hn::Min(own, hn::Min(before, level));
    }
  }

  Mask FindInCell(const Lattice& lattice, int index, Mask suspect) const {
    const Site* const top = &lattice.sites[index];
    const Site* const bottom = top + lattice.stride;
    const Points corners[4] = {*top[0].position, *bottom[0].position, *bottom[1].position,
                               *top[1].position};
    const Points edges[4] = {corners[1] - corners[0], corners[2] - corners[1],
                             corners[3] - corners[2], corners[0] - corners[3]};
    Floats limits[4];
    for (int i = 0; i < 4; ++i) limits[i] = All(max_penetration_) * Length(edges[i]);
    Mask penetrated = NoLanes();
    for (int corner = 0; corner < lattice.size; ++corner) {
      const Points position = *lattice.sites[corner].position;
      Mask inside = *lattice.layouts[corner].has_corner;
      HWY_UNROLL(4)
      for (int i = 0; i < 4; ++i) {
        inside = hn::And(inside, Cross(edges[i], position - corners[i]) > limits[i]);
      }
      penetrated = hn::Or(penetrated, inside);
    }
    return hn::And(penetrated, suspect);
  }

  const float max_penetration_;
  // By corner.
  std::vector<Place> places_;
};

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
