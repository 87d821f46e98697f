// The springs of the tuned engine: their forces, and the limits on their lengths.

#if defined(DEME_GYM_SIMD_SPRINGS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_SPRINGS_INL_H_
#undef DEME_GYM_SIMD_SPRINGS_INL_H_
#else
#define DEME_GYM_SIMD_SPRINGS_INL_H_
#endif

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/models/creatures/gym/activity.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/gym/simd/quads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

// Points are moved in bundles of this many, and springs are evaluated in bunches of as many.
inline constexpr size_t kBundle = kWidth / 2;

// A bundle of points in two stages, with a quad for each point. The first two stages' positions
// follow from the state alone, and the last two's from the first two's forces. So springs are
// evaluated for two stages at once.
struct Sites {
  // Even points, and then odd ones.
  Slot positions[2];
  Slot forces[2];

  // Of a point's position or force, in bytes from the first point's.
  static uint32_t OffsetOf(size_t point) {
    return point / kBundle * sizeof(Sites) + point % 2 * sizeof(Slot) +
           point % kBundle / 2 * sizeof(Quad);
  }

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

class Springs {
 public:
  // If no point ends a substep further than this from its place in the last stage, on either axis,
  // that stage's lengths tell which springs may be past their limits.
  static constexpr double kLastStageError = 0.0005;

  // Spare springs, which fill the last bunches, join the points `spare` and `spare` + 1.
  void Reset(const Mesh& mesh, const Activity& activity, int spare) {
    mesh_ = &mesh;
    bunches_.clear();
    free_.clear();
    naturals_.clear();
    places_.resize(mesh.springs.size());
    AddBunches(activity.free_springs, spare);
    free_bunches_ = bunches_.size();
    AddBunches(activity.fixed_springs, spare);
    for (const int i : activity.free_springs) {
      const Spring& spring = mesh.springs[i];
      free_.push_back({spring.a, spring.b, spring.natural_length, !mesh.fixed[spring.a],
                       !mesh.fixed[spring.b]});
      naturals_.push_back(spring.natural_length);
    }
    naturals_.resize(hwy::RoundUpTo(kBundle * free_bunches_, kWidth), kVoxel);
    last_lengths_.assign(naturals_.size(), kVoxel);
    corrections_.resize(free_.size());
  }

  void Drive(std::span<const double> actions) {
    for (const DrivenSide& side : mesh_->driven_sides) {
      const size_t place = places_[side.spring];
      Bunch::Set(bunches_[place / kBundle].target, place % kBundle, TargetOf(side, actions));
    }
  }

  // For each bundle of points: the number of bunches after which no more force is added to it.
  std::vector<size_t> LastUses(bool early, size_t bundles) const {
    std::vector<size_t> uses(bundles);
    for (size_t i = 0; i < (early ? bunches_.size() : free_bunches_); ++i) {
      for (const auto [start, end] : bunches_[i].ends) {
        uses[start / sizeof(Sites)] = uses[end / sizeof(Sites)] = i + 1;
      }
    }
    return uses;
  }

  // Adds the forces of the first two stages and sets the rest lengths, or adds those of the last
  // two. Roots and divisions take long, so four bunches are under way at once, and
  // `meanwhile(bunches done)` gives the other units something to do.
  template <bool kEarly, typename Meanwhile>
  HWY_INLINE void Pull(Sites* sites, Meanwhile meanwhile) {
    Bunch* const bunches = bunches_.data();
    double* const last_lengths = last_lengths_.data();
    const size_t count = kEarly ? bunches_.size() : free_bunches_;
    const auto tense = [&](size_t i, Spans spans) HWY_ATTR {
      Bunch& bunch = bunches[i];
      const Wide lengths = spans.figure;
      if constexpr (kEarly) {
        const Wide length = lengths.Firsts(lengths);
        bunch.rest_length.Set(length + kRelaxation * (*bunch.target - length));
      } else {
        ForEachQuad(lengths, lengths, [&](size_t quad, Quad both, Quad) HWY_ATTR {
          both.second().Store(last_lengths + kBundle * i + 2 * quad);
        });
      }
      return Spans{spans.even, spans.odd,
                   *bunch.stiffness / lengths * (lengths - *bunch.rest_length)};
    };
    Spans tensed = tense(0, Rooted(Measured(bunches[0], sites)));
    Spans rooted = Rooted(Measured(bunches[1], sites));
    Spans measured = Measured(bunches[2], sites);
    for (size_t i = 0; i + kFewestBunches < count; ++i) {
      const Spans next_measured = Measured(bunches[i + 3], sites);
      const Spans next_rooted = Rooted(measured);
      const Spans next_tensed = tense(i + 1, rooted);
      AddForces(bunches[i], tensed, sites);
      measured = next_measured;
      rooted = next_rooted;
      tensed = next_tensed;
      meanwhile(i + 1);
    }
    measured = Rooted(measured);
    rooted = tense(count - 2, rooted);
    measured = tense(count - 1, measured);
    AddForces(bunches[count - 3], tensed, sites);
    AddForces(bunches[count - 2], rooted, sites);
    AddForces(bunches[count - 1], measured, sites);
  }

  HWY_NOINLINE void Limit(Vector* positions, bool near_last_stage) {
    Shift* const shifts = corrections_.data();
    size_t count = 0;
    for (size_t first = 0; first < free_.size(); first += 64) {
      const size_t size = std::min<size_t>(64, free_.size() - first);
      uint64_t suspects = near_last_stage ? Suspects(first, size) : ~uint64_t{0} >> (64 - size);
      for (; suspects != 0; suspects &= suspects - 1) {
        const Free& spring = free_[first + std::countr_zero(suspects)];
        const Pair span = One(positions[spring.b]) - One(positions[spring.a]);
        double square[2];
        SquaredLengths(span, span).Store(square);
        if (IsWithin(kSpringLimit, square[0], spring.natural_length)) continue;
        shifts[count].spring = &spring;
        Put(Excess(kSpringLimit, square[0], spring.natural_length) * span, shifts[count++].by);
      }
    }
    for (const auto& [spring, by] : std::span(shifts, count)) {
      if (spring->a_is_free) Put(One(positions[spring->a]) + One(by), positions[spring->a]);
      if (spring->b_is_free) Put(One(positions[spring->b]) - One(by), positions[spring->b]);
    }
  }

 private:
  // `Pull` starts with this many.
  static constexpr size_t kFewestBunches = 3;

  // Each quad of a slot has two springs' values, and then both again for the other stage.
  struct Bunch {
    Slot stiffness;
    Slot target;
    Slot rest_length;
    // The offsets of each spring's start and end.
    std::array<uint32_t, 2> ends[kBundle];

    static void Set(Slot& slot, size_t spring, double value) {
      const size_t lane = spring / 2 * 4 + spring % 2;
      slot.lanes[lane] = slot.lanes[lane + 2] = value;
    }
  };

  // From start to end of each spring of a bunch.
  struct Spans {
    Wide even;
    Wide odd;
    // In turn their squared lengths, their lengths, and their forces per length.
    Wide figure;
  };

  static HWY_INLINE double* At(Slot* first, size_t offset) {
    return reinterpret_cast<double*>(reinterpret_cast<char*>(first) + offset);
  }

  static HWY_INLINE Spans Measured(const Bunch& bunch, Sites* sites) {
    const auto positions = [&](size_t parity, size_t end) HWY_ATTR {
      return Gather([&](size_t quad) HWY_ATTR {
        return Quad::Load(At(sites->positions, bunch.ends[2 * quad + parity][end]));
      });
    };
    const Wide even = positions(0, 1) - positions(0, 0);
    const Wide odd = positions(1, 1) - positions(1, 0);
    return {even, odd, SquaredLengths(even, odd)};
  }

  static HWY_INLINE Spans Rooted(const Spans& spans) {
    return {spans.even, spans.odd, Sqrt(spans.figure)};
  }

  static HWY_INLINE void AddForces(const Bunch& bunch, const Spans& spans, Sites* sites) {
    const auto add = [&](size_t spring, Quad pull) HWY_ATTR {
      double* const start = At(sites->forces, bunch.ends[spring][0]);
      double* const end = At(sites->forces, bunch.ends[spring][1]);
      (Quad::Load(start) + pull).Store(start);
      (Quad::Load(end) - pull).Store(end);
    };
    ForEachQuad(spans.figure.Xs(spans.figure) * spans.even,
                spans.figure.Ys(spans.figure) * spans.odd,
                [&](size_t quad, Quad even, Quad odd) HWY_ATTR {
                  add(2 * quad, even);
                  add(2 * quad + 1, odd);
                });
  }

  struct Free {
    int a;
    int b;
    double natural_length;
    bool a_is_free;
    bool b_is_free;
  };

  struct Shift {
    const Free* spring;
    Vector by;
  };

  void AddBunches(const std::vector<int>& springs, int spare) {
    for (size_t i = 0; i < springs.size() || i % kBundle != 0 || bunches_.size() < kFewestBunches;
         ++i) {
      const size_t place = i % kBundle;
      if (place == 0) bunches_.emplace_back();
      Spring spring{spare, spare + 1, 0, kVoxel};
      if (i < springs.size()) {
        spring = mesh_->springs[springs[i]];
        places_[springs[i]] = kBundle * (bunches_.size() - 1) + place;
      }
      Bunch& bunch = bunches_.back();
      bunch.ends[place] = {Sites::OffsetOf(spring.a), Sites::OffsetOf(spring.b)};
      Bunch::Set(bunch.stiffness, place, spring.stiffness);
      Bunch::Set(bunch.target, place, spring.natural_length);
    }
  }

  // A bit for each of up to 64 springs whose length in the last stage was not well within its
  // limits.
  HWY_INLINE uint64_t Suspects(size_t first, size_t size) const {
    static_assert(kSpringLimit.most - 1 == 1 - kSpringLimit.least);
    // Each end may be off by the error on both axes.
    const Wide margin = Wide::All(3 * kLastStageError);
    uint64_t suspects = 0;
    for (size_t i = 0; i < size; i += kWidth) {
      const Wide natural = Wide::Load(&naturals_[first + i]);
      const Wide strain = Abs(Wide::Load(&last_lengths_[first + i]) - natural);
      suspects |= uint64_t{((kSpringLimit.most - 1) * natural - margin - strain).SignBits()} << i;
    }
    return suspects;
  }

  const Mesh* mesh_ = nullptr;
  // Those of springs with a free end come first.
  std::vector<Bunch> bunches_;
  size_t free_bunches_ = 0;
  // By the mesh's springs: its index among those of all bunches.
  std::vector<size_t> places_;
  // By spring with a free end.
  std::vector<Free> free_;
  std::vector<double> naturals_;
  std::vector<double> last_lengths_;
  std::vector<Shift> corrections_;
};

HWY_NOINLINE inline void LimitRigidSides(std::span<const std::array<int, 4>> cells,
                                         Vector* positions) {
  const auto limit = [](Pair& a, Pair& b) HWY_ATTR {
    const Pair span = b - a;
    double square[2];
    SquaredLengths(span, span).Store(square);
    if (IsWithin(kRigidSideLimit, square[0], kVoxel)) return;
    const Pair correction = Excess(kRigidSideLimit, square[0], kVoxel) * span;
    a = a + correction;
    b = b - correction;
  };
  for (const auto& [top_left, top_right, bottom_right, bottom_left] : cells) {
    Pair a = One(positions[top_left]);
    Pair b = One(positions[top_right]);
    Pair c = One(positions[bottom_right]);
    Pair d = One(positions[bottom_left]);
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
