// Upright boxes, one at a time and in groups.

#if defined(DEME_GYM_SIMD_BOXES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_BOXES_INL_H_
#undef DEME_GYM_SIMD_BOXES_INL_H_
#else
#define DEME_GYM_SIMD_BOXES_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "core/models/creatures/gym/mesh.h"
#include "core/models/creatures/gym/simd/quads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

// Where a cell's corners are kept.
using Corners = std::array<const Vector*, 4>;

inline Corners CornersOf(const Cell& cell, const Vector* positions) {
  const auto [a, b, c, d] = cell.corners;
  return {positions + a, positions + b, positions + c, positions + d};
}

struct PairBox {
  Pair low;
  Pair high;

  static HWY_INLINE PairBox Empty() { return {Pair::All(Box::kFar), Pair::All(-Box::kFar)}; }
  static HWY_INLINE PairBox Of(const Vector& point) { return {One(point), One(point)}; }
  static HWY_INLINE PairBox Of(const Corners& corners) {
    const Pair a = One(*corners[0]);
    const Pair b = One(*corners[1]);
    const Pair c = One(*corners[2]);
    const Pair d = One(*corners[3]);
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
  HWY_INLINE FloatBox With(const FloatBox& other) const {
    return {std::min(left, other.left), std::min(bottom, other.bottom),
            std::max(right, other.right), std::max(top, other.top)};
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

  HWY_INLINE FloatBox at(size_t index) const {
    return {left_[index], bottom_[index], right_[index], top_[index]};
  }

  // A bit for each that touches `box`.
  HWY_INLINE unsigned Touching(const FloatBox& box) const {
    constexpr hn::CappedTag<float, kGroup> kTag;
    unsigned touching = 0;
    HWY_UNROLL(4)
    for (size_t i = 0; i < kGroup; i += hn::MaxLanes(kTag)) {
      const auto across = hn::And(hn::Le(hn::Load(kTag, left_ + i), hn::Set(kTag, box.right)),
                                  hn::Ge(hn::Load(kTag, right_ + i), hn::Set(kTag, box.left)));
      const auto along = hn::And(hn::Le(hn::Load(kTag, bottom_ + i), hn::Set(kTag, box.top)),
                                 hn::Ge(hn::Load(kTag, top_ + i), hn::Set(kTag, box.bottom)));
      uint8_t bits[8];
      const size_t bytes = hn::StoreMaskBits(kTag, hn::And(across, along), bits);
      touching |= (bytes == 1 ? bits[0] : bits[0] | bits[1] << 8U) << i;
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

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
