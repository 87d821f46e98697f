#pragma once

#include <cstdint>
#include <optional>

namespace deme::ppo {

// The names are those of Stable-Baselines3, where it has the setting. A decision is one pass of the
// actor, whose action is then held for `action_repeat` of the task's steps.
struct Settings {
  // In each of the two hidden layers of the actor, and of the critic.
  int hidden_units = 64;
  int action_repeat = 6;
  // As in `Wiring`.
  bool extra_inputs = true;
  double log_std_init = -0.3;

  // An update learns from `n_steps` decisions in each of `n_envs` episodes.
  int n_envs = 2;
  int n_steps = 192;
  int n_epochs = 4;
  // Decisions in a minibatch. The last of an epoch may have fewer.
  int batch_size = 96;

  double learning_rate = 5e-4;
  // The rate falls in a line to 0 over this many of the task's steps; 0 keeps it as it is.
  int64_t anneal_steps = 0;
  double gamma = 0.97;
  double gae_lambda = 0.85;
  double clip_range = 0.2;
  // 0 leaves values unclipped.
  double clip_range_vf = 0;
  double ent_coef = 0.007;
  // Of half the squared error.
  double vf_coef = 0.5;
  double max_grad_norm = 0.5;

  // Each of the robot's points starts up to this many voxels from its place, on each axis.
  double start_noise = 1e-3;
  // An episode is cut short after this many steps without a rise of its score by `gain`; 0 is
  // never.
  int patience = 100;
  double gain = 0.1;
  // Whether a deep penetration ends an episode, so that nothing is earned by that flaw.
  bool end_at_penetration = true;
  // If set, an ending costs at most this share of the episode's score, so that a risk is worth
  // taking, and a collapse costs double, so that it is no way out. Only `codesign` sets it.
  std::optional<double> stake = std::nullopt;
};

// The recipe of Evolution Gym's paper (Bhatia et al., NeurIPS 2021).
inline constexpr Settings kEvogymPreset = {.action_repeat = 1,
                                           .extra_inputs = false,
                                           .log_std_init = 0,
                                           .n_envs = 4,
                                           .n_steps = 128,
                                           .n_epochs = 4,
                                           .batch_size = 128,
                                           .learning_rate = 2.5e-4,
                                           .anneal_steps = 10'000'000,
                                           .gamma = 0.99,
                                           .gae_lambda = 0.95,
                                           .clip_range = 0.1,
                                           .clip_range_vf = 0.1,
                                           .ent_coef = 0.01,
                                           .vf_coef = 0.5,
                                           .max_grad_norm = 0.5,
                                           .start_noise = 0,
                                           .patience = 0,
                                           .end_at_penetration = false};

}  // namespace deme::ppo
