// Highway compiles this file once for each instruction set. No target fuses a multiplication with
// an addition, so all give the reference's bits.

#include "core/models/creatures/voxel/kernel.h"

#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "core/models/creatures/voxel/contact.h"
#include "core/models/creatures/voxel/evaluator.h"
#include "core/models/creatures/voxel/roster.h"
#include "core/models/creatures/voxel/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/creatures/voxel/kernel.cc"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/models/creatures/voxel/simd/brains-inl.h"
#include "core/models/creatures/voxel/simd/checks-inl.h"
#include "core/models/creatures/voxel/simd/terrain-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

// Each lane keeps its own time, and takes the next trial as soon as one is over.
class LaneKernel final : public Kernel {
 public:
  explicit LaneKernel(const StepConstants& rules)
      : rules_(rules),
        lattice_(rules),
        brains_(rules),
        penetration_(rules),
        terrain_(rules, lattice_),
        roster_(rules, kLanes),
        sensed_(rules.brain.inputs),
        tremors_(rules.brain.outputs) {}

  bool Run(const Ground* ground, std::span<const Trial> trials, Watch& watch) override {
    ground_ = ground;
    unrecorded_ = 0;
    roster_.Begin(ground, trials);
    if (ground != nullptr) terrain_.Use(*ground);
    for (int lane = 0; lane < kLanes; ++lane) Refill(lane);
    for (;;) {
      do {
        while (unrecorded_ != 0) Record();
      } while (TakeTurns());
      unrecorded_ = Bits(*busy_);
      if (unrecorded_ == 0) return true;
      Control();
      for (int step = 0; step < rules_.substeps; ++step) {
        if (step % kStepsPerPulse == 0 && !watch.Pulse()) return false;
        ground == nullptr ? StepOnFloor(lattice_, rules_) : terrain_.Step();
      }
    }
  }

 private:
  // Gives the lane the next trial, or an empty body if none is left.
  void Refill(int lane) {
    const std::optional<RunningTrial>& next = lanes_[lane] = roster_.Take();
    busy_.Set(lane, next.has_value());
    if (next) {
      const Genome& genome = *next->trial.genome;
      lattice_.Load(lane, rules_, genome.body, StartOf(genome.body, ground_));
      brains_.Load(lane, genome.weights);
      if (next->corners.empty()) {
        unrecorded_ |= 1U << lane;
        if (rules_.noise.start > 0) Displace(lane);
      } else {
        Restore(lane);
      }
    } else {
      lattice_.Load(lane, rules_, {rules_.width, rules_.height}, {});
    }
    if (ground_ != nullptr) terrain_.Load(lane);
  }

  Noise NoiseOf(int lane) const { return {rules_.noise, lanes_[lane]->trial.seed}; }

  void Displace(int lane) {
    for (int index = 0; index < lattice_.size; ++index) {
      if (!lattice_.layouts[index].has_corner[lane]) continue;
      StoredPoints& position = lattice_.sites[index].position;
      position.Set(lane, position[lane] + NoiseOf(lane).StartOffset(index));
    }
  }

  void Save(int lane) {
    std::vector<CornerState>& corners = lanes_[lane]->corners;
    corners.resize(lattice_.size);
    for (int index = 0; index < lattice_.size; ++index) {
      const Site& site = lattice_.sites[index];
      const Brains::Rests& rests = brains_.rests(index);
      corners[index] = {site.position[lane], site.velocity[lane], rests.right[lane],
                        rests.down[lane], rests.diagonals[lane]};
    }
  }

  // The springs' preloads need nothing: they stay as loaded until the next commands.
  void Restore(int lane) {
    for (int index = 0; index < lattice_.size; ++index) {
      const CornerState& corner = lanes_[lane]->corners[index];
      lattice_.sites[index].position.Set(lane, corner.position);
      lattice_.sites[index].velocity.Set(lane, corner.velocity);
      Brains::Rests& rests = brains_.rests(index);
      rests.right[lane] = corner.right_rest;
      rests.down[lane] = corner.down_rest;
      rests.diagonals[lane] = corner.diagonal_rest;
    }
  }

  // Whether a running trial has had to give its lane to a waiting one.
  bool TakeTurns() {
    int64_t steps_left = 0;
    int ahead = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (!lanes_[lane]) return false;
      steps_left += lanes_[lane]->score.steps_left();
      if (lanes_[lane]->score.steps_left() < lanes_[ahead]->score.steps_left()) ahead = lane;
    }
    if (!roster_.NeedsLane(steps_left, lanes_[ahead]->score.steps_left())) return false;
    Save(ahead);
    roster_.PutBack(std::move(*lanes_[ahead]));
    Refill(ahead);
    return true;
  }

  // Fills in the observations, and gives the lanes that have not diverged.
  Mask Observe() {
    Points position = Origin();
    Points velocity = Origin();
    Points heading = Origin();
    Floats contact = All(0);
    Mask diverged = NoLanes();
    const Floats max_speed_squared = All(rules_.max_speed_squared);
    for (int index = 0; index < lattice_.size; ++index) {
      const Site* const site = &lattice_.sites[index];
      const Layout& layout = lattice_.layouts[index];
      const Points own_velocity = Only(*layout.has_corner, *site->velocity);
      position = position + Only(*layout.has_corner, *site->position);
      velocity = velocity + own_velocity;
      diverged = hn::Or(diverged, hn::Not(Dot(own_velocity, own_velocity) < max_speed_squared));
      if (index + 1 < lattice_.size) {
        heading = heading + Only(*layout.has_right, *site[1].position - *site->position);
      }
      const Mask touches =
          ground_ == nullptr ? *site->position.y < All(kContactTolerance) : terrain_.Touches(index);
      contact = contact + hn::IfThenElseZero(touches, All(1));
    }
    const Floats count = *lattice_.corner_count;
    const Floats length = Length(heading);
    centre_ = position / count;
    velocity_ = velocity / count;
    heading_ = Choose(length > All(kLeastHeading), heading / length, {All(1), All(0)});
    contact_ = contact / count;
    return hn::Not(diverged);
  }

  // Checks and scores the unrecorded lanes, and refills those whose trial is over.
  void Record() {
    const Mask sound = hn::And(Observe(), *busy_);
    const Mask convex = hn::AndNot(FindInverted(lattice_), sound);
    const uint32_t sound_lanes = Bits(sound);
    const uint32_t convex_lanes = Bits(convex);
    const uint32_t penetrated = Bits(penetration_.Find(lattice_, *centre_, *heading_, convex));
    for (uint32_t lanes = std::exchange(unrecorded_, 0); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const uint32_t bit = 1U << lane;
      const Invalid invalid = (sound_lanes & bit) == 0    ? Invalid::kDiverged
                              : (convex_lanes & bit) == 0 ? Invalid::kInverted
                              : (penetrated & bit) != 0   ? Invalid::kPenetrated
                                                          : Invalid::kNo;
      Scorekeeper& score = lanes_[lane]->score;
      score.Record({centre_[lane], velocity_[lane], heading_[lane], contact_[lane], work_[lane]},
                   invalid);
      if (score.over()) {
        *lanes_[lane]->trial.outcome = score.Result();
        Refill(lane);
      } else if (score.step() == rules_.settle_steps && rules_.noise.start == 0) {
        Save(lane);
        roster_.RememberSettled(*lanes_[lane]);
      }
    }
  }

  void Control() {
    StoredMask awake{};
    StoredFloats* const inputs = brains_.inputs();
    for (int lane = 0; lane < kLanes; ++lane) {
      if (!busy_[lane] || lanes_[lane]->score.settling()) continue;
      awake.Set(lane, true);
      lanes_[lane]->score.Sense(NoiseOf(lane), sensed_);
      for (size_t i = 0; i < sensed_.size(); ++i) inputs[i][lane] = sensed_[i];
      if (rules_.noise.muscles == 0) continue;
      std::ranges::fill(tremors_, 0);
      NoiseOf(lane).AddToCommands(lanes_[lane]->score.step(), std::span(tremors_));
      for (size_t i = 0; i < tremors_.size(); ++i) brains_.tremors()[i][lane] = tremors_[i];
    }
    if (Any(*awake)) work_ = brains_.Control(*awake, lattice_);
  }

  const StepConstants& rules_;
  Lattice lattice_;
  Brains brains_;
  PenetrationCheck penetration_;
  TerrainContact terrain_;
  Roster roster_;
  std::vector<float> sensed_;
  std::vector<float> tremors_;

  const Ground* ground_ = nullptr;
  std::array<std::optional<RunningTrial>, kLanes> lanes_;
  StoredMask busy_{};
  // A bit for each lane whose scorekeeper has yet to see its present state.
  uint32_t unrecorded_ = 0;

  // The parts of an `Observation`.
  StoredPoints centre_{};
  StoredPoints velocity_{};
  StoredPoints heading_{};
  StoredFloats contact_{};
  StoredFloats work_{};
};

Kernel* NewKernel(const StepConstants& rules) { return new LaneKernel(rules); }
const char* NameOfTarget() {
  return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
}

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deme::voxel {

HWY_EXPORT(NewKernel);
HWY_EXPORT(NameOfTarget);

std::unique_ptr<Kernel> Kernel::Make(const StepConstants& rules) {
  return std::unique_ptr<Kernel>(HWY_DYNAMIC_DISPATCH(NewKernel)(rules));
}

std::string_view InstructionSet() { return HWY_DYNAMIC_DISPATCH(NameOfTarget)(); }

}  // namespace deme::voxel
#endif
