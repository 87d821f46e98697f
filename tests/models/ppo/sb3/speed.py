"""Times deme's trainer and Stable-Baselines3 on Walker-v0. It prints NAME VALUE lines."""

import subprocess
import sys

import trainers
from trainers import POINT_STEPS, WALKER, by_deme, by_sb3


def on_evolution_gym(points):
    # Evolution Gym prints lines of its own.
    command = [sys.executable, "-B", "-W", "ignore", trainers.__file__, "evogym.envs:Walker-v0"]
    said = subprocess.check_output([*command, str(points * POINT_STEPS)], text=True)
    return float(said.split()[-1])


if __name__ == "__main__":
    ours = by_deme("Walker-v0", WALKER, 10, seed=1).steps_a_second
    print("deme:_steps_a_second", round(ours))
    for name, speed in {
        "Evolution_Gym": on_evolution_gym(1),
        "deme.gym": by_sb3("deme.gym:deme/Walker-v0", WALKER, 5, seed=1).steps_a_second,
    }.items():
        print(f"Stable-Baselines3_on_{name}:_steps_a_second", round(speed))
        print(f"deme:_times_Stable-Baselines3_on_{name}", round(ours / speed, 1))
