// The limits on the lengths of springs and of rigid cells' sides, in the tuned engine.

#if defined(DEME_GYM_SIMD_LIMITS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_LIMITS_INL_H_
#undef DEME_GYM_SIMD_LIMITS_INL_H_
#else
#define DEME_GYM_SIMD_LIMITS_INL_H_
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "core/models/creatures/gym/bunches.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/gym/simd/quads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

HWY_INLINE double SquaredLength(Pair span) {
  double square[2];
  SquaredLengths(span, span).Store(square);
  return square[0];
}

class SpringLimits {
 public:
  // Takes the bunches of the springs that have a free end. Shifts of fixed ends go to `spare`.
  void Reset(const Mesh& mesh, std::span<const BunchPlan> bunches, int spare) {
    springs_.resize(kBunchSize * bunches.size());
    everything_.assign(hwy::RoundUpTo(bunches.size(), sizeof(uint64_t)), 0);
    first_ = static_cast<int>(mesh.springs.size());
    int end = 0;
    for (size_t i = 0; i < bunches.size(); ++i) {
      everything_[i] = (1 << bunches[i].size) - 1;
      for (int lane = 0; lane < bunches[i].size; ++lane) {
        const int index = bunches[i].springs[lane];
        const auto& [a, b, stiffness, natural_length] = mesh.springs[index];
        springs_[kBunchSize * i + lane] = {a, b, index, natural_length};
        first_ = std::min(first_, index);
        end = std::max(end, index + 1);
      }
    }
    shifts_.resize(std::max(end - first_, 0));
    for (size_t i = 0; i < shifts_.size(); ++i) {
      const Spring& spring = mesh.springs[first_ + i];
      shifts_[i] = {
          {}, mesh.fixed[spring.a] ? spare : spring.a, mesh.fixed[spring.b] ? spare : spring.b};
    }
    due_.assign(hwy::DivCeil(shifts_.size(), size_t{64}), 0);
  }

  // Looks at the suspects alone: a byte for each bunch, with a bit for each of its springs.
  HWY_NOINLINE void Apply(std::span<const uint8_t> suspects, Vector* positions) {
    static_assert(std::endian::native == std::endian::little);
    const Limited* const springs = springs_.data();
    Shift* const shifts = shifts_.data();
    uint64_t* const due = due_.data();
    const int first = first_;
    for (size_t bunch = 0; bunch < suspects.size(); bunch += sizeof(uint64_t)) {
      uint64_t bits;
      std::memcpy(&bits, &suspects[bunch], sizeof(bits));
      for (; bits != 0; bits &= bits - 1) {
        const size_t bit = std::countr_zero(bits);
        const Limited& spring = springs[kBunchSize * (bunch + bit / 8) + bit % 8];
        const Pair span = One(positions[spring.b]) - One(positions[spring.a]);
        const double square = SquaredLength(span);
        if (IsWithin(kSpringLimit, square, spring.natural_length)) continue;
        const size_t shift = spring.index - first;
        Put(Excess(kSpringLimit, square, spring.natural_length) * span, shifts[shift].by);
        due[shift / 64] |= uint64_t{1} << shift % 64;
      }
    }
    // Rims are out of turn among the bunches, and this is the mesh's order.
    for (size_t word = 0, words = due_.size(); word < words; ++word) {
      for (uint64_t bits = std::exchange(due[word], 0); bits != 0; bits &= bits - 1) {
        const auto& [by, a, b] = shifts[64 * word + std::countr_zero(bits)];
        const Pair shift = One(by);
        Put(One(positions[a]) + shift, positions[a]);
        Put(One(positions[b]) - shift, positions[b]);
      }
    }
  }

  void ApplyToAll(Vector* positions) { Apply(everything_, positions); }

 private:
  struct Limited {
    int a;
    int b;
    int index;
    double natural_length;
  };

  struct Shift {
    Vector by;
    int a;
    int b;
  };

  // By bunch and lane.
  std::vector<Limited> springs_;
  std::vector<uint8_t> everything_;
  // By the mesh's springs from `first_` on, with a bit for each that is to be made.
  int first_ = 0;
  std::vector<Shift> shifts_;
  std::vector<uint64_t> due_;
};

HWY_NOINLINE inline void LimitRigidSides(std::span<const std::array<int, 4>> cells,
                                         Vector* positions) {
  constexpr double kLeast = kRigidSideLimit.least * kVoxel;
  constexpr double kMost = kRigidSideLimit.most * kVoxel;
  const auto limit = [](Pair& a, Pair& b) HWY_ATTR {
    const Pair span = b - a;
    const double square = SquaredLength(span);
    if (IsWithin(kRigidSideLimit, square, kVoxel)) return;
    const Pair correction = Excess(kRigidSideLimit, square, kVoxel) * span;
    a = a + correction;
    b = b - correction;
  };
  for (const auto [top_left, top_right, bottom_right, bottom_left] : cells) {
    Pair a = One(positions[top_left]);
    Pair b = One(positions[top_right]);
    Pair c = One(positions[bottom_right]);
    Pair d = One(positions[bottom_left]);
    const Quad between = Quad::Join(b, d);
    const Quad squares = SquaredLengths(between - Quad::Join(a, c), between - Quad::Join(c, a));
    if (AllTrue(AtMost(Quad::All(kLeast * kLeast), squares) &
                AtMost(squares, Quad::All(kMost * kMost)))) {
      continue;
    }
    limit(a, b);
    limit(b, c);
    limit(c, d);
    limit(d, a);
    Put(a, positions[top_left]);
    Put(b, positions[top_right]);
    Put(c, positions[bottom_right]);
    Put(d, positions[bottom_left]);
  }
}

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
