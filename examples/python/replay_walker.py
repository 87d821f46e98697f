"""Prints the mean score of train_walker.py's policy in deme or in Evolution Gym itself.

Usage: replay_walker.py POLICY.npz deme.gym:deme/Walker-v0
       replay_walker.py POLICY.npz evogym.envs:Walker-v0
"""

import sys

import gymnasium
import numpy as np

EPISODES = 10


def act(policy: dict[str, np.ndarray], observation: np.ndarray, noise: np.ndarray) -> np.ndarray:
    values = np.clip((observation - policy["mean"]) / np.sqrt(policy["variance"] + 1e-8), -10, 10)
    for layer in (0, 1):
        values = np.tanh(policy[f"weights{layer}"] @ values + policy[f"biases{layer}"])
    drive = policy["weights2"] @ values + policy["biases2"] + policy["spread"] * noise
    return np.asarray(1.1 + np.clip(drive, -1, 1) / 2)


def main(file: str, name: str) -> None:
    policy = dict(np.load(file))
    env = gymnasium.make(name, body=policy["body"])
    scores = []
    for episode in range(EPISODES):
        # The policy is random, and makes the same draws in both programs.
        random = np.random.RandomState(episode)
        observation, _ = env.reset(seed=episode)
        score, over = 0.0, False
        while not over:
            action = act(policy, observation, random.randn(len(policy["spread"])))
            observation, reward, terminated, truncated, _ = env.step(action)
            score, over = score + float(reward), terminated or truncated
        scores.append(score)
    print(f"{np.mean(scores):.3f} ± {np.std(scores, ddof=1):.3f} in {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
