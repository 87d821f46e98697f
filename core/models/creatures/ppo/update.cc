#include "core/models/creatures/ppo/update.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/math/exponential.h"
#include "core/models/creatures/ppo/gaussian.h"

namespace deme::ppo {
namespace {

// Keeps a gradient finite when the policy has moved very far from the rollout's.
constexpr double kMostLogRatio = 20;

// A part of the loss for one decision, and its derivative.
struct Term {
  double loss;
  double slope;
};

// The clipped surrogate objective. Its slope is by the logarithm of the ratio.
Term PolicyLoss(double ratio, double advantage, double clip_range) {
  const double unclipped = -advantage * ratio;
  const double clipped = -advantage * std::clamp(ratio, 1 - clip_range, 1 + clip_range);
  return clipped > unclipped ? Term{clipped, 0} : Term{unclipped, unclipped};
}

// Half the squared error, which gains nothing from a change of the value beyond `clip_range`.
Term ValueLoss(double value, const Decision& decision, double clip_range) {
  const double error = value - decision.value_target;
  const double clipped_error =
      std::clamp(value, decision.value - clip_range, decision.value + clip_range) -
      decision.value_target;
  if (clip_range > 0 && std::abs(clipped_error) > std::abs(error)) {
    return {0.5 * clipped_error * clipped_error, 0};
  }
  return {0.5 * error * error, error};
}

Moments MomentsOf(std::span<const Decision> decisions, double Decision::* number) {
  Moments moments;
  for (const Decision& decision : decisions) moments.Add(decision.*number);
  return moments;
}

}  // namespace

void EstimateAdvantages(const Settings& settings, std::span<Decision> decisions) {
  for (size_t i = decisions.size(); i-- > 0;) {
    Decision& now = decisions[i];
    const double future = now.sequel == Sequel::kTerminated ? 0 : now.next_value;
    now.advantage = now.reward + settings.gamma * future - now.value;
    const size_t next = i + settings.n_envs;
    if (now.sequel == Sequel::kGoesOn && next < decisions.size()) {
      now.advantage += settings.gamma * settings.gae_lambda * decisions[next].advantage;
    }
    now.value_target = now.value + now.advantage;
  }
}

void Diagnostics::Add(const Diagnostics& other, double weight) {
  loss += weight * other.loss;
  kl += weight * other.kl;
  clip_fraction += weight * other.clip_fraction;
  entropy += weight * other.entropy;
  explained_variance += weight * other.explained_variance;
}

Updater::Updater(const Settings& settings, const Layout& layout, std::vector<size_t> outputs,
                 const Kernels& kernels)
    : settings_(settings),
      outputs_(std::move(outputs)),
      kernels_(kernels),
      actor_(layout.actor(), kernels, settings.extra_inputs ? 0 : layout.extra_inputs()),
      critic_(layout.critic(), kernels, settings.extra_inputs ? 0 : layout.extra_inputs()),
      gradient_(Parts<float>::Size(layout)) {}

std::optional<Diagnostics> Updater::Update(Rollout& rollout, double learning_rate, Random& random,
                                           Agent& agent, Watch& watch) {
  const std::span<Decision> decisions = rollout.decisions;
  EstimateAdvantages(settings_, decisions);
  const Moments advantages = MomentsOf(decisions, &Decision::advantage);
  const Moments targets = MomentsOf(decisions, &Decision::value_target);
  for (Decision& decision : decisions) {
    decision.advantage = (decision.advantage - advantages.mean) * advantages.scale();
  }

  Diagnostics mean = {.explained_variance =
                          targets.variance > 0 ? 1 - advantages.variance / targets.variance : 0};
  std::vector<size_t> order(decisions.size());
  std::iota(order.begin(), order.end(), 0);
  for (int epoch = 0; epoch < settings_.n_epochs; ++epoch) {
    Shuffle(order, random);
    for (std::span<const size_t> rest = order; !rest.empty();) {
      if (!watch.Pulse()) return std::nullopt;
      const size_t size = std::min<size_t>(settings_.batch_size, rest.size());
      mean.Add(Loss(rollout, rest.first(size), agent),
               static_cast<double>(size) / static_cast<double>(order.size() * settings_.n_epochs));
      Descend(learning_rate, agent);
      rest = rest.subspan(size);
    }
  }
  return mean;
}

Diagnostics Updater::Loss(const Rollout& rollout, std::span<const size_t> minibatch,
                          const Agent& agent) {
  const size_t inputs = agent.layout.inputs();
  const size_t cells = agent.layout.cells();
  inputs_.resize(minibatch.size() * inputs);
  for (size_t i = 0; i < minibatch.size(); ++i) {
    std::copy_n(&rollout.inputs[minibatch[i] * inputs], inputs, &inputs_[i * inputs]);
  }
  const std::span<const float> means = actor_.Forward(agent.parts().actor, inputs_);
  const std::span<const float> values = critic_.Forward(agent.parts().critic, inputs_);
  const Gaussian gaussian(agent.parts().log_stds, outputs_);

  const Parts<float> gradient(agent.layout, gradient_);
  by_means_.assign(means.size(), 0);
  by_values_.resize(values.size());
  std::ranges::fill(gradient.log_stds, 0);
  for (const size_t output : outputs_) {
    gradient.log_stds[output] = static_cast<float>(-settings_.ent_coef);
  }
  Diagnostics mean = {.loss = -settings_.ent_coef * gaussian.entropy(),
                      .entropy = gaussian.entropy()};
  const double share = 1 / static_cast<double>(minibatch.size());
  for (size_t i = 0; i < minibatch.size(); ++i) {
    const Decision& decision = rollout.decisions[minibatch[i]];
    const float* actions = &rollout.actions[minibatch[i] * cells];
    const double log_ratio =
        std::min(gaussian.LogProbability(&means[i * cells], actions) - decision.log_probability,
                 kMostLogRatio);
    const double ratio = Exponential(log_ratio);
    const Term policy = PolicyLoss(ratio, decision.advantage, settings_.clip_range);
    const Term value = ValueLoss(values[i], decision, settings_.clip_range_vf);

    gaussian.AddGradient(&means[i * cells], actions, share * policy.slope, &by_means_[i * cells],
                         gradient.log_stds.data());
    by_values_[i] = static_cast<float>(share * settings_.vf_coef * value.slope);
    mean.Add({.loss = policy.loss + settings_.vf_coef * value.loss,
              .kl = (ratio - 1) - log_ratio,
              .clip_fraction = std::abs(ratio - 1) > settings_.clip_range ? 1.0 : 0.0},
             share);
  }
  actor_.Backward(by_means_, gradient.actor);
  critic_.Backward(by_values_, gradient.critic);
  return mean;
}

void Updater::Descend(double learning_rate, Agent& agent) {
  const double norm = std::sqrt(double{kernels_.sum_of_squares(gradient_)});
  agent.beta1_power *= AdamStep::kBeta1;
  agent.beta2_power *= AdamStep::kBeta2;
  kernels_.adam(
      {.gradient_scale = static_cast<float>(std::min(1.0, settings_.max_grad_norm / (norm + 1e-6))),
       .step_size = static_cast<float>(learning_rate / (1 - agent.beta1_power)),
       .root_correction = static_cast<float>(1 / std::sqrt(1 - agent.beta2_power)),
       .gradient = gradient_,
       .first_moments = agent.first_moments,
       .second_moments = agent.second_moments,
       .parameters = agent.parameters});
  for (float& log_std : agent.parts().log_stds) {
    log_std = std::clamp(log_std, kLeastLogStd, kMostLogStd);
  }
}

void Shuffle(std::span<size_t> order, Random& random) {
  for (size_t left = order.size(); left > 1; --left) {
    std::swap(order[left - 1], order[random.Below(left)]);
  }
}

}  // namespace deme::ppo
