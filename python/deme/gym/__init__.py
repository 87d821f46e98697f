"""Evolution Gym's 32 tasks. Importing this registers each with Gymnasium as `deme/NAME`.

>>> env = gymnasium.make("deme.gym:deme/Walker-v0", body=body)
>>> scores = deme.gym.evaluate("Walker-v0", bodies, actions)
>>> table = deme.gym.train("Walker-v0", bodies, steps=200_000)
"""

import gymnasium

from deme.gym._bodies import (
    draw,
    get_actuator_indices,
    get_full_connectivity,
    get_uniform,
    has_actuator,
    hashable,
    is_connected,
    sample_robot,
)
from deme.gym._creature import Creature
from deme.gym._env import TaskEnv
from deme.gym._evaluate import count_weights, evaluate
from deme.gym._scene import TASKS
from deme.gym._simulator import Simulator
from deme.gym._step_limit import RegisteredLimit
from deme.gym._train import train
from deme.gym._vector import TaskVectorEnv

__all__ = [
    "TASKS",
    "Creature",
    "Simulator",
    "TaskEnv",
    "TaskVectorEnv",
    "count_weights",
    "draw",
    "evaluate",
    "get_actuator_indices",
    "get_full_connectivity",
    "get_uniform",
    "has_actuator",
    "hashable",
    "is_connected",
    "sample_robot",
    "train",
]

for _task, _steps in TASKS.items():
    gymnasium.register(
        f"deme/{_task}",
        entry_point="deme.gym:TaskEnv",
        vector_entry_point="deme.gym:TaskVectorEnv",
        max_episode_steps=RegisteredLimit(_steps),
        kwargs={"task": _task},
    )
