#pragma once

#include <span>
#include <vector>

#include "core/models/creatures/ppo/moments.h"
#include "core/models/creatures/ppo/wiring.h"

namespace deme::ppo {

// The three parts of a list of parameters, or of their gradient.
template <typename Float>
struct Parts {
  static size_t Size(const Layout& layout) {
    return layout.actor().weights() + layout.cells() + layout.critic().weights();
  }

  Parts(const Layout& layout, std::span<Float> all)
      : actor(all.first(layout.actor().weights())),
        log_stds(all.subspan(actor.size(), layout.cells())),
        critic(all.last(layout.critic().weights())) {}

  std::span<Float> actor;
  std::span<Float> log_stds;
  std::span<Float> critic;
};

// Training holds each output's log standard deviation between these.
inline constexpr float kLeastLogStd = -5;
inline constexpr float kMostLogStd = 2;

// All that has been learned, which a child inherits.
struct Agent {
  explicit Agent(const Layout& of)
      : layout(of),
        parameters(Parts<float>::Size(of)),
        first_moments(parameters.size()),
        second_moments(parameters.size()),
        inputs(of.inputs(), kUnseen) {}

  Parts<float> parts() { return {layout, parameters}; }
  Parts<const float> parts() const { return {layout, parameters}; }

  Layout layout;
  std::vector<float> parameters;

  // Adam's. The powers are of its betas, to the number of its steps.
  std::vector<float> first_moments;
  std::vector<float> second_moments;
  double beta1_power = 1;
  double beta2_power = 1;

  // The normalisers, of each input and of discounted returns.
  std::vector<Moments> inputs;
  Moments returns = kUnseen;
};

// Whether none is NaN, or further from 0 than that.
bool AreWithin(std::span<const float> numbers, float bound);

// Whether a training could have left it so. Ask this of any that comes from outside.
bool IsSound(const Agent& agent);

// Makes one cell's muscle do what another's does.
void CopyOutput(size_t from, size_t to, Agent& agent);

}  // namespace deme::ppo
