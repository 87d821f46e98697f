// The physics step, where nearly all of the time goes.

#if defined(DEME_VOXEL_SPRINGS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_VOXEL_SPRINGS_INL_H
#undef DEME_VOXEL_SPRINGS_INL_H
#else
#define DEME_VOXEL_SPRINGS_INL_H
#endif

#include "core/models/creatures/voxel/simd/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

// A spring's force is computed in two halves, one row of the lattice apart. Little in the first
// half waits for the square root or the division, and nothing in the second, so the processor can
// keep its divider busy while it does all the rest.
struct Pull {
  HWY_INLINE void Begin(const Spring& spring, const Site& from, const Site& to) {
    const Points between = *to.position - *from.position;
    span = between;
    const Floats square = Dot(between, between);
    const Floats length = hn::Sqrt(square);
    inverse_square = All(1) / square;
    excess =
        *spring.damping * Dot(between, *to.velocity - *from.velocity) - *spring.preload * length;
  }

  // The force on `from`.
  HWY_INLINE Points Finish(const Spring& spring) const {
    return *span * (*spring.stiffness + *excess * *inverse_square);
  }

  StoredPoints span;
  StoredFloats excess;
  StoredFloats inverse_square;
};

// What is under way for one corner of the row that moves next.
struct Pending {
  Pull right;
  Pull down;
  Pull falling;
  Pull rising;
  // The sum of the forces from the row above.
  StoredPoints force;
};

// Finishes the springs of the row `top`, moves its corners, and begins the springs of the row
// below. Forces are summed in the reference's order.
template <bool kAboveLastRow, typename Move>
HWY_INLINE void StepRow(Site* top, ptrdiff_t width, Pending* pending, const Move& move) {
  const ptrdiff_t stride = width + 1;
  Points on_next = *pending->force;
  Points falling = Origin();
  for (const Site* const end = top + width; top != end; ++top, ++pending) {
    const Site* const bottom = top + stride;
    const Points right = pending->right.Finish(top->right);
    Points on_top = on_next + right;
    on_next = *pending[1].force - right;
    pending->right.Begin(bottom->right, bottom[0], bottom[1]);

    const Points down = pending->down.Finish(top->down);
    on_top = on_top + down;
    const Points from_bottom = falling + down;
    if (!kAboveLastRow) pending->down.Begin(bottom->down, bottom[0], bottom[stride]);

    const Points rising = pending->rising.Finish(top->diagonals);
    pending->force = rising - from_bottom;
    on_next = on_next - rising;
    if (!kAboveLastRow) pending->rising.Begin(bottom->diagonals, bottom[stride], bottom[1]);

    falling = pending->falling.Finish(top->diagonals);
    on_top = on_top + falling;
    if (!kAboveLastRow) pending->falling.Begin(bottom->diagonals, bottom[0], bottom[stride + 1]);
    move(*top, on_top);
  }
  const Points down = pending->down.Finish(top->down);
  pending->force = Origin() - (falling + down);
  if (!kAboveLastRow) pending->down.Begin(top[stride].down, top[stride], top[2 * stride]);
  move(*top, on_next + down);
}

// Calls `move(site, force)` for each corner, once no spring needs its old state.
template <typename Move>
HWY_INLINE void StepLattice(Lattice& lattice, const Move& move) {
  const ptrdiff_t width = lattice.width;
  const ptrdiff_t stride = width + 1;
  Site* row = lattice.sites.data();
  const Site* const last_row = row + lattice.size - stride;
  Pending pending[kMaxSide + 1];

  for (ptrdiff_t column = 0; column <= width; ++column) {
    const Site* const top = row + column;
    pending[column].force = Origin();
    pending[column].down.Begin(top->down, top[0], top[stride]);
    if (column == width) break;
    pending[column].right.Begin(top->right, top[0], top[1]);
    pending[column].rising.Begin(top->diagonals, top[stride], top[1]);
    pending[column].falling.Begin(top->diagonals, top[0], top[stride + 1]);
  }
  for (; row + stride != last_row; row += stride) StepRow<false>(row, width, pending, move);
  StepRow<true>(row, width, pending, move);
  row += stride;

  Points force = *pending[0].force;
  for (ptrdiff_t column = 0; column < width; ++column) {
    const Points right = pending[column].right.Finish(row[column].right);
    move(row[column], force + right);
    force = *pending[column + 1].force - right;
  }
  move(row[width], force);
}

HWY_INLINE Points Accelerated(const Site& site, Points force, Floats gravity) {
  const Points velocity = *site.velocity + force;
  return {velocity.x, velocity.y - gravity};
}

struct MoveOnFloor {
  HWY_INLINE void operator()(Site& site, Points force) const {
    Points velocity = Accelerated(site, force, gravity);
    Floats y = *site.position.y + velocity.y;
    if (Any(y < All(0))) {
      // Whatever Min and Max make of a NaN, the velocity keeps it.
      const Floats sunk = hn::Min(y, All(0));
      const Floats grip = friction * sunk;
      velocity = velocity - Points{hn::Min(hn::Max(velocity.x, grip), hn::Neg(grip)), sunk};
      y = hn::Max(y, All(0));
    }
    site.position = Points{*site.position.x + velocity.x, y};
    site.velocity = velocity;
  }

  Floats gravity;
  Floats friction;
};

HWY_NOINLINE inline void StepOnFloor(Lattice& lattice, const StepConstants& rules) {
  StepLattice(lattice, MoveOnFloor{All(rules.gravity), All(rules.friction)});
}

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
