// The springs of the tuned engine: their forces, and the limits on their lengths.

#if defined(DEME_GYM_SIMD_SPRINGS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_SPRINGS_INL_H_
#undef DEME_GYM_SIMD_SPRINGS_INL_H_
#else
#define DEME_GYM_SIMD_SPRINGS_INL_H_
#endif

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/models/creatures/gym/activity.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/gym/simd/quads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

// A point in two stages. The first two stages' positions follow from the state alone, and the last
// two's from the first two's forces. So springs are evaluated for two stages at once.
struct Site {
  Slot position;
  Slot force;
};

class Springs {
 public:
  // If no point ends a substep further than this from its place in the last stage, on either axis,
  // that stage's lengths tell which springs may be past their limits.
  static constexpr double kLastStageError = 0.0005;

  // Spare springs, which fill the last couple, join the points `spare` and `spare` + 1.
  void Reset(const Mesh& mesh, const Activity& activity, int spare) {
    mesh_ = &mesh;
    couples_.clear();
    free_.clear();
    naturals_.clear();
    places_.resize(mesh.springs.size());
    AddCouples(activity.free_springs, spare);
    free_couples_ = couples_.size();
    AddCouples(activity.fixed_springs, spare);
    for (const int i : activity.free_springs) {
      const Spring& spring = mesh.springs[i];
      free_.push_back({spring.a, spring.b, spring.natural_length, !mesh.fixed[spring.a],
                       !mesh.fixed[spring.b]});
      naturals_.push_back(spring.natural_length);
    }
    naturals_.resize(hwy::RoundUpTo(2 * free_couples_, HWY_LANES(double)), kVoxel);
    last_lengths_.assign(naturals_.size(), kVoxel);
    corrections_.resize(free_.size());
  }

  void Drive(std::span<const double> actions) {
    for (const DrivenSide& side : mesh_->driven_sides) {
      const size_t place = places_[side.spring];
      double* const target = couples_[place / 2].target.lanes + place % 2;
      target[0] = target[2] = TargetOf(side, actions);
    }
  }

  // For each twin of points: the number of couples after which no more force is added to it.
  std::vector<size_t> LastUses(bool early, size_t twins) const {
    std::vector<size_t> uses(twins);
    for (size_t i = 0; i < (early ? couples_.size() : free_couples_); ++i) {
      for (const uint32_t end : couples_[i].ends) uses[end / (2 * sizeof(Site))] = i + 1;
    }
    return uses;
  }

  // Adds the forces of the first two stages and sets the rest lengths, or adds those of the last
  // two. The divider sets the pace, so four couples are under way at once, and `meanwhile(couples
  // done)` gives the other units something to do.
  template <bool kEarly, typename Meanwhile>
  HWY_INLINE void Pull(Site* sites, Meanwhile meanwhile) {
    Couple* const couples = couples_.data();
    double* const last_lengths = last_lengths_.data();
    const size_t count = kEarly ? couples_.size() : free_couples_;
    const auto tense = [&](size_t i, Spans spans) HWY_ATTR {
      Couple& couple = couples[i];
      const Quad lengths = spans.figure;
      if constexpr (kEarly) {
        const Quad length = Quad::Join(lengths.first(), lengths.first());
        couple.rest_length.Set(length + kRelaxation * (*couple.target - length));
      } else {
        lengths.second().Store(last_lengths + 2 * i);
      }
      return Spans{spans.first, spans.second,
                   *couple.stiffness / lengths * (lengths - *couple.rest_length)};
    };
    // A robot has at least three couples.
    Spans tensed = tense(0, Rooted(Measured(couples[0], sites)));
    Spans rooted = Rooted(Measured(couples[1], sites));
    Spans measured = Measured(couples[2], sites);
    for (size_t i = 0; i + 3 < count; ++i) {
      const Spans next_measured = Measured(couples[i + 3], sites);
      const Spans next_rooted = Rooted(measured);
      const Spans next_tensed = tense(i + 1, rooted);
      AddForces(couples[i], tensed, sites);
      measured = next_measured;
      rooted = next_rooted;
      tensed = next_tensed;
      meanwhile(i + 1);
    }
    measured = Rooted(measured);
    rooted = tense(count - 2, rooted);
    measured = tense(count - 1, measured);
    AddForces(couples[count - 3], tensed, sites);
    AddForces(couples[count - 2], rooted, sites);
    AddForces(couples[count - 1], measured, sites);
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
  // Two springs. Each slot has both springs' values, and then both again for the other stage.
  struct Couple {
    Slot stiffness;
    Slot target;
    Slot rest_length;
    // In bytes from the first site: one spring's start and end, and then the other's.
    uint32_t ends[4];
  };

  // From start to end of each spring of a couple.
  struct Spans {
    Quad first;
    Quad second;
    // In turn their squared lengths, their lengths, and their forces per length.
    Quad figure;
  };

  static HWY_INLINE Site& At(Site* sites, uint32_t bytes) {
    return *reinterpret_cast<Site*>(reinterpret_cast<char*>(sites) + bytes);
  }

  static HWY_INLINE Spans Measured(const Couple& couple, Site* sites) {
    const Quad first = *At(sites, couple.ends[1]).position - *At(sites, couple.ends[0]).position;
    const Quad second = *At(sites, couple.ends[3]).position - *At(sites, couple.ends[2]).position;
    return {first, second, SquaredLengths(first, second)};
  }

  static HWY_INLINE Spans Rooted(const Spans& spans) {
    return {spans.first, spans.second, Sqrt(spans.figure)};
  }

  static HWY_INLINE void AddForces(const Couple& couple, const Spans& spans, Site* sites) {
    const auto add = [sites](uint32_t start, uint32_t end, Quad pull) HWY_ATTR {
      At(sites, start).force.Set(*At(sites, start).force + pull);
      At(sites, end).force.Set(*At(sites, end).force - pull);
    };
    add(couple.ends[0], couple.ends[1], spans.figure.Xs(spans.figure) * spans.first);
    add(couple.ends[2], couple.ends[3], spans.figure.Ys(spans.figure) * spans.second);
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

  void AddCouples(const std::vector<int>& springs, int spare) {
    for (size_t i = 0; i < hwy::RoundUpTo(springs.size(), 2); ++i) {
      const size_t lane = i % 2;
      if (lane == 0) couples_.emplace_back();
      Spring spring{spare, spare + 1, 0, kVoxel};
      if (i < springs.size()) {
        spring = mesh_->springs[springs[i]];
        places_[springs[i]] = 2 * (couples_.size() - 1) + lane;
      }
      Couple& couple = couples_.back();
      couple.ends[2 * lane] = spring.a * sizeof(Site);
      couple.ends[2 * lane + 1] = spring.b * sizeof(Site);
      couple.stiffness.lanes[lane] = couple.stiffness.lanes[lane + 2] = spring.stiffness;
      couple.target.lanes[lane] = couple.target.lanes[lane + 2] = spring.natural_length;
    }
  }

  // A bit for each of up to 64 springs whose length in the last stage was not well within its
  // limits.
  HWY_INLINE uint64_t Suspects(size_t first, size_t size) const {
    using Wide = Lanes<HWY_LANES(double)>;
    static_assert(kSpringLimit.most - 1 == 1 - kSpringLimit.least);
    // Each end may be off by the error on both axes.
    const Wide margin = Wide::All(3 * kLastStageError);
    uint64_t suspects = 0;
    for (size_t i = 0; i < size; i += HWY_LANES(double)) {
      const Wide natural = Wide::Load(&naturals_[first + i]);
      const Wide strain = Abs(Wide::Load(&last_lengths_[first + i]) - natural);
      suspects |= uint64_t{((kSpringLimit.most - 1) * natural - margin - strain).SignBits()} << i;
    }
    return suspects;
  }

  const Mesh* mesh_ = nullptr;
  // Those of springs with a free end come first.
  std::vector<Couple> couples_;
  size_t free_couples_ = 0;
  // By the mesh's springs: twice the index of its couple, plus its lane.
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
