"""One training by deme or by Stable-Baselines3, at the same settings, in processor time.

Usage: trainers.py ENVIRONMENT STEPS, such as evogym.envs:Walker-v0 or deme.gym:deme/Walker-v0.
It prints Stable-Baselines3's steps a second there.
"""

import sys
import time
from dataclasses import dataclass

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

WALKER = [[3, 3, 3, 3, 3], [3, 3, 3, 3, 3], [3, 3, 0, 3, 3], [3, 3, 0, 3, 3], [3, 3, 0, 3, 3]]

# The recipe of Evolution Gym's paper, with a level rate and without the clipping of values, which
# the two programs define differently.
SHARED = {
    "n_steps": 128,
    "n_epochs": 4,
    "batch_size": 128,
    "learning_rate": 2.5e-4,
    "gamma": 0.99,
    "gae_lambda": 0.95,
    "clip_range": 0.1,
    "ent_coef": 0.01,
    "max_grad_norm": 0.5,
}
N_ENVS = 4
HIDDEN_UNITS = 64
# Of half the squared error, where Stable-Baselines3 has the whole.
VF_COEF = 0.5
# All that Stable-Baselines3 lacks is turned off.
ONLY_DEME = {
    "preset": "evogym",
    "action_repeat": 1,
    "extra_inputs": False,
    "anneal_steps": 0,
    "clip_range_vf": 0,
    "start_noise": 0,
    "patience": 0,
    "end_at_penetration": False,
}
# The steps of one point of a curve, which are 20 updates.
POINT_STEPS = 10_240


@dataclass
class Training:
    # For each point, the mean score of the episodes that ended in it, with their noise.
    curve: np.ndarray
    steps_a_second: float


def by_deme(task, body, points, seed, **changes):
    import deme

    ppo = SHARED | ONLY_DEME | {"n_envs": N_ENVS, "hidden_units": HIDDEN_UNITS, "vf_coef": VF_COEF}
    ppo |= {"log_std_init": 0, "eval_steps": POINT_STEPS} | changes
    search = {"task": task, "algorithm": "ppo", "body": body, "ppo": ppo, "checks": False}
    start = time.process_time()
    results = deme.run({"seed": seed, "evolution": search | {"generations": points - 1}}, threads=1)
    # Its trials and its result folder take time, and count for no steps.
    speed = points * POINT_STEPS / (time.process_time() - start)
    return Training(results.series.training_score.to_numpy(), speed)


def by_sb3(environment, body, points, seed):
    def make():
        env = gymnasium.make(environment, body=np.array(body))
        around_rest = gymnasium.spaces.Box(-0.4, 0.6, env.action_space.shape)
        return gymnasium.wrappers.TransformAction(env, lambda action: action + 1, around_rest)

    torch.set_num_threads(1)
    envs = VecNormalize(make_vec_env(make, N_ENVS, seed), gamma=SHARED["gamma"])
    layers = [HIDDEN_UNITS] * 2
    model = PPO(
        "MlpPolicy",
        envs,
        **SHARED,
        vf_coef=VF_COEF / 2,
        policy_kwargs={"net_arch": {"pi": layers, "vf": layers}, "log_std_init": 0},
        stats_window_size=POINT_STEPS,
        seed=seed,
        device="cpu",
    )
    curve = []
    start = time.process_time()
    for _ in range(points):
        model.learn(POINT_STEPS, reset_num_timesteps=False)
        curve.append(np.mean([episode["r"] for episode in model.ep_info_buffer]))
        model.ep_info_buffer.clear()
    return Training(np.array(curve), points * POINT_STEPS / (time.process_time() - start))


if __name__ == "__main__":
    points = max(1, round(int(sys.argv[2]) / POINT_STEPS))
    print(round(by_sb3(sys.argv[1], WALKER, points, seed=1).steps_a_second))
