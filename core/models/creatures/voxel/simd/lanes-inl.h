// Numbers and points with one creature in each SIMD lane.

#if defined(DEME_VOXEL_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_VOXEL_LANES_INL_H
#undef DEME_VOXEL_LANES_INL_H
#else
#define DEME_VOXEL_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>

#include "core/models/creatures/voxel/geometry.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kTag;
inline constexpr int kLanes = hn::MaxLanes(kTag);
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Mask = hn::Mask<hn::ScalableTag<float>>;

HWY_INLINE Floats All(float value) { return hn::Set(kTag, value); }
HWY_INLINE Mask NoLanes() { return hn::MaskFromVec(All(0)); }
HWY_INLINE bool Any(Mask mask) { return !hn::AllFalse(kTag, mask); }

// Bit i is lane i.
HWY_INLINE uint32_t Bits(Mask mask) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(kTag, mask, bytes.data());
  return static_cast<uint32_t>(std::bit_cast<uint64_t>(bytes));
}

// Like std::clamp, it keeps a NaN. Min and Max do so on some processors only.
HWY_INLINE Floats Clamp(Floats x, Floats limit) {
  return hn::IfThenElse(x > limit, limit, hn::IfThenElse(x < hn::Neg(limit), hn::Neg(limit), x));
}

struct Points {
  Floats x;
  Floats y;
};

HWY_INLINE Points operator+(Points a, Points b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Points operator-(Points a, Points b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Points operator*(Points a, Floats factor) { return {a.x * factor, a.y * factor}; }
HWY_INLINE Points operator/(Points a, Floats divisor) { return {a.x / divisor, a.y / divisor}; }
HWY_INLINE Floats Dot(Points a, Points b) { return a.x * b.x + a.y * b.y; }
HWY_INLINE Floats Cross(Points a, Points b) { return a.x * b.y - a.y * b.x; }
HWY_INLINE Floats Length(Points a) { return hn::Sqrt(Dot(a, a)); }
HWY_INLINE Points Origin() { return {All(0), All(0)}; }
HWY_INLINE Points Choose(Mask mask, Points yes, Points no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y)};
}
HWY_INLINE Points Only(Mask mask, Points a) {
  return {hn::IfThenElseZero(mask, a.x), hn::IfThenElseZero(mask, a.y)};
}

// These three are the above in memory, where single lanes can be reached too. `*` loads all.
struct alignas(kLanes * sizeof(float)) StoredFloats {
  HWY_INLINE Floats operator*() const { return hn::Load(kTag, lanes); }
  HWY_INLINE void operator=(Floats all) { hn::Store(all, kTag, lanes); }
  float operator[](int lane) const { return lanes[lane]; }
  float& operator[](int lane) { return lanes[lane]; }

  float lanes[kLanes];
};

struct StoredPoints {
  HWY_INLINE Points operator*() const { return {*x, *y}; }
  HWY_INLINE void operator=(Points all) {
    x = all.x;
    y = all.y;
  }
  Point operator[](int lane) const { return {x[lane], y[lane]}; }
  void Set(int lane, Point point) {
    x[lane] = point.x;
    y[lane] = point.y;
  }

  StoredFloats x;
  StoredFloats y;
};

struct StoredMask {
  HWY_INLINE Mask operator*() const { return hn::MaskFromVec(*bits); }
  HWY_INLINE void operator=(Mask all) { bits = hn::VecFromMask(kTag, all); }
  bool operator[](int lane) const { return std::bit_cast<uint32_t>(bits[lane]) != 0; }
  void Set(int lane, bool on) { bits[lane] = std::bit_cast<float>(on ? ~0U : 0U); }

  StoredFloats bits;
};

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
