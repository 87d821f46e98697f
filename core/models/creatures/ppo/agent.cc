#include "core/models/creatures/ppo/agent.h"

#include <algorithm>
#include <cmath>

namespace deme::ppo {

bool AreWithin(std::span<const float> numbers, float bound) {
  return std::ranges::all_of(numbers, [bound](float number) { return std::abs(number) <= bound; });
}

bool IsSound(const Agent& agent) {
  const auto is_square = [](double number) { return number >= 0 && std::isfinite(number); };
  const auto is_power = [](double number) { return number >= 0 && number <= 1; };
  return AreWithin(agent.parameters, kLargestWeight) &&
         AreWithin(agent.first_moments, kLargestWeight) &&
         std::ranges::all_of(agent.second_moments, is_square) && is_power(agent.beta1_power) &&
         is_power(agent.beta2_power) && std::ranges::all_of(agent.inputs, &Moments::IsSound) &&
         agent.returns.IsSound();
}

void CopyOutput(size_t from, size_t to, Agent& agent) {
  const NetworkShape shape = agent.layout.actor();
  const Parts<float> parts = agent.parts();
  for (size_t row = shape.weights_before(NetworkShape::kLayers - 1); row < shape.weights();
       row += shape.outputs) {
    parts.actor[row + to] = parts.actor[row + from];
  }
  parts.log_stds[to] = parts.log_stds[from];
}

}  // namespace deme::ppo
