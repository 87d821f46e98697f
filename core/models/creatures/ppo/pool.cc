#include "core/models/creatures/ppo/pool.h"

#include <algorithm>
#include <cmath>

namespace deme::ppo {
namespace {

// The critic chases values that move, and overshoots with more.
constexpr double kMostCriticMomentum = 0.5;

// A copy whose body lacks an input has not counted it, and so has no say.
template <typename Pick>
Moments PooledMoments(std::span<const Agent> copies, const Pick& pick) {
  Moments sums;
  double most = 0;
  for (const Agent& copy : copies) {
    const Moments& own = pick(copy);
    sums = {sums.count + own.count, sums.mean + own.count * own.mean,
            sums.variance + own.count * own.variance};
    most = std::max(most, own.count);
  }
  if (sums.count == 0) return kUnseen;
  return {std::min(most, kInheritedCount), sums.mean / sums.count, sums.variance / sums.count};
}

}  // namespace

void Pool(std::span<const Agent> copies, Agent& agent, std::span<float> velocity) {
  const auto share = 1 / static_cast<float>(copies.size());
  // The mean of more copies is less noisy, and so bears a longer step.
  const double momentum = 1 - 0.6 / std::sqrt(static_cast<double>(copies.size()));
  const size_t first_of_critic = agent.parameters.size() - agent.parts().critic.size();
  for (size_t i = 0; i < velocity.size(); ++i) {
    float change = 0;
    float square = 0;
    for (const Agent& copy : copies) {
      change += share * (copy.parameters[i] - agent.parameters[i]);
      square += share * copy.second_moments[i];
    }
    const auto kept = static_cast<float>(
        i < first_of_critic ? momentum : std::min(momentum, kMostCriticMomentum));
    velocity[i] = kept * velocity[i] + change;
    agent.parameters[i] = std::clamp(agent.parameters[i] + change + kept * velocity[i],
                                     -kLargestWeight, kLargestWeight);
    agent.second_moments[i] = square;
  }
  for (float& log_std : agent.parts().log_stds) {
    log_std = std::clamp(log_std, kLeastLogStd, kMostLogStd);
  }
  agent.beta1_power = copies.front().beta1_power;
  agent.beta2_power = copies.front().beta2_power;
  for (size_t i = 0; i < agent.inputs.size(); ++i) {
    agent.inputs[i] = PooledMoments(copies, [i](const Agent& copy) { return copy.inputs[i]; });
  }
  agent.returns = PooledMoments(copies, [](const Agent& copy) { return copy.returns; });
}

}  // namespace deme::ppo
