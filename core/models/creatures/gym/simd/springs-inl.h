// The forces of the tuned engine's springs.

#if defined(DEME_GYM_SIMD_SPRINGS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_GYM_SIMD_SPRINGS_INL_H_
#undef DEME_GYM_SIMD_SPRINGS_INL_H_
#else
#define DEME_GYM_SIMD_SPRINGS_INL_H_
#endif

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/models/creatures/gym/activity.h"
#include "core/models/creatures/gym/bunches.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/gym/simd/bundles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

class Springs {
 public:
  // If no point ends a substep further than this from its place in the last stage, on either axis,
  // only the `suspects` can be past their limits.
  static constexpr double kLastStageError = 0.0005;

  // Spare springs, which fill the bunches, join the points `spare` and `spare` + 1.
  void Reset(const Mesh& mesh, const Activity& activity, std::span<Bundle> bundles, int spare) {
    mesh_ = &mesh;
    plans_.clear();
    AddBunches(mesh, activity.free_springs, plans_);
    while (plans_.size() < kFewestBunches) plans_.push_back({BunchPlan::Kind::kLoose});
    free_bunches_ = plans_.size();
    AddBunches(mesh, activity.fixed_springs, plans_);

    bunches_.assign(plans_.size(), {});
    suspects_.assign(hwy::RoundUpTo(free_bunches_, sizeof(uint64_t)), 0);
    targets_.assign(mesh.springs.size(), &unused_.lanes[0]);
    for (size_t i = 0; i < plans_.size(); ++i) {
      const BunchPlan& plan = plans_[i];
      Bunch& bunch = bunches_[i];
      bunch.kind = plan.kind;
      for (int lane = 0; lane < kBunchSize; ++lane) {
        const bool used = lane < plan.size;
        const Spring spring =
            used ? mesh.springs[plan.springs[lane]] : Spring{spare, spare + 1, 0, kVoxel};
        bunch.Set(lane, spring, bundles);
        if (used) targets_[plan.springs[lane]] = &bunch.target.lanes[lane];
        if (plan.kind != BunchPlan::Kind::kRim) continue;
        const auto [owner, side] = plan.owners[lane];
        bunch.destinations[lane] = used ? &bunches_[owner].rim[side] : &unused_;
      }
    }
  }

  void Drive(std::span<const double> actions) {
    for (const DrivenSide& side : mesh_->driven_sides)
      *targets_[side.spring] = TargetOf(side, actions);
  }

  // Those that the first two stages go through, or the last two.
  std::span<const BunchPlan> plans(bool early) const {
    return std::span(plans_).first(early ? plans_.size() : free_bunches_);
  }

  // For each bunch of the last two stages, a bit for each spring that was not well within its
  // limits in the last one. Zeros follow, to fill a whole number of words.
  std::span<const uint8_t> suspects() const { return suspects_; }

  // Adds the forces of the first two stages and sets the rest lengths, or adds those of the last
  // two. Roots and divisions take long, so four bunches are under way at once, and
  // `meanwhile(bunches done)` gives the other units something to do.
  template <bool kEarly, typename Meanwhile>
  HWY_INLINE void Pull(Meanwhile meanwhile) {
    Bunch* bunch = bunches_.data();
    uint8_t* const suspects = suspects_.data();
    const size_t count = plans(kEarly).size();
    const auto tensions_of = [suspects](Bunch& of, size_t index, Figures lengths) HWY_ATTR {
      kEarly ? of.Relax(lengths) : of.Inspect(lengths, suspects[index]);
      return of.Tensions(lengths);
    };
    const Figures first_lengths = Sqrt(bunch[0].Measure());
    Figures lengths = Sqrt(bunch[1].Measure());
    Figures squares = bunch[2].Measure();
    Figures tensions = tensions_of(bunch[0], 0, first_lengths);
    for (size_t done = 1; done <= count - kFewestBunches; ++done, ++bunch) {
      const Figures next_lengths = Sqrt(squares);
      squares = bunch[3].Measure();
      const Figures next_tensions = tensions_of(bunch[1], done, lengths);
      bunch[0].AddForces(tensions);
      lengths = next_lengths;
      tensions = next_tensions;
      meanwhile(done);
    }
    const Figures last_lengths = Sqrt(squares);
    const Figures next_tensions = tensions_of(bunch[1], count - 2, lengths);
    bunch[0].AddForces(tensions);
    const Figures last_tensions = tensions_of(bunch[2], count - 1, last_lengths);
    bunch[1].AddForces(next_tensions);
    bunch[2].AddForces(last_tensions);
  }

 private:
  // `Pull` starts with this many.
  static constexpr size_t kFewestBunches = 3;

  // A number for each spring of a bunch in each stage: springs 0 and 1 in the earlier stage and in
  // the later, and then 2 and 3 likewise.
  using Figures = Lanes<2 * kBunchSize>;

  struct Bunch {
    // By spring.
    QuadSlot stiffness;
    QuadSlot target;
    QuadSlot rest_length;
    // A spring between these lengths is well within its limits.
    QuadSlot shortest;
    QuadSlot longest;

    // From each spring's start to its end.
    QuadSlot spans[kBunchSize];
    // The pulls that a cell's rim has left with it, by `RimSide`.
    QuadSlot rim[2];

    BunchPlan::Kind kind;
    std::array<Site, kBunchSize> starts;
    std::array<Site, kBunchSize> ends;
    // Where a rim leaves its pulls.
    std::array<QuadSlot*, kBunchSize> destinations;

    void Set(int lane, const Spring& spring, std::span<Bundle> bundles) {
      // Each end may be off by the error on both axes.
      constexpr double kMargin = 3 * kLastStageError;
      stiffness.lanes[lane] = spring.stiffness;
      target.lanes[lane] = spring.natural_length;
      shortest.lanes[lane] = kSpringLimit.least * spring.natural_length + kMargin;
      longest.lanes[lane] = kSpringLimit.most * spring.natural_length - kMargin;
      starts[lane] = SiteOf(bundles, spring.a);
      ends[lane] = SiteOf(bundles, spring.b);
    }

    struct Corners {
      Site top_left, top_right, bottom_right, bottom_left;
    };
    // Of a cell.
    HWY_INLINE Corners corners() const { return {starts[2], starts[0], ends[0], ends[1]}; }

    // Sets the spans, and gives their squared lengths.
    HWY_INLINE Figures Measure() {
      if (HWY_UNLIKELY(kind != BunchPlan::Kind::kCell)) {
        const auto span = [this](int i)
                              HWY_ATTR { return ends[i].position() - starts[i].position(); };
        return Keep(span(0), span(1), span(2), span(3));
      }
      auto [top_left, top_right, bottom_right, bottom_left] = corners();
      const Quad a = top_left.position();
      const Quad b = top_right.position();
      const Quad c = bottom_right.position();
      const Quad d = bottom_left.position();
      return Keep(c - b, d - c, c - a, d - b);
    }

    HWY_INLINE Figures Keep(Quad first, Quad second, Quad third, Quad fourth) {
      spans[0].Set(first);
      spans[1].Set(second);
      spans[2].Set(third);
      spans[3].Set(fourth);
      return Figures::Join(SquaredLengths(first, second), SquaredLengths(third, fourth));
    }

    HWY_INLINE void Relax(Figures lengths) {
      const Quad length = lengths.first().Firsts(lengths.second());
      rest_length.Set(length + kRelaxation * (*target - length));
    }

    HWY_INLINE void Inspect(Figures lengths, uint8_t& suspects) const {
      const Quad length = lengths.first().Seconds(lengths.second());
      suspects = (AtMost(length, *shortest) | AtMost(*longest, length)).TrueBits();
    }

    // Each spring's force for each unit of its length.
    HWY_INLINE Figures Tensions(Figures lengths) const {
      const auto in_both_stages = [](const QuadSlot& slot) HWY_ATTR {
        return Figures::Join(Quad::Repeat(slot.lanes), Quad::Repeat(slot.lanes + 2));
      };
      return in_both_stages(stiffness) / lengths * (lengths - in_both_stages(rest_length));
    }

    HWY_INLINE void AddForces(Figures tensions) const {
      const Quad front = tensions.first();
      const Quad back = tensions.second();
      const Quad first = front.Xs(front) * *spans[0];
      const Quad second = front.Ys(front) * *spans[1];
      const Quad third = back.Xs(back) * *spans[2];
      const Quad fourth = back.Ys(back) * *spans[3];
      if (HWY_LIKELY(kind == BunchPlan::Kind::kCell)) {
        AddToCorners(first, second, third, fourth);
      } else if (kind == BunchPlan::Kind::kRim) {
        destinations[0]->Set(first);
        destinations[1]->Set(second);
        destinations[2]->Set(third);
        destinations[3]->Set(fourth);
      } else {
        AddToEnds(0, first);
        AddToEnds(1, second);
        AddToEnds(2, third);
        AddToEnds(3, fourth);
      }
    }

    // Where a cell has no rim, it adds 0. That changes no sum, since none is ever -0.
    HWY_INLINE void AddToCorners(Quad right, Quad bottom, Quad falling, Quad rising) const {
      const Quad top = *rim[BunchPlan::kTop];
      const Quad left = *rim[BunchPlan::kLeft];
      auto [top_left, top_right, bottom_right, bottom_left] = corners();
      top_left.set_force(top_left.force() + top - left + falling);
      top_right.set_force(top_right.force() - top + right + rising);
      bottom_right.set_force(bottom_right.force() - right + bottom - falling);
      bottom_left.set_force(bottom_left.force() - bottom + left - rising);
    }

    HWY_INLINE void AddToEnds(int lane, Quad pull) const {
      const Site start = starts[lane];
      const Site end = ends[lane];
      start.set_force(start.force() + pull);
      end.set_force(end.force() - pull);
    }
  };

  const Mesh* mesh_ = nullptr;
  // Those of springs with a free end come first.
  std::vector<BunchPlan> plans_;
  std::vector<Bunch> bunches_;
  size_t free_bunches_ = 0;
  std::vector<uint8_t> suspects_;
  // By the mesh's springs.
  std::vector<double*> targets_;
  // Takes what spare springs, and those that are left out, have no place for.
  QuadSlot unused_;
};

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
