#include "core/models/creatures/ppo/policy.h"

#include <algorithm>
#include <cmath>

#include "core/models/creatures/ppo/moments.h"

namespace deme::ppo {
namespace {

constexpr float kPolicyVersion = 1;
constexpr size_t kHeadSize = 3;

bool AreWithin(std::span<const float> numbers, float bound) {
  return std::ranges::all_of(numbers, [bound](float number) { return std::abs(number) <= bound; });
}

}  // namespace

size_t Policy::Size(const Layout& layout) {
  return kHeadSize + 2 * layout.inputs() + layout.actor().weights() + layout.cells();
}

bool Policy::IsSound(const Layout& layout, std::span<const float> numbers) {
  if (numbers.size() != Size(layout) || numbers[0] != kPolicyVersion) return false;
  const float repeat = numbers[1];
  if (!(repeat >= 1 && repeat <= kMaxActionRepeat) || repeat != std::floor(repeat)) return false;
  if (numbers[2] != 0 && numbers[2] != 1) return false;
  const Policy policy = In(layout, numbers);
  return AreWithin(numbers, kLargestSignal) && AreWithin(policy.actor, kLargestWeight) &&
         std::ranges::all_of(policy.scales, [](float scale) { return scale > 0; });
}

Policy Policy::In(const Layout& layout, std::span<const float> numbers) {
  return {.action_repeat = static_cast<int>(numbers[1]),
          .extra_inputs = numbers[2] != 0,
          .means = numbers.subspan(kHeadSize, layout.inputs()),
          .scales = numbers.subspan(kHeadSize + layout.inputs(), layout.inputs()),
          .actor = numbers.subspan(kHeadSize + 2 * layout.inputs(), layout.actor().weights()),
          .log_stds = numbers.last(layout.cells())};
}

std::vector<float> Policy::Blank(const Layout& layout) {
  return Policy{.action_repeat = 1,
                .extra_inputs = false,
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
  for (const std::span<const float> part : {means, scales, actor, log_stds}) {
    numbers.insert(numbers.end(), part.begin(), part.end());
  }
  return numbers;
}

Pilot::Pilot(const Layout& layout, std::span<const float> policy, const gym::Task& task,
             const gym::Episode& episode, const voxel::Noise& noise)
    : policy_(Policy::In(layout, policy)),
      episode_(episode),
      noise_(noise),
      wiring_(layout, task, episode.mesh(), policy_.extra_inputs),
      actor_(layout.actor(), TunedKernels()),
      inputs_(layout.inputs()),
      held_(episode.muscles(), kRestingAction) {}

void Pilot::Act(std::span<double> actions) {
  const int step = episode_.outcome().steps;
  if (step % policy_.action_repeat == 0) {
    const std::span<double> values = wiring_.Read(episode_, held_);
    const std::vector<size_t>& inputs = wiring_.inputs();
    for (size_t i = 0; i < inputs.size(); ++i) {
      values[i] = Normalised(values[i], policy_.means[inputs[i]], policy_.scales[inputs[i]]);
    }
    noise_.AddToSenses(step, values);
    for (size_t i = 0; i < inputs.size(); ++i) inputs_[inputs[i]] = static_cast<float>(values[i]);
    wiring_.Drive(actor_.Forward(policy_.actor, inputs_), held_);
  }
  std::ranges::copy(held_, actions.begin());
}

}  // namespace deme::ppo
