#pragma once

// A trained brain by itself, as a list of 32-bit floats:
//  - the version of this form, which is 1;
//  - `Settings::action_repeat`, and `Settings::extra_inputs` as 0 or 1;
//  - the routine, in the form of routine.h;
//  - each input's mean, and then each input's scale;
//  - the actor's weights;
//  - the logarithm of each output's standard deviation, which only further training needs.

#include <span>
#include <vector>

#include "core/models/creatures/ppo/agent.h"
#include "core/models/creatures/ppo/settings.h"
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
  // Whether its network adds nothing to its routine.
  bool is_blank() const;

  int action_repeat;
  bool extra_inputs;
  Routine routine;
  std::span<const float> means;
  std::span<const float> scales;
  std::span<const float> actor;
  std::span<const float> log_stds;
};

// An actor with the agent's normalisers and noise, on top of a routine, as numbers.
std::vector<float> PolicyOf(const Agent& agent, std::span<const float> actor,
                            const Settings& settings, const Routine& routine);

// Drives one episode by a policy's mean actions.
class Pilot {
 public:
  // The episode has just been reset. It and the policy's numbers must outlive this.
  Pilot(const Layout& layout, Policy policy, const gym::Task& task, const gym::Episode& episode,
        const voxel::Noise& noise = {{}, {}});

  // For an episode that is under way, and is due a decision: the actions of its last step.
  void CarryOn(std::span<const double> actions) { actions_.assign(actions.begin(), actions.end()); }

  // Once before each step, in the standard float mode.
  void Act(std::span<double> actions);

 private:
  void Decide();

  Policy policy_;
  bool has_network_;
  const gym::Episode& episode_;
  voxel::Noise noise_;
  Wiring wiring_;
  Network actor_;
  std::vector<float> inputs_;
  // The network's last outputs, and the muscles' last actions.
  std::vector<float> outputs_;
  std::vector<double> actions_;
};

}  // namespace deme::ppo
