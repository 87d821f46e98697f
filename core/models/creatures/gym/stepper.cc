// Highway compiles this file once for each instruction set. Each does the plain engine's operations
// in the plain engine's order, and leaves out only what cannot change a result.

#include "core/models/creatures/gym/stepper.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "core/models/creatures/gym/activity.h"
#include "core/models/creatures/gym/contact.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/voxel/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/creatures/gym/stepper.cc"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/models/creatures/gym/simd/limits-inl.h"
#include "core/models/creatures/gym/simd/neighbours-inl.h"
#include "core/models/creatures/gym/simd/springs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::gym::HWY_NAMESPACE {

class VectorStepper final : public Stepper {
 public:
  void Reset(const Mesh& mesh, const State& state, std::span<const uint8_t> left_out,
             Lookout lookout) override {
    lookout_ = std::move(lookout);
    halted_ = false;
    activity_.Reset(mesh, left_out, kBundle);
    count_ = mesh.start.size();
    // Spare points fill the last bundle. One more bundle holds the spare springs.
    const size_t spare = hwy::RoundUpTo(count_, kBundle);
    positions_ = state.positions;
    positions_.resize(spare + kBundle, state.positions.back());
    positions_[spare] = {0, 1};
    positions_[spare + 1] = {kVoxel, 1};
    earlier_positions_ = positions_;
    std::ranges::copy(state.earlier_positions, earlier_positions_.begin());
    held_forces_.assign(positions_.size(), kGravity);
    bundles_.assign(positions_.size() / kBundle, {});
    for (size_t i = 0; i < bundles_.size(); ++i) {
      bundles_[i].Place(Several(&positions_[i * kBundle]), Several(&positions_[i * kBundle]));
    }
    for (size_t i = 0; i < count_; ++i) {
      if (mesh.fixed[i] || left_out[i]) continue;
      std::fill_n(bundles_[i / kBundle].free.lanes + i % kBundle * 2, 2,
                  std::bit_cast<double>(~uint64_t{0}));
      One(state.velocities[i]).Store(bundles_[i / kBundle].velocity.lanes + i % kBundle * 2);
    }
    deepest_ = state.deepest_penetration;
    springs_.Reset(mesh, activity_, bundles_, static_cast<int>(spare));
    limits_.Reset(mesh, springs_.plans(false), activity_.free_springs, positions_.data());
    rigid_limits_.Reset(activity_.rigid_sides, positions_);
    Plan(mesh, springs_.plans(true), early_plan_);
    Plan(mesh, springs_.plans(false), late_plan_);
    contacts_.Reset(mesh, activity_,
                    {positions_.data(), earlier_positions_.data(), held_forces_.data()});
    collapses_.clear();
    for (const Part& part : mesh.parts) {
      if (part.is_robot) collapses_.emplace_back(part.cells.of(mesh.cells), positions_.data());
    }
    UpdateLists();
    BeginStages();
  }

  std::optional<StepResult> Step(std::span<const double> actions, State& state) override {
    springs_.Drive(actions);
    for (int substep = 0; substep < kSubsteps && !halted_; ++substep) {
      for (const CollapseList& robot : collapses_) {
        if (robot.HasCollapsed()) return StepResult::kCollapsed;
      }
      contacts_.Apply(deepest_);
      below_ground_ ? RunEarlyStages<true>() : RunEarlyStages<false>();
      const bool near_last_stage = below_ground_ ? RunLateStages<true>() : RunLateStages<false>();
      near_last_stage ? limits_.Apply(springs_.suspects()) : limits_.ApplyToAll();
      rigid_limits_.Apply();
      if (!BeginStages() && !UpdateLists()) return StepResult::kDiverged;
    }
    if (halted_) return std::nullopt;
    return Report(state) ? StepResult::kSound : StepResult::kDiverged;
  }

 private:
  static constexpr double kWhole = kSubstepSeconds;
  static constexpr double kHalf = kWhole / 2;
  static constexpr size_t kNever = ~size_t{0};

  // A bundle's turn to be moved on, which comes when so many bunches of springs are done.
  struct Turn {
    size_t due;
    Bundle* bundle;
    size_t first_point;
    auto operator<=>(const Turn&) const = default;
  };

  void Plan(const Mesh& mesh, std::span<const BunchPlan> bunches, std::vector<Turn>& plan) {
    // By then its forces have arrived.
    constexpr size_t kDelay = 1;
    std::vector<size_t> last_uses(bundles_.size());
    for (size_t i = 0; i < bunches.size(); ++i) {
      // A rim's forces are added by cells, which have the same points.
      for (const int index : std::span(bunches[i].springs).first(bunches[i].size)) {
        const Spring& spring = mesh.springs[index];
        last_uses[spring.a / kBundle] = last_uses[spring.b / kBundle] = i + 1;
      }
    }
    plan.clear();
    for (const size_t i : activity_.bundles) {
      plan.push_back({last_uses[i] + kDelay, &bundles_[i], i * kBundle});
    }
    std::ranges::sort(plan);
    for (size_t i = 1; i < plan.size(); ++i) {
      plan[i].due = std::max(plan[i].due, plan[i - 1].due + 1);
    }
    plan.push_back({kNever});
  }

  template <bool kEarly, typename Move>
  HWY_INLINE void Run(const std::vector<Turn>& plan, Move move) {
    const Turn* turn = plan.data();
    springs_.Pull<kEarly>([&](size_t done) HWY_ATTR {
      if (turn->due != done) return;
      move(*turn->bundle, turn->first_point);
      ++turn;
    });
    for (; turn->due != kNever; ++turn) move(*turn->bundle, turn->first_point);
  }

  static HWY_INLINE bool AnyBelowGround(Wide positions) {
    constexpr unsigned kYLanes = 0b10101010;
    return (positions.SignBits() & kYLanes) != 0;
  }

  template <bool kBelowGround>
  static HWY_INLINE Wide Acceleration(const Bundle& bundle, int stage, Wide held, Wide velocity) {
    const Wide sum = Bundle::InStage(bundle.forces, stage) + (held - kDrag * velocity);
    if constexpr (!kBelowGround) return sum;
    const Wide position = Bundle::InStage(bundle.positions, stage);
    return AnyBelowGround(position) ? WithBedrock(sum, position, velocity) : sum;
  }

  static HWY_NOINLINE Wide WithBedrock(Wide sum, Wide position, Wide velocity) {
    Vector sums[kBundle];
    Vector positions[kBundle];
    Vector velocities[kBundle];
    Put(sum, sums);
    Put(position, positions);
    Put(velocity, velocities);
    for (size_t i = 0; i < kBundle; ++i) {
      if (positions[i].y < 0) sums[i] += Bedrock(positions[i], velocities[i]);
    }
    return Several(sums);
  }

  // Places the first two stages. False if the lists no longer hold.
  HWY_NOINLINE HWY_FLATTEN bool BeginStages() {
    const Vector* const positions = positions_.data();
    Wide signs = Wide::All(0);
    Wide listed = Truth<kWidth>();
    for (const Turn& turn : std::span(late_plan_).first(late_plan_.size() - 1)) {
      Bundle& bundle = *turn.bundle;
      // The limits store single points, and a load that spanned several stores would wait long.
      const Wide x =
          Gather([&](size_t i) HWY_ATTR { return One((positions + turn.first_point)[i]); });
      const Wide x2 = x + kHalf * *bundle.velocity;
      bundle.Place(x, x2);
      signs = signs | x | x2;
      listed = listed & AtMost(*bundle.least, x) & AtMost(x, *bundle.most);
    }
    below_ground_ = AnyBelowGround(signs);
    return AllTrue(listed);
  }

  // Goes through the first two stages, and places the last two.
  template <bool kBelowGround>
  HWY_NOINLINE HWY_FLATTEN void RunEarlyStages() {
    const Vector* const positions = positions_.data();
    const Vector* const held_forces = held_forces_.data();
    Wide signs = Wide::All(0);
    Run<true>(early_plan_, [&](Bundle& bundle, size_t i) HWY_ATTR {
      const Wide held = Several(held_forces + i);
      const Wide x = Several(positions + i);
      const Wide v = *bundle.velocity;
      const Wide a1 = Acceleration<kBelowGround>(bundle, 0, held, v);
      const Wide v2 = v + kHalf * a1;
      const Wide a2 = Acceleration<kBelowGround>(bundle, 1, held, v2);
      const Wide v3 = v + kHalf * a2;
      const Wide x3 = x + kHalf * v2;
      const Wide x4 = x + kWhole * v3;
      bundle.Place(x3, x4);
      // Nothing comes of a fixed point's forces in the last two stages.
      signs = signs | (*bundle.free & (x3 | x4));
      bundle.third_velocity.Set(v3);
      bundle.velocities.Set(v + 2 * (v2 + v3));
      bundle.accelerations.Set(a1 + 2 * a2);
    });
    below_ground_ = AnyBelowGround(signs);
  }

  // Moves the points, and tells whether all end near their places in the last stage.
  template <bool kBelowGround>
  HWY_NOINLINE HWY_FLATTEN bool RunLateStages() {
    Vector* const earlier = earlier_positions_.data();
    Vector* const positions = positions_.data();
    Vector* const held_forces = held_forces_.data();
    const Wide gravity = Gather([](size_t) HWY_ATTR { return One(kGravity); });
    Wide error = Wide::All(0);
    Run<false>(late_plan_, [&](Bundle& bundle, size_t i) HWY_ATTR {
      const Wide held = Several(held_forces + i);
      const Wide v = *bundle.velocity;
      const Wide a3 = Acceleration<kBelowGround>(bundle, 0, held, *bundle.third_velocity);
      const Wide v4 = v + kWhole * a3;
      const Wide a4 = Acceleration<kBelowGround>(bundle, 1, held, v4);
      const Wide movement = *bundle.free & (kWhole / 6 * (*bundle.velocities + v4));
      const Wide x = Several(positions + i);
      Put(x, earlier + i);
      Put(x + movement, positions + i);
      error = Max(error, Abs(movement - kWhole * *bundle.third_velocity));
      bundle.velocity.Set(*bundle.free &
                          (v + kWhole / 6 * ((*bundle.accelerations + 2 * a3) + a4)));
      Put(gravity, held_forces + i);
    });
    return AllTrue(AtMost(error, Wide::All(Springs::kLastStageError)));
  }

  // False if a position is out of bounds.
  HWY_NOINLINE bool UpdateLists() {
    const Wide farthest = Wide::All(kFarthest);
    Wide bounded = Truth<kWidth>();
    for (const size_t index : activity_.bundles) {
      const Wide x = Several(&positions_[index * kBundle]);
      bounded = bounded & AtMost(Abs(x), farthest);
      bundles_[index].least.Set(Max(x - Wide::All(kLeeway), -1 * farthest));
      bundles_[index].most.Set(Min(x + Wide::All(kLeeway), farthest));
    }
    if (!AllTrue(bounded)) return false;
    halted_ = !lookout_({positions_.data(), count_});
    contacts_.Update();
    for (CollapseList& robot : collapses_) robot.Update();
    return true;
  }

  // False, with nothing reported, if a velocity is out of bounds.
  bool Report(State& state) const {
    Wide bounded = Truth<kWidth>();
    for (const size_t index : activity_.bundles) {
      bounded = bounded & AtMost(Abs(*bundles_[index].velocity), Wide::All(kFarthest));
    }
    if (!AllTrue(bounded)) return false;
    for (const size_t index : activity_.bundles) {
      const double* velocity = bundles_[index].velocity.lanes;
      for (size_t i = index * kBundle; i < std::min((index + 1) * kBundle, count_); ++i) {
        state.positions[i] = positions_[i];
        state.earlier_positions[i] = earlier_positions_[i];
        Put(Pair::Load(velocity + i % kBundle * 2), state.velocities[i]);
      }
    }
    state.deepest_penetration = deepest_;
    return true;
  }

  Lookout lookout_;
  bool halted_ = false;
  Activity activity_;
  Springs springs_;
  SpringLimits limits_;
  RigidLimits rigid_limits_;
  ContactList contacts_;
  std::vector<CollapseList> collapses_;

  // Of points, without the spare ones.
  size_t count_ = 0;
  // By point.
  std::vector<Vector> positions_;
  std::vector<Vector> earlier_positions_;
  std::vector<Vector> held_forces_;
  // By bundle.
  std::vector<Bundle> bundles_;
  std::vector<Turn> early_plan_;
  std::vector<Turn> late_plan_;
  // Whether any point may be below y = 0 in the stages that the sites hold.
  bool below_ground_ = false;
  double deepest_ = 0;
};

Stepper* NewStepper() { return new VectorStepper(); }

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deme::gym {

HWY_EXPORT(NewStepper);

std::unique_ptr<Stepper> MakeStepper() {
  return std::unique_ptr<Stepper>(HWY_DYNAMIC_DISPATCH(NewStepper)());
}

}  // namespace deme::gym
#endif
