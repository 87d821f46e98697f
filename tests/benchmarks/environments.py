"""Times Walker-v0 in deme and in Evolution Gym, in processor time, on the same bodies and actions.

Usage: environments.py PYTHON, which has the evogym package. It prints NAME VALUE lines.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium
import numpy as np

BODIES = 16
STEPS = 500
ROUNDS = 5


def single_steps_a_second(name, bodies, actions):
    """Of whole episodes with their resets, through all of `gymnasium.make`'s wrappers."""
    seconds = steps = 0
    for body, table in zip(bodies, actions, strict=True):
        env = gymnasium.make(name, body=body)
        rows = table[:, : env.action_space.shape[0]].copy()
        start = time.process_time()
        env.reset()
        for row in rows:
            steps += 1
            if any(env.step(row)[2:4]):
                break
        seconds += time.process_time() - start
    return steps / seconds


def vector_steps_a_second(bodies, actions):
    envs = gymnasium.make_vec("deme/Walker-v0", bodies=bodies, threads=1)
    by_step = actions[:, :, : envs.action_sizes.max()].swapaxes(0, 1).copy()
    start = time.process_time()
    envs.reset()
    steps, resets = 0, 0
    for rows in by_step:
        steps += BODIES - resets
        resets = envs.step(rows)[2].sum()
    return steps / (time.process_time() - start)


def compare(evogym_python):
    import deme.gym

    random = np.random.default_rng(1)
    bodies = np.array(
        [deme.gym.sample_robot((5, 5), [1] * 5, rng=random)[0] for _ in range(BODIES)]
    )
    phases = random.uniform(0, 2 * np.pi, (BODIES, 1, 25))
    actions = 1.1 + 0.5 * np.sin(np.arange(STEPS)[:, np.newaxis] / 4 + phases)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "episodes.npz"
        np.savez(file, bodies=bodies, actions=actions)
        command = [evogym_python, "-I", "-W", "ignore", __file__, "--original", file]
        # Evolution Gym prints lines of its own.
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        original = float(file.with_suffix(".txt").read_text())
    print("Evolution_Gym:_steps_a_second", round(original))
    for name, measure in {
        "gymnasium.make": lambda: single_steps_a_second("deme/Walker-v0", bodies, actions),
        "gymnasium.make_vec": lambda: vector_steps_a_second(bodies, actions),
    }.items():
        speed = np.median([measure() for _ in range(ROUNDS)])
        print(f"{name}:_steps_a_second", round(speed))
        print(f"{name}:_times_Evolution_Gym", round(speed / original, 1))


if __name__ == "__main__":
    if sys.argv[1] == "--original":
        speed = single_steps_a_second("evogym.envs:Walker-v0", **np.load(sys.argv[2]))
        Path(sys.argv[2]).with_suffix(".txt").write_text(str(speed))
    else:
        compare(sys.argv[1])
