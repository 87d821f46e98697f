// Highway compiles this file once for each instruction set. No target fuses a multiplication with
// an addition, so all give the reference's bits.

#include "core/voxel/kernel.h"

#include <bit>
#include <optional>
#include <vector>

#include "core/voxel/contact.h"
#include "core/voxel/evaluator.h"
#include "core/voxel/scorekeeper.h"
#include "core/voxel/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/voxel/kernel.cc"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include "core/voxel/simd/brains-inl.h"
#include "core/voxel/simd/checks-inl.h"
#include "core/voxel/simd/terrain-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

// Each lane keeps its own time, and takes the next trial as soon as one is over.
class LaneKernel final : public Kernel {
 public:
  explicit LaneKernel(const Rules& rules)
      : rules_(rules),
        lattice_(rules),
        brains_(rules),
        penetration_(rules),
        terrain_(rules, lattice_) {}

  bool Run(const Ground* ground, std::span<const Trial> trials, Watch& watch) override {
    ground_ = ground;
    waiting_ = trials;
    if (ground != nullptr) terrain_.Use(*ground);
    for (int lane = 0; lane < kLanes; ++lane) Refill(lane);
    for (;;) {
      for (uint32_t lanes = Bits(*busy_); lanes != 0;) lanes = Record(lanes);
      if (!Any(*busy_)) return true;
      Control();
      for (int step = 0; step < rules_.substeps; ++step) {
        if (step % kStepsPerPulse == 0 && !watch.Pulse()) return false;
        ground == nullptr ? StepOnFloor(lattice_, rules_) : terrain_.Step();
      }
    }
  }

 private:
  struct Lane {
    Trial trial;
    Scorekeeper score;
  };

  // Gives the lane the next trial, or an empty body if none is left.
  void Refill(int lane) {
    busy_.Set(lane, !waiting_.empty());
    if (waiting_.empty()) {
      lattice_.Load(lane, rules_, {rules_.width, rules_.height}, {});
    } else {
      const Trial trial = waiting_.front();
      waiting_ = waiting_.subspan(1);
      lanes_[lane] = Lane{trial, Scorekeeper(rules_, ground_)};
      lattice_.Load(lane, rules_, trial.genome->body, StartOf(trial.genome->body, ground_));
      brains_.Load(lane, trial.genome->weights);
    }
    if (ground_ != nullptr) terrain_.Load(lane);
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

  // Checks and scores the present state of the given lanes. Gives those that began a new trial.
  uint32_t Record(uint32_t lanes) {
    const Mask sound = hn::And(Observe(), *busy_);
    const Mask convex = hn::AndNot(FindInverted(lattice_), sound);
    const uint32_t sound_lanes = Bits(sound);
    const uint32_t convex_lanes = Bits(convex);
    const uint32_t penetrated = Bits(penetration_.Find(lattice_, *centre_, *heading_, convex));
    uint32_t begun = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const uint32_t bit = 1U << lane;
      const Invalid invalid = (sound_lanes & bit) == 0    ? Invalid::kDiverged
                              : (convex_lanes & bit) == 0 ? Invalid::kInverted
                              : (penetrated & bit) != 0   ? Invalid::kPenetrated
                                                          : Invalid::kNo;
      auto& [trial, score] = *lanes_[lane];
      score.Record({centre_[lane], velocity_[lane], heading_[lane], contact_[lane], work_[lane]},
                   invalid);
      if (!score.over()) continue;
      *trial.outcome = score.Result();
      Refill(lane);
      if (busy_[lane]) begun |= bit;
    }
    return begun;
  }

  void Control() {
    StoredMask awake{};
    StoredFloats* const inputs = brains_.inputs();
    for (int lane = 0; lane < kLanes; ++lane) {
      if (!busy_[lane] || lanes_[lane]->score.settling()) continue;
      awake.Set(lane, true);
      lanes_[lane]->score.Sense([&](int input, float value) { inputs[input][lane] = value; });
    }
    if (Any(*awake)) work_ = brains_.Control(*awake, lattice_);
  }

  const Rules& rules_;
  Lattice lattice_;
  Brains brains_;
  PenetrationCheck penetration_;
  TerrainContact terrain_;

  const Ground* ground_ = nullptr;
  std::span<const Trial> waiting_;
  std::array<std::optional<Lane>, kLanes> lanes_;
  StoredMask busy_{};

  // The parts of an `Observation`.
  StoredPoints centre_{};
  StoredPoints velocity_{};
  StoredPoints heading_{};
  StoredFloats contact_{};
  StoredFloats work_{};
};

Kernel* NewKernel(const Rules& rules) { return new LaneKernel(rules); }
int LanesOfTarget() { return kLanes; }
const char* NameOfTarget() { return hwy::TargetName(HWY_TARGET); }

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deme::voxel {

HWY_EXPORT(NewKernel);
HWY_EXPORT(LanesOfTarget);
HWY_EXPORT(NameOfTarget);

std::unique_ptr<Kernel> Kernel::Make(const Rules& rules) {
  return std::unique_ptr<Kernel>(HWY_DYNAMIC_DISPATCH(NewKernel)(rules));
}

int LaneCount() { return HWY_DYNAMIC_DISPATCH(LanesOfTarget)(); }
std::string_view InstructionSet() { return HWY_DYNAMIC_DISPATCH(NameOfTarget)(); }

}  // namespace deme::voxel
#endif
