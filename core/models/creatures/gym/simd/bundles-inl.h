// The points of the tuned engine, in bundles that fill a register.

#if defined(DEME_GYM_SIMD_BUNDLES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_BUNDLES_INL_H_
#undef DEME_GYM_SIMD_BUNDLES_INL_H_
#else
#define DEME_GYM_SIMD_BUNDLES_INL_H_
#endif

#include <cstddef>
#include <span>

#include "core/models/creatures/gym/simd/quads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

inline constexpr size_t kBundle = kWidth / 2;

// A point's position and its springs' force, each in two stages. The first two stages' positions
// follow from the state alone, and the last two's from the first two's forces. So springs are
// evaluated for two stages at once.
class Site {
 public:
  Site() = default;
  explicit Site(double* position) : position_(position) {}

  HWY_INLINE Quad position() const { return Quad::Load(position_); }
  HWY_INLINE Quad force() const { return Quad::Load(position_ + kToForce); }
  HWY_INLINE void set_force(Quad force) const { force.Store(position_ + kToForce); }

 private:
  static constexpr size_t kToForce = 2 * kWidth;

  double* position_ = nullptr;
};

// Consecutive points.
struct Bundle {
  // Their sites: those of even points, and then those of odd ones.
  Slot positions[2];
  Slot forces[2];

  Slot velocity;
  Slot third_velocity;
  // The weighted sums of the stages so far.
  Slot velocities;
  Slot accelerations;
  // All bits are set for a free point.
  Slot free;
  // The lists hold while the points stay between these.
  Slot least;
  Slot most;

  // Each point's pair in the earlier stage, 0, or the later.
  static HWY_INLINE Wide InStage(const Slot (&slots)[2], int stage) {
    return stage == 0 ? (*slots[0]).Firsts(*slots[1]) : (*slots[0]).Seconds(*slots[1]);
  }

  HWY_INLINE void Place(Wide earlier, Wide later) {
    positions[0].Set(earlier.Firsts(later));
    positions[1].Set(earlier.Seconds(later));
    forces[0].Set(Wide::All(0));
    forces[1].Set(Wide::All(0));
  }
};

inline Site SiteOf(std::span<Bundle> bundles, size_t point) {
  return Site(bundles[point / kBundle].positions[point % 2].lanes + point % kBundle / 2 * 4);
}

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
