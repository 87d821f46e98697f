// Prints whole updates as JSON, with all that went into them, for compare.py.

#include <iostream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/models/creatures/ppo/training.h"

namespace deme::ppo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, hidden_units, n_envs, n_epochs, batch_size,
                                   learning_rate, gamma, gae_lambda, clip_range, clip_range_vf,
                                   ent_coef, vf_coef, max_grad_norm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Decision, reward, sequel, next_value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rollout, decisions, inputs, actions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Agent, parameters, first_moments, second_moments, beta2_power)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostics, loss, kl, clip_fraction, entropy,
                                   explained_variance)

namespace {

// Well into a training, and in which an episode ends.
nlohmann::json OneUpdate(const Settings& settings) {
  const gym::Scene scene(*gym::FindTask("Walker-v0"));
  const gym::Grid body = gym::Grid::FromDigits("33333|34143|30203|33033|40004");
  Training training({settings, &scene, body});
  Watch never;
  training.Train(10000, never);
  Agent before = training.agent();
  while (training.Train(training.steps() + 1, never)->episodes == 0) before = training.agent();

  std::vector<size_t> outputs;
  for (size_t cell = 0; cell < body.cells.size(); ++cell) {
    if (IsMuscle(body.cells[cell])) outputs.push_back(cell);
  }
  Rollout rollout = training.rollout();
  Agent after = before;
  Random random({}, 0);
  Random same = random;
  const Diagnostics diagnostics =
      *Updater(settings, after.layout, outputs, TunedKernels())
           .Update(rollout, settings.learning_rate, random, after, never);
  std::vector<std::vector<size_t>> orders;
  std::vector<size_t> order(rollout.decisions.size());
  std::iota(order.begin(), order.end(), 0);
  for (int epoch = 0; epoch < settings.n_epochs; ++epoch) {
    Shuffle(order, same);
    orders.push_back(order);
  }
  return {{"settings", settings},      {"outputs", outputs}, {"rollout", rollout},
          {"orders", orders},          {"before", before},   {"after", after},
          {"diagnostics", diagnostics}};
}

}  // namespace
}  // namespace deme::ppo

int main() {
  std::cout << nlohmann::json{{"defaults", deme::ppo::OneUpdate({})},
                              {"evogym", deme::ppo::OneUpdate(deme::ppo::kEvogymPreset)}};
}
