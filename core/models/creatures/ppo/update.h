#pragma once

// Proximal policy optimisation (Schulman et al., 2017): from a rollout to better parameters.

#include <optional>
#include <span>
#include <vector>

#include "core/math/watch.h"
#include "core/models/creatures/ppo/agent.h"
#include "core/models/creatures/ppo/rollout.h"
#include "core/models/creatures/ppo/settings.h"

namespace deme::ppo {

// Generalised advantage estimation (Schulman et al., 2016). Sets each decision's `advantage` and
// `value_target`.
void EstimateAdvantages(const Settings& settings, std::span<Decision> decisions);

// Means over the decisions of a minibatch, or over the minibatches of an update.
struct Diagnostics {
  double loss = 0;
  // The estimate (ratio - 1) - log(ratio) of the divergence from the rollout's policy.
  double kl = 0;
  double clip_fraction = 0;
  double entropy = 0;
  // Of the value targets, by the values before the update. A minibatch has none.
  double explained_variance = 0;

  void Add(const Diagnostics& other, double weight);
};

class Updater {
 public:
  // `outputs` are those that drive a muscle.
  Updater(const Settings& settings, const Layout& layout, std::vector<size_t> outputs,
          const Kernels& kernels);

  // `random` deals the minibatches. Nothing, once `watch.Pulse()` is false.
  std::optional<Diagnostics> Update(Rollout& rollout, double learning_rate, Random& random,
                                    Agent& agent, Watch& watch);

  // The loss on the listed decisions, whose advantages are known. It leaves its `gradient()`.
  Diagnostics Loss(const Rollout& rollout, std::span<const size_t> minibatch, const Agent& agent);
  const std::vector<float>& gradient() const { return gradient_; }

 private:
  void Descend(double learning_rate, Agent& agent);

  Settings settings_;
  std::vector<size_t> outputs_;
  Kernels kernels_;
  Network actor_;
  Network critic_;
  std::vector<float> gradient_;
  // Of a minibatch.
  std::vector<float> inputs_;
  std::vector<float> by_means_;
  std::vector<float> by_values_;
};

// Fisher and Yates's shuffle, which the standard library's need not be.
void Shuffle(std::span<size_t> order, Random& random);

}  // namespace deme::ppo
