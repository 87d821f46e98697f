"""Times Evolution Gym's own tasks on its engine and on deme's, in processor time.

Run it with a Python that has both packages. It prints NAME VALUE lines.
"""

import contextlib
import os
import random
import statistics
import subprocess
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context

# The shortest episode has so many.
STEPS = 300


def seconds_a_step(task):
    """Of one random 5 by 5 body under sine waves, with its resets and Gymnasium's wrappers."""
    import evogym
    import gymnasium
    import numpy as np

    # It announces itself, and every collapse.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    warnings.simplefilter("ignore")
    random.seed(task)
    np.random.seed(1)
    env = gymnasium.make(task, body=evogym.sample_robot((5, 5))[0])
    phases = np.random.uniform(0, 2 * np.pi, env.action_space.shape)
    actions = 1.1 + 0.5 * np.sin(np.arange(STEPS)[:, np.newaxis] / 4 + phases)
    # The first step is checked at length.
    env.reset()
    env.step(actions[0])
    start = time.process_time()
    env.reset()
    for action in actions:
        if any(env.step(action)[2:4]):
            env.reset()
    return (time.process_time() - start) / STEPS


def time_tasks():
    import evogym.envs

    for task in evogym.BASELINE_ENV_NAMES:
        # Evolution Gym's engine can crash on Traverser-v0.
        with (
            contextlib.suppress(BrokenProcessPool),
            ProcessPoolExecutor(1, get_context("fork")) as pool,
        ):
            print(task, pool.submit(seconds_a_step, task).result(), flush=True)


def timed(*options):
    command = [sys.executable, "-B", *options, __file__, "--time"]
    lines = subprocess.check_output(command, text=True).splitlines()
    return {task: float(seconds) for task, seconds in map(str.split, lines)}


def compare():
    theirs, ours = timed(), timed("-m", "deme.evogym")
    ratios = {task: seconds / ours[task] for task, seconds in theirs.items()}
    for task, ratio in ratios.items():
        print(f"{task}:_microseconds_a_step_on_its_own_engine", round(1e6 * theirs[task]))
        print(f"{task}:_times_faster_on_deme", round(ratio, 1))
    print("Stand-in:_tasks", len(ratios))
    print("Stand-in:_geometric_mean", round(statistics.geometric_mean(ratios.values()), 1))
    print("Stand-in:_least", round(min(ratios.values()), 1))


if __name__ == "__main__":
    time_tasks() if sys.argv[1:] == ["--time"] else compare()
