// A `Pair` is the x and y of one vector, and a `Quad` is two pairs: one point in two stages. A
// `Wide` is one quad, or two where a register holds them. Every target has these shapes, in as many
// registers as it needs.

#if defined(DEME_GYM_SIMD_QUADS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_QUADS_INL_H_
#undef DEME_GYM_SIMD_QUADS_INL_H_
#else
#define DEME_GYM_SIMD_QUADS_INL_H_
#endif

#include <hwy/highway.h>

#include "core/models/creatures/gym/geometry.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// `Count` doubles, as two halves. Comparisons give all bits set for true.
template <size_t Count, bool kFitsRegister = (Count <= HWY_LANES(double))>
struct Lanes {
  using Half = Lanes<Count / 2>;
  Half low;
  Half high;

  static HWY_INLINE Lanes All(double value) { return {Half::All(value), Half::All(value)}; }
  static HWY_INLINE Lanes Load(const double* from) {
    return {Half::Load(from), Half::Load(from + Count / 2)};
  }
  // A pair, as often as it fits.
  static HWY_INLINE Lanes Repeat(const double* pair) {
    if constexpr (Count == 2) {
      return Load(pair);
    } else {
      return {Half::Repeat(pair), Half::Repeat(pair)};
    }
  }
  static HWY_INLINE Lanes Join(Half first, Half second) { return {first, second}; }
  HWY_INLINE void Store(double* to) const {
    low.Store(to);
    high.Store(to + Count / 2);
  }
  HWY_INLINE Half first() const { return low; }
  HWY_INLINE Half second() const { return high; }
  HWY_INLINE unsigned SignBits() const { return low.SignBits() | high.SignBits() << Count / 2; }
  // The same, of a comparison.
  HWY_INLINE unsigned TrueBits() const { return low.TrueBits() | high.TrueBits() << Count / 2; }
  template <typename Operation>
  HWY_INLINE Lanes With(Lanes other, Operation operation) const {
    return {low.With(other.low, operation), high.With(other.high, operation)};
  }
  // In each pair: this one's x and the other's x, or their y.
  HWY_INLINE Lanes Xs(Lanes other) const {
    if constexpr (Count == 2) {
      return {low, other.low};
    } else {
      return {low.Xs(other.low), high.Xs(other.high)};
    }
  }
  HWY_INLINE Lanes Ys(Lanes other) const {
    if constexpr (Count == 2) {
      return {high, other.high};
    } else {
      return {low.Ys(other.low), high.Ys(other.high)};
    }
  }
  // In each quad: this one's first pair and the other's first, or their second.
  HWY_INLINE Lanes Firsts(Lanes other) const { return {low, other.low}; }
  HWY_INLINE Lanes Seconds(Lanes other) const { return {high, other.high}; }
};

// The same in one register.
template <size_t Count>
struct Lanes<Count, true> {
  using Half = Lanes<(Count + 1) / 2>;
  static constexpr hn::CappedTag<double, Count> kTag{};
  hn::Vec<hn::CappedTag<double, Count>> raw;

  static HWY_INLINE Lanes All(double value) { return {hn::Set(kTag, value)}; }
  static HWY_INLINE Lanes Load(const double* from) { return {hn::LoadU(kTag, from)}; }
  HWY_INLINE void Store(double* to) const { hn::StoreU(raw, kTag, to); }
  HWY_INLINE unsigned SignBits() const {
    constexpr hn::CappedTag<int64_t, Count> kBits;
    uint8_t bits[8];
    hn::StoreMaskBits(kBits, hn::Lt(hn::BitCast(kBits, raw), hn::Zero(kBits)), bits);
    return bits[0];
  }
  HWY_INLINE unsigned TrueBits() const {
    uint8_t bits[8];
    hn::StoreMaskBits(kTag, hn::MaskFromVec(raw), bits);
    return bits[0];
  }
  template <typename Operation>
  HWY_INLINE Lanes With(Lanes other, Operation operation) const {
    return {operation(raw, other.raw)};
  }
#if HWY_TARGET != HWY_SCALAR
  static HWY_INLINE Lanes Repeat(const double* pair) { return {hn::LoadDup128(kTag, pair)}; }
  static HWY_INLINE Lanes Join(Half first, Half second) {
    return {hn::Combine(kTag, second.raw, first.raw)};
  }
  HWY_INLINE Half first() const { return {hn::LowerHalf(Half::kTag, raw)}; }
  HWY_INLINE Half second() const { return {hn::UpperHalf(Half::kTag, raw)}; }
  HWY_INLINE Lanes Xs(Lanes other) const { return {hn::InterleaveLower(kTag, raw, other.raw)}; }
  HWY_INLINE Lanes Ys(Lanes other) const { return {hn::InterleaveUpper(kTag, raw, other.raw)}; }
  HWY_INLINE Lanes Firsts(Lanes other) const {
    if constexpr (Count == 4) return {hn::ConcatLowerLower(kTag, other.raw, raw)};
    return {hn::OddEvenBlocks(hn::SwapAdjacentBlocks(other.raw), raw)};
  }
  HWY_INLINE Lanes Seconds(Lanes other) const {
    if constexpr (Count == 4) return {hn::ConcatUpperUpper(kTag, other.raw, raw)};
    return {hn::OddEvenBlocks(other.raw, hn::SwapAdjacentBlocks(raw))};
  }
#endif
};

#define DEME_LANE_BY_LANE(name, result)                                      \
  template <size_t Count>                                                    \
  HWY_INLINE Lanes<Count> name(Lanes<Count> left, Lanes<Count> right) {      \
    return left.With(right, [](auto a, auto b) HWY_ATTR { return result; }); \
  }
DEME_LANE_BY_LANE(operator+, hn::Add(a, b))
DEME_LANE_BY_LANE(operator-, hn::Sub(a, b))
DEME_LANE_BY_LANE(operator*, hn::Mul(a, b))
DEME_LANE_BY_LANE(operator/, hn::Div(a, b))
DEME_LANE_BY_LANE(operator&, hn::And(a, b))
DEME_LANE_BY_LANE(operator|, hn::Or(a, b))
// Targets differ on what these two make of something that is not a number.
DEME_LANE_BY_LANE(Min, hn::Min(a, b))
DEME_LANE_BY_LANE(Max, hn::Max(a, b))
DEME_LANE_BY_LANE(AtMost, hn::VecFromMask(hn::DFromV<decltype(a)>(), hn::Le(a, b)))
#undef DEME_LANE_BY_LANE

template <size_t Count>
HWY_INLINE Lanes<Count> operator*(double factor, Lanes<Count> lanes) {
  return Lanes<Count>::All(factor) * lanes;
}

template <size_t Count>
HWY_INLINE Lanes<Count> Sqrt(Lanes<Count> lanes) {
  return lanes.With(lanes, [](auto a, auto) HWY_ATTR { return hn::Sqrt(a); });
}

template <size_t Count>
HWY_INLINE Lanes<Count> Abs(Lanes<Count> lanes) {
  return lanes.With(lanes, [](auto a, auto) HWY_ATTR { return hn::Abs(a); });
}

// A comparison that holds in every lane.
template <size_t Count>
HWY_INLINE Lanes<Count> Truth() {
  return AtMost(Lanes<Count>::All(0), Lanes<Count>::All(0));
}

template <size_t Count>
HWY_INLINE bool AllTrue(Lanes<Count> comparison) {
  return comparison.TrueBits() == (1U << Count) - 1;
}

using Pair = Lanes<2>;
using Quad = Lanes<4>;
inline constexpr size_t kWidth = HWY_MAX(4, HWY_LANES(double));
using Wide = Lanes<kWidth>;

// `Count` lanes from `piece(0)`, `piece(1)` and so on.
template <size_t Count = kWidth, typename Piece>
HWY_INLINE Lanes<Count> Gather(Piece piece, size_t first = 0) {
  constexpr size_t kPieces = Count * sizeof(double) / sizeof(piece(0));
  if constexpr (kPieces == 1) {
    return piece(first);
  } else {
    return Lanes<Count>::Join(Gather<Count / 2>(piece, first),
                              Gather<Count / 2>(piece, first + kPieces / 2));
  }
}

// In each pair: the squared length of `a`'s vector, and that of `b`'s.
template <size_t Count>
HWY_INLINE Lanes<Count> SquaredLengths(Lanes<Count> a, Lanes<Count> b) {
  return (a * a).Xs(b * b) + (a * a).Ys(b * b);
}

// Lanes in memory.
template <size_t Count>
struct alignas(Count * sizeof(double)) Stored {
  double lanes[Count];

  HWY_INLINE Lanes<Count> operator*() const { return Lanes<Count>::Load(lanes); }
  HWY_INLINE void Set(Lanes<Count> value) { value.Store(lanes); }
};
using Slot = Stored<kWidth>;
using QuadSlot = Stored<4>;

HWY_INLINE Pair One(const Vector& vector) { return Pair::Load(&vector.x); }
HWY_INLINE Wide Several(const Vector* vectors) { return Wide::Load(&vectors->x); }
HWY_INLINE void Put(Pair pair, Vector& to) { pair.Store(&to.x); }
HWY_INLINE void Put(Wide wide, Vector* to) { wide.Store(&to->x); }

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
