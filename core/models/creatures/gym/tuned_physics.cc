// Highway compiles this file once for each instruction set. Each does the plain engine's operations
// in the plain engine's order, and leaves out only what cannot change a result.

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "core/models/creatures/gym/activity.h"
#include "core/models/creatures/gym/contact.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/gym/physics.h"
#include "core/models/creatures/voxel/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/creatures/gym/tuned_physics.cc"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/models/creatures/gym/simd/neighbours-inl.h"
#include "core/models/creatures/gym/simd/springs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

class TunedPhysics final : public Physics {
 public:
  void Reset(const Mesh& mesh) override {
    activity_.Reset(mesh);
    count_ = static_cast<int>(mesh.start.size());
    // One spare point fills the last twin, and two more hold the spare springs.
    positions_ = mesh.start;
    positions_.insert(positions_.end(), {mesh.start.back(), {0, 1}, {kVoxel, 1}});
    earlier_positions_ = positions_;
    held_forces_.assign(positions_.size(), kGravity);
    sites_.clear();
    for (const auto [x, y] : positions_) sites_.push_back({{x, y, x, y}});
    twins_.assign(positions_.size() / 2, {});
    for (int i = 0; i < count_; ++i) {
      if (!mesh.fixed[i])
        std::fill_n(twins_[i / 2].free.lanes + i % 2 * 2, 2, std::bit_cast<double>(~uint64_t{0}));
    }
    deepest_ = 0;
    springs_.Reset(mesh, activity_, count_ + 1);
    Plan(true, early_plan_);
    Plan(false, late_plan_);
    contacts_.Reset(mesh, activity_);
    collapse_.Reset(mesh);
    UpdateLists();
    BeginStages();
  }

  StepResult Step(std::span<const double> actions, State& state) override {
    springs_.Drive(actions);
    for (int substep = 0; substep < kSubsteps; ++substep) {
      if (collapse_.HasCollapsed(positions_.data())) return StepResult::kCollapsed;
      contacts_.Apply({positions_.data(), earlier_positions_.data(), held_forces_.data()},
                      deepest_);
      below_ground_ ? RunEarlyStages<true>() : RunEarlyStages<false>();
      const bool near_last_stage = below_ground_ ? RunLateStages<true>() : RunLateStages<false>();
      springs_.Limit(positions_.data(), near_last_stage);
      LimitRigidSides(activity_.rigid_cells, positions_.data());
      if (!BeginStages() && !UpdateLists()) return StepResult::kDiverged;
    }
    return Report(state) ? StepResult::kSound : StepResult::kDiverged;
  }

 private:
  static constexpr double kWhole = kSubstepSeconds;
  static constexpr double kHalf = kWhole / 2;
  static constexpr unsigned kYLanes = 0b1010;

  // Two points.
  struct Twin {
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
  };

  // A twin's turn to be moved on, which comes when so many couples of springs are done.
  struct Turn {
    size_t due;
    size_t twin;
    auto operator<=>(const Turn&) const = default;
  };

  void Plan(bool early, std::vector<Turn>& plan) const {
    // By then its forces have arrived.
    constexpr size_t kDelay = 2;
    const std::vector<size_t> uses = springs_.LastUses(early, twins_.size() + 1);
    plan.clear();
    for (const auto [begin, end] : activity_.runs) {
      for (size_t twin = begin / 2; std::cmp_less(2 * twin, end); ++twin)
        plan.push_back({uses[twin] + kDelay, twin});
    }
    std::ranges::sort(plan);
    for (size_t i = 1; i < plan.size(); ++i)
      plan[i].due = std::max(plan[i].due, plan[i - 1].due + 1);
    plan.push_back({kNever});
  }
  static constexpr size_t kNever = ~size_t{0};

  template <bool kEarly, typename Move>
  HWY_INLINE void Run(const std::vector<Turn>& plan, Move move) {
    const Turn* turn = plan.data();
    springs_.Pull<kEarly>(sites_.data(), [&](size_t done) HWY_ATTR {
      if (turn->due == done) move(turn++->twin);
    });
    for (; turn->due != kNever; ++turn) move(turn->twin);
  }

  // `stage` is 0 or 1, for the earlier or the later of the two that the sites hold.
  template <bool kBelowGround>
  static HWY_INLINE Quad Acceleration(const Site* sites, size_t stage, Quad held, Quad velocity) {
    const Quad sum = Quad::Join(sites[0].force.half(stage), sites[1].force.half(stage)) +
                     (held - kDrag * velocity);
    if (!kBelowGround ||
        ((sites[0].position.half(stage) | sites[1].position.half(stage)).SignBits() & kYLanes) == 0)
      return sum;
    return WithBedrock(sites, stage, sum, velocity);
  }

  static HWY_NOINLINE Quad WithBedrock(const Site* sites, size_t stage, Quad sum, Quad velocity) {
    Vector sums[2];
    Vector velocities[2];
    Put(sum, sums);
    Put(velocity, velocities);
    for (int i = 0; i < 2; ++i) {
      Vector position;
      Put(sites[i].position.half(stage), position);
      if (position.y < 0) sums[i] += Bedrock(position, velocities[i]);
    }
    return Two(sums);
  }

  static HWY_INLINE void Place(Quad earlier, Quad later, Site* sites) {
    sites[0].position.Set(Quad::Join(earlier.first(), later.first()));
    sites[1].position.Set(Quad::Join(earlier.second(), later.second()));
    sites[0].force.Set(Quad::All(0));
    sites[1].force.Set(Quad::All(0));
  }

  // Places the first two stages. False if the lists no longer hold.
  HWY_NOINLINE bool BeginStages() {
    const Vector* const positions = positions_.data();
    Site* const sites = sites_.data();
    const Twin* const twins = twins_.data();
    Quad signs = Quad::All(0);
    Quad listed = Quad::All(-1);
    for (const auto [begin, end] : activity_.runs) {
      const Twin* twin = twins + begin / 2;
      for (int64_t i = begin; i < end; i += 2, ++twin) {
        // The limits store single points, and a load that spanned two stores would wait long.
        const Quad x = Quad::Join(One(positions[i]), One(positions[i + 1]));
        const Quad x2 = x + kHalf * *twin->velocity;
        Place(x, x2, sites + i);
        signs = signs | x | x2;
        listed = listed & AtMost(*twin->least, x) & AtMost(x, *twin->most);
      }
    }
    below_ground_ = (signs.SignBits() & kYLanes) != 0;
    return AllTrue(listed);
  }

  // Goes through the first two stages, and places the last two.
  template <bool kBelowGround>
  HWY_NOINLINE HWY_FLATTEN void RunEarlyStages() {
    const Vector* const positions = positions_.data();
    const Vector* const held_forces = held_forces_.data();
    Site* const sites = sites_.data();
    Twin* const twins = twins_.data();
    Quad signs = Quad::All(0);
    Run<true>(early_plan_, [&](size_t index) HWY_ATTR {
      Twin& twin = twins[index];
      const size_t i = 2 * index;
      const Quad held = Two(held_forces + i);
      const Quad x = Two(positions + i);
      const Quad v = *twin.velocity;
      const Quad a1 = Acceleration<kBelowGround>(sites + i, 0, held, v);
      const Quad v2 = v + kHalf * a1;
      const Quad a2 = Acceleration<kBelowGround>(sites + i, 1, held, v2);
      const Quad v3 = v + kHalf * a2;
      const Quad x3 = x + kHalf * v2;
      const Quad x4 = x + kWhole * v3;
      Place(x3, x4, sites + i);
      signs = signs | x3 | x4;
      twin.third_velocity.Set(v3);
      twin.velocities.Set(v + 2 * (v2 + v3));
      twin.accelerations.Set(a1 + 2 * a2);
    });
    below_ground_ = (signs.SignBits() & kYLanes) != 0;
  }

  // Moves the points, and tells whether all end near their places in the last stage.
  template <bool kBelowGround>
  HWY_NOINLINE HWY_FLATTEN bool RunLateStages() {
    positions_.swap(earlier_positions_);
    const Vector* const earlier = earlier_positions_.data();
    Vector* const positions = positions_.data();
    Vector* const held_forces = held_forces_.data();
    const Site* const sites = sites_.data();
    Twin* const twins = twins_.data();
    const Quad gravity = Quad::Join(One(kGravity), One(kGravity));
    Quad error = Quad::All(0);
    Run<false>(late_plan_, [&](size_t index) HWY_ATTR {
      Twin& twin = twins[index];
      const size_t i = 2 * index;
      const Quad held = Two(held_forces + i);
      const Quad v = *twin.velocity;
      const Quad a3 = Acceleration<kBelowGround>(sites + i, 0, held, *twin.third_velocity);
      const Quad v4 = v + kWhole * a3;
      const Quad a4 = Acceleration<kBelowGround>(sites + i, 1, held, v4);
      const Quad movement = *twin.free & (kWhole / 6 * (*twin.velocities + v4));
      Put(Two(earlier + i) + movement, positions + i);
      error = Max(error, Abs(movement - kWhole * *twin.third_velocity));
      twin.velocity.Set(*twin.free & (v + kWhole / 6 * ((*twin.accelerations + 2 * a3) + a4)));
      Put(gravity, held_forces + i);
    });
    return AllTrue(AtMost(error, Quad::All(Springs::kLastStageError)));
  }

  // False if a position is out of bounds.
  HWY_NOINLINE bool UpdateLists() {
    const Quad farthest = Quad::All(kFarthest);
    Quad bounded = Quad::All(-1);
    for (const auto [begin, end] : activity_.runs) {
      for (int i = begin; i < end; i += 2) {
        const Quad x = Two(&positions_[i]);
        bounded = bounded & AtMost(Abs(x), farthest);
        twins_[i / 2].least.Set(Max(x - Quad::All(kLeeway), -1 * farthest));
        twins_[i / 2].most.Set(Min(x + Quad::All(kLeeway), farthest));
      }
    }
    if (!AllTrue(bounded)) return false;
    contacts_.Update(positions_.data());
    collapse_.Update(positions_.data());
    return true;
  }

  // False, with nothing reported, if a velocity is out of bounds.
  bool Report(State& state) const {
    Quad bounded = Quad::All(-1);
    for (const auto [begin, end] : activity_.runs) {
      for (int i = begin; i < end; i += 2)
        bounded = bounded & AtMost(Abs(*twins_[i / 2].velocity), Quad::All(kFarthest));
    }
    if (!AllTrue(bounded)) return false;
    for (const auto [begin, end] : activity_.runs) {
      for (int i = begin; i < std::min(end, count_); ++i) {
        state.positions[i] = positions_[i];
        Put(twins_[i / 2].velocity.half(i % 2), state.velocities[i]);
      }
    }
    state.deepest_penetration = deepest_;
    return true;
  }

  Activity activity_;
  Springs springs_;
  ContactList contacts_;
  CollapseList collapse_;

  // Of points, without the spare ones.
  int count_ = 0;
  // By point.
  std::vector<Vector> positions_;
  std::vector<Vector> earlier_positions_;
  std::vector<Vector> held_forces_;
  std::vector<Site> sites_;
  std::vector<Twin> twins_;
  std::vector<Turn> early_plan_;
  std::vector<Turn> late_plan_;
  // Whether any point may be below y = 0 in the stages that the sites hold.
  bool below_ground_ = false;
  double deepest_ = 0;
};

Physics* NewTunedPhysics() { return new TunedPhysics(); }

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deme::gym {

HWY_EXPORT(NewTunedPhysics);

std::unique_ptr<Physics> MakeTunedPhysics() {
  return std::unique_ptr<Physics>(HWY_DYNAMIC_DISPATCH(NewTunedPhysics)());
}

}  // namespace deme::gym
#endif
