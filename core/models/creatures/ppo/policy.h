#pragma once

// A trained brain by itself, as a list of 32-bit floats:
//  - the version of this form, which is 1;
//  - `Settings::action_repeat`, and `Settings::extra_inputs` as 0 or 1;
//  - each input's mean, and then each input's scale;
//  - the actor's weights;
//  - the logarithm of each output's standard deviation, which only further training needs.

#include <span>
#include <vector>

#include "core/models/creatures/ppo/wiring.h"
#include "core/models/creatures/voxel/noise.h"

namespace deme::ppo {

inline constexpr int kMaxActionRepeat = 100;

// The parts of such a list, which must outlive this.
struct Policy {
  static size_t Size(const Layout& layout);
  // Whether this version can run it. No sum in its network can then overflow.
  static bool IsSound(const Layout& layout, std::span<const float> numbers);
  // Requires that.
  static Policy In(const Layout& layout, std::span<const float> numbers);
  // One that has learned nothing, and leaves every muscle at rest.
  static std::vector<float> Blank(const Layout& layout);

  std::vector<float> Numbers() const;
  bool is_blank() const;

  int action_repeat;
  bool extra_inputs;
  std::span<const float> means;
  std::span<const float> scales;
  std::span<const float> actor;
  std::span<const float> log_stds;
};

// Drives one episode by a policy's mean actions.
class Pilot {
 public:
  // The episode has just been reset. It and the policy's numbers must outlive this.
  Pilot(const Layout& layout, std::span<const float> policy, const gym::Task& task,
        const gym::Episode& episode, const voxel::Noise& noise = {{}, {}});

  // Once before each step, in the standard float mode.
  void Act(std::span<double> actions);

 private:
  Policy policy_;
  const gym::Episode& episode_;
  voxel::Noise noise_;
  Wiring wiring_;
  Network actor_;
  std::vector<float> inputs_;
  std::vector<double> held_;
};

}  // namespace deme::ppo
