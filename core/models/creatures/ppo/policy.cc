#include "core/models/creatures/ppo/policy.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/math/float_mode.h"

namespace deme::ppo {
namespace {

constexpr float kPolicyVersion = 1;
constexpr size_t kHeadSize = 3;

}  // namespace

size_t Policy::Size(const Layout& layout) {
  return kHeadSize + Routine::Size(layout.cells()) + 2 * layout.inputs() +
         layout.actor().weights() + layout.cells();
}

bool Policy::IsSound(const Layout& layout, std::span<const float> numbers) {
  if (numbers.size() != Size(layout) || numbers[0] != kPolicyVersion) return false;
  const float repeat = numbers[1];
  if (!(repeat >= 1 && repeat <= kMaxActionRepeat) || repeat != std::floor(repeat)) return false;
  if (numbers[2] != 0 && numbers[2] != 1) return false;
  if (!Routine::IsSound(layout.cells(), numbers.subspan(kHeadSize))) return false;
  const Policy policy = In(layout, numbers);
  return AreWithin(numbers, kLargestSignal) && AreWithin(policy.actor, kLargestWeight) &&
         std::ranges::all_of(policy.scales, [](float scale) { return scale > 0; });
}

Policy Policy::In(const Layout& layout, std::span<const float> numbers) {
  const std::span<const float> network = numbers.subspan(kHeadSize + Routine::Size(layout.cells()));
  return {.action_repeat = static_cast<int>(numbers[1]),
          .extra_inputs = numbers[2] != 0,
          .routine = Routine::In(layout.cells(), numbers.subspan(kHeadSize)),
          .means = network.first(layout.inputs()),
          .scales = network.subspan(layout.inputs(), layout.inputs()),
          .actor = network.subspan(2 * layout.inputs(), layout.actor().weights()),
          .log_stds = numbers.last(layout.cells())};
}

std::vector<float> Policy::Blank(const Layout& layout) {
  return Policy{.action_repeat = 1,
                .extra_inputs = false,
                .routine = Routine::Still(layout.cells()),
                .means = std::vector<float>(layout.inputs(), 0),
                .scales = std::vector<float>(layout.inputs(), 1),
                .actor = std::vector<float>(layout.actor().weights(), 0),
                .log_stds = std::vector<float>(layout.cells(), 0)}
      .Numbers();
}

bool Policy::is_blank() const { return AreWithin(actor, 0); }

std::vector<float> Policy::Numbers() const {
  std::vector<float> numbers = {kPolicyVersion, static_cast<float>(action_repeat),
                                extra_inputs ? 1.0F : 0.0F};
  const std::vector<float> waves = routine.Numbers();
  for (const std::span<const float> part : {std::span(waves), means, scales, actor, log_stds}) {
    numbers.insert(numbers.end(), part.begin(), part.end());
  }
  return numbers;
}

std::vector<float> PolicyOf(const Agent& agent, std::span<const float> actor,
                            const Settings& settings, const Routine& routine) {
  const StandardFloatMode float_mode;
  std::vector<float> means;
  std::vector<float> scales;
  for (const Moments& input : agent.inputs) {
    means.push_back(static_cast<float>(input.mean));
    scales.push_back(static_cast<float>(input.scale()));
  }
  return Policy{.action_repeat = settings.action_repeat,
                .extra_inputs = settings.extra_inputs,
                .routine = routine,
                .means = means,
                .scales = scales,
                .actor = actor,
                .log_stds = agent.parts().log_stds}
      .Numbers();
}

Pilot::Pilot(const Layout& layout, Policy policy, const gym::Task& task,
             const gym::Episode& episode, const voxel::Noise& noise)
    : policy_(std::move(policy)),
      has_network_(!policy_.is_blank()),
      episode_(episode),
      noise_(noise),
      wiring_(layout, task, episode.mesh(), policy_.extra_inputs, policy_.routine),
      actor_(layout.actor(), TunedKernels()),
      inputs_(layout.inputs()),
      outputs_(layout.cells()),
      actions_(episode.muscles(), kRestingAction) {}

void Pilot::Act(std::span<double> actions) {
  if (const int step = episode_.outcome().steps - policy_.routine.wait; step >= 0) {
    if (has_network_ && step % policy_.action_repeat == 0) Decide();
    wiring_.Drive(episode_, outputs_, actions_);
  }
  std::ranges::copy(actions_, actions.begin());
}

void Pilot::Decide() {
  const std::span<double> values = wiring_.Read(episode_, actions_);
  const std::vector<size_t>& inputs = wiring_.inputs();
  for (size_t i = 0; i < inputs.size(); ++i) {
    values[i] = Normalised(values[i], policy_.means[inputs[i]], policy_.scales[inputs[i]]);
  }
  noise_.AddToSenses(episode_.outcome().steps, values);
  for (size_t i = 0; i < inputs.size(); ++i) inputs_[inputs[i]] = static_cast<float>(values[i]);
  std::ranges::copy(actor_.Forward(policy_.actor, inputs_), outputs_.begin());
}

}  // namespace deme::ppo
