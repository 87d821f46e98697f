"""Trains a walker on deme/Walker-v0 with Stable-Baselines3's PPO, and saves its policy.

Usage: train_walker.py POLICY.npz [STEPS]
"""

import sys

import gymnasium
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

BODY = np.array(
    [[3, 3, 3, 3, 3], [3, 3, 3, 3, 3], [3, 3, 0, 3, 3], [3, 3, 0, 3, 3], [3, 3, 0, 3, 3]]
)


def make_walker() -> gymnasium.Env[np.ndarray, np.ndarray]:
    # With Evolution Gym, this would be gymnasium.make("Walker-v0", body=BODY).
    env = gymnasium.make("deme.gym:deme/Walker-v0", body=BODY)
    # PPO's first actions lie around 0.
    return gymnasium.wrappers.RescaleAction(env, np.float64(-1), np.float64(1))


def main(out: str, steps: str = "200000") -> None:
    envs = VecNormalize(make_vec_env(make_walker, n_envs=8, seed=1))
    model = PPO("MlpPolicy", envs, n_steps=256, batch_size=256, n_epochs=5, seed=1, device="cpu")
    model.learn(int(steps))

    # Plain arrays, so that the Python that has Evolution Gym needs no PyTorch.
    first, _, second, _ = model.policy.mlp_extractor.policy_net
    arrays = {"body": BODY, "mean": envs.obs_rms.mean, "variance": envs.obs_rms.var}
    for index, layer in enumerate((first, second, model.policy.action_net)):
        arrays[f"weights{index}"] = layer.weight.detach().numpy()
        arrays[f"biases{index}"] = layer.bias.detach().numpy()
    arrays["spread"] = model.policy.log_std.detach().exp().numpy()
    np.savez(out, **arrays)


if __name__ == "__main__":
    main(*sys.argv[1:])
