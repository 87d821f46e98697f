#pragma once

#include <algorithm>
#include <span>

#include "core/models/creatures/voxel/outcome.h"
#include "core/models/creatures/voxel/rules.h"

namespace deme::voxel {

// A body as a whole, at a control step.
struct Observation {
  Point centre;
  // In voxels per physics step.
  Point velocity;
  // The mean direction of the horizontal edges.
  Point heading;
  // The share of corners that touch the ground.
  float contact = 0;
  // What the latest commands added to stiffness times stretch squared. Only efficiency needs it.
  float work = 0;
};

// Follows one trial from control step to control step: what the brain senses, when the trial is
// over and what it has scored.
class Scorekeeper {
 public:
  // `ground` is null for the flat floor. Both must outlive this.
  Scorekeeper(const StepConstants& rules, const Ground* ground) : rules_(&rules), ground_(ground) {}

  // Takes the start, and then the end of each control step.
  void Record(const Observation& now, Invalid invalid) {
    ++step_;
    invalid_ = invalid;
    before_latest_ = reached_;
    if (invalid == Invalid::kDiverged) return;
    now_ = now;
    height_ = HeightAbove(now.centre.x);
    if (step_ <= rules_->settle_steps) {
      origin_ = now.centre;
    } else {
      reached_.distance = distance();
      reached_.rise = std::max(reached_.rise, now.centre.y - origin_.y);
      reached_.work += now.work;
      if (now.contact > 0) at_last_touch_ = reached_;
      contact_sum_ += now.contact;
      height_sum_ += height_;
    }
    fell_ =
        ground_ != nullptr &&
        now.centre.y < ground_->lowest_floor() - static_cast<float>(rules_->width + rules_->height);
  }

  // Writes the brain's inputs. Requires `!settling() && !over()`.
  void Sense(const Noise& noise, std::span<float> inputs) const {
    const float per_second = static_cast<float>(rules_->physics_rate) / kSensedSpeed;
    const auto [sine, cosine] = rules_->clock[step_ - rules_->settle_steps];
    inputs[0] = sine;
    inputs[1] = cosine;
    inputs[2] = now_.velocity.x * per_second;
    inputs[3] = now_.velocity.y * per_second;
    inputs[4] = now_.heading.x;
    inputs[5] = now_.heading.y;
    inputs[6] = now_.contact;
    inputs[7] = height_ / kSensedHeight;
    for (int input = kBaseInputs; input < rules_->brain.inputs; ++input) {
      const float ahead =
          static_cast<float>(rules_->width) / 2 + static_cast<float>(input - kBaseInputs + 1);
      inputs[input] = -HeightAbove(now_.centre.x + ahead) / kSensedHeight;
    }
    noise.AddToSenses(step_, inputs.subspan(kClockInputs));
  }

  int step() const { return step_; }
  int steps_left() const { return rules_->total_steps - step_; }
  bool settling() const { return step_ < rules_->settle_steps; }
  bool fell() const { return fell_; }
  bool over() const { return invalid_ != Invalid::kNo || fell_ || step_ == rules_->total_steps; }
  float time() const {
    return static_cast<float>(step_) / static_cast<float>(rules_->control_rate);
  }
  float distance() const { return now_.centre.x - origin_.x; }

  // So far, whether or not the trial is valid.
  float fitness() const { return FitnessOf(fell_ ? at_last_touch_ : reached_); }
  // Requires `over()`.
  Outcome Result() const;

 private:
  // The speed in voxels per second, and the height, that the brain senses as 1.
  static constexpr float kSensedSpeed = 4;
  static constexpr float kSensedHeight = 4;
  // On terrain, ground that is farther above or below the centre counts as this far.
  static constexpr float kHeightRange = 10;

  struct Achievement {
    float distance = 0;
    float rise = 0;
    double work = 0;
  };

  float FitnessOf(const Achievement& scored) const;

  // The centre's height above the ground at `x`.
  float HeightAbove(float x) const {
    const float y = now_.centre.y;
    if (ground_ == nullptr) return y;
    return std::clamp(y - ground_->FloorUnder({x, y}), -kHeightRange, kHeightRange);
  }

  const StepConstants* rules_;
  const Ground* ground_;
  int step_ = -1;
  Invalid invalid_ = Invalid::kNo;
  bool fell_ = false;
  Observation now_;
  float height_ = 0;
  Point origin_;
  Achievement reached_;
  Achievement before_latest_;
  Achievement at_last_touch_;
  double contact_sum_ = 0;
  double height_sum_ = 0;
};

// One outcome for a creature's trials on all terrains, in order. They may stop at an invalid one.
Outcome Combine(std::span<const Outcome> outcomes, TerrainScore score);

}  // namespace deme::voxel
