// The physics step, where nearly all of the time goes.

#if defined(DEME_VOXEL_SPRINGS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_VOXEL_SPRINGS_INL_H
#undef DEME_VOXEL_SPRINGS_INL_H
#else
#define DEME_VOXEL_SPRINGS_INL_H
#endif

#include "core/voxel/simd/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

// The force on `from`.
HWY_INLINE Points Pull(const Spring& spring, const Site& from, const Site& to) {
  const Points span = *to.position - *from.position;
  const Floats square = Dot(span, span);
  const Floats preload = *spring.preload * hn::Sqrt(square);
  const Floats damping = *spring.damping * Dot(span, *to.velocity - *from.velocity);
  return span * (*spring.stiffness + (damping - preload) / square);
}

// Sums the forces on each corner, in the reference's order, and calls `move(site)` for each.
template <typename Move>
HWY_INLINE void StepLattice(Lattice& lattice, Move move) {
  const int width = lattice.width;
  const int stride = lattice.stride;
  Site* const first = lattice.sites.data();
  Site* const last_row = first + lattice.size - stride;
  for (int column = 0; column < stride; ++column) first[column].force = Origin();
  Site* top = first;
  for (; top != last_row; ++top) {
    Points on_top = *top->force;
    Points on_bottom = Origin();
    for (Site* const end = top + width; top != end; ++top) {
      Site* const bottom = top + stride;
      const Points right = Pull(top->right, top[0], top[1]);
      const Points down = Pull(top->down, top[0], bottom[0]);
      const Points falling = Pull(top->diagonals, top[0], bottom[1]);
      const Points rising = Pull(top->diagonals, bottom[0], top[1]);
      top->force = on_top + right + down + falling;
      bottom->force = on_bottom - down + rising;
      on_top = *top[1].force - right - rising;
      on_bottom = Origin() - falling;
    }
    const Points down = Pull(top->down, top[0], top[stride]);
    top->force = on_top + down;
    top[stride].force = on_bottom - down;
  }
  for (Site* const end = top + width; top != end; ++top) {
    const Points right = Pull(top->right, top[0], top[1]);
    top[0].force = *top[0].force + right;
    top[1].force = *top[1].force - right;
  }
  for (Site* site = first; site <= top; ++site) move(*site);
}

HWY_INLINE Points Accelerated(const Site& site, Floats gravity) {
  const Points velocity = *site.velocity + *site.force;
  return {velocity.x, velocity.y - gravity};
}

struct MoveOnFloor {
  HWY_INLINE void operator()(Site& site) const {
    const Points free = Accelerated(site, gravity);
    const Floats y = *site.position.y + free.y;
    // Whatever Min and Max make of a NaN, the velocity keeps it.
    const Floats sunk = hn::Min(y, All(0));
    const Floats grip = friction * sunk;
    const Points velocity = {free.x - hn::Min(hn::Max(free.x, grip), hn::Neg(grip)), free.y - sunk};
    site.velocity = velocity;
    site.position = Points{*site.position.x + velocity.x, y - sunk};
  }

  Floats gravity;
  Floats friction;
};

HWY_NOINLINE inline void StepOnFloor(Lattice& lattice, const Rules& rules) {
  StepLattice(lattice, MoveOnFloor{All(rules.gravity), All(rules.friction)});
}

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
