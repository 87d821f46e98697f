"""Evolution Gym's 32 tasks. Importing this registers each with Gymnasium as `deme/NAME`.

>>> env = gymnasium.make("deme.gym:deme/Walker-v0", body=body)
>>> scores = deme.gym.evaluate("Walker-v0", bodies, actions)
"""

import gymnasium

from deme.gym._bodies import get_full_connectivity, sample_robot
from deme.gym._env import TaskEnv
from deme.gym._evaluate import count_weights, evaluate
from deme.gym._scene import TASKS
from deme.gym._step_limit import RegisteredLimit
from deme.gym._vector import TaskVectorEnv

__all__ = [
    "TASKS",
    "TaskEnv",
    "TaskVectorEnv",
    "count_weights",
    "evaluate",
    "get_full_connectivity",
    "sample_robot",
]

for _task, _steps in TASKS.items():
    gymnasium.register(
        f"deme/{_task}",
        entry_point="deme.gym:TaskEnv",
        vector_entry_point="deme.gym:TaskVectorEnv",
        max_episode_steps=RegisteredLimit(_steps),
        kwargs={"task": _task},
    )
