// The limits on the lengths of springs and of rigid cells' sides, in the tuned engine.

#if defined(DEME_GYM_SIMD_LIMITS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_LIMITS_INL_H_
#undef DEME_GYM_SIMD_LIMITS_INL_H_
#else
#define DEME_GYM_SIMD_LIMITS_INL_H_
#endif

#include <algorithm>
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

// Moves the ends of a spring towards each other.
HWY_INLINE void Shorten(Vector& a, Vector& b, Pair by) {
  Put(One(a) + by, a);
  Put(One(b) - by, b);
}

class SpringLimits {
 public:
  // Takes the bunches of the springs that have a free end.
  void Reset(const Mesh& mesh, std::span<const BunchPlan> bunches, std::span<const int> springs,
             Vector* positions) {
    const auto if_free = [&](int point) {
      return mesh.fixed[point] ? &unused_ : &positions[point];
    };
    shifts_.clear();
    ranks_.resize(mesh.springs.size());
    for (const int index : springs) {
      ranks_[index] = shifts_.size();
      shifts_.push_back({{}, if_free(mesh.springs[index].a), if_free(mesh.springs[index].b)});
    }
    due_.assign(hwy::DivCeil(shifts_.size(), size_t{64}), 0);
    springs_.resize(kBunchSize * bunches.size());
    everything_.assign(hwy::RoundUpTo(bunches.size(), sizeof(uint64_t)), 0);
    for (size_t i = 0; i < bunches.size(); ++i) {
      everything_[i] = (1 << bunches[i].size) - 1;
      for (int lane = 0; lane < bunches[i].size; ++lane) {
        const int index = bunches[i].springs[lane];
        const auto& [a, b, stiffness, natural_length] = mesh.springs[index];
        springs_[kBunchSize * i + lane] = {&positions[a], &positions[b], natural_length,
                                           ranks_[index]};
      }
    }
  }

  // Looks at the suspects alone: a byte for each bunch, with a bit for each of its springs.
  HWY_NOINLINE void Apply(std::span<const uint8_t> suspects) {
    static_assert(std::endian::native == std::endian::little);
    const Limited* const springs = springs_.data();
    Shift* const shifts = shifts_.data();
    uint64_t* const due = due_.data();
    for (size_t bunch = 0; bunch < suspects.size(); bunch += sizeof(uint64_t)) {
      uint64_t bits;
      std::memcpy(&bits, &suspects[bunch], sizeof(bits));
      for (; bits != 0; bits &= bits - 1) {
        const size_t bit = std::countr_zero(bits);
        const auto [a, b, natural_length, rank] = springs[kBunchSize * (bunch + bit / 8) + bit % 8];
        const Pair span = One(*b) - One(*a);
        const double square = SquaredLength(span);
        if (IsWithin(kSpringLimit, square, natural_length)) continue;
        Put(Excess(kSpringLimit, square, natural_length) * span, shifts[rank].by);
        due[rank / 64] |= uint64_t{1} << rank % 64;
      }
    }
    // Rims are out of turn among the bunches, and this is the mesh's order.
    for (size_t word = 0, words = due_.size(); word < words; ++word) {
      for (uint64_t bits = std::exchange(due[word], 0); bits != 0; bits &= bits - 1) {
        const Shift& shift = shifts[64 * word + std::countr_zero(bits)];
        Shorten(*shift.a, *shift.b, One(shift.by));
      }
    }
  }

  void ApplyToAll() { Apply(everything_); }

 private:
  struct Limited {
    const Vector* a;
    const Vector* b;
    double natural_length;
    size_t rank;
  };

  struct Shift {
    Vector by;
    Vector* a;
    Vector* b;
  };

  // By bunch and lane.
  std::vector<Limited> springs_;
  std::vector<uint8_t> everything_;
  // By the mesh's springs: its place among those that have a free end.
  std::vector<size_t> ranks_;
  // By rank, with a bit for each that is to be made.
  std::vector<Shift> shifts_;
  std::vector<uint64_t> due_;
  // Takes the shifts of fixed ends.
  Vector unused_;
};

class RigidLimits {
 public:
  // A side must wait for the earlier ones that share a point with it. Others are put in between, so
  // that the processor has them to work on meanwhile.
  void Reset(std::span<const Ends> sides, std::span<Vector> positions) {
    waits_.assign(positions.size(), 0);
    turns_.clear();
    for (const auto [a, b] : sides) {
      waits_[a] = waits_[b] = std::max(waits_[a], waits_[b]) + 1;
      turns_.push_back({waits_[a], {&positions[a], &positions[b]}});
    }
    std::ranges::sort(turns_);
  }

  HWY_NOINLINE void Apply() const {
    for (const auto& [wait, ends] : turns_) {
      const Pair span = One(*ends[1]) - One(*ends[0]);
      const double square = SquaredLength(span);
      if (IsWithin(kRigidSideLimit, square, kVoxel)) continue;
      Shorten(*ends[0], *ends[1], Excess(kRigidSideLimit, square, kVoxel) * span);
    }
  }

 private:
  // By point.
  std::vector<int> waits_;
  std::vector<std::pair<int, std::array<Vector*, 2>>> turns_;
};

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
