"""One robot in a task, as a Gymnasium environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from deme._arguments import AnyPath, whole
from deme._errors import InputError
from deme.gym._arrays import Numbers, actions_shaped
from deme.gym._bodies import get_actuator_indices
from deme.gym._robots import METADATA, Camera, Robots, chosen_draws
from deme.gym._scene import LARGEST_SEED, Content, find_scene
from deme.gym._step_limit import note_step

_NOT_RESTING = np.zeros(1, dtype=bool)


class TaskEnv(gymnasium.Env[Numbers, Numbers]):
    """Takes Evolution Gym's arguments. As there, `gymnasium.make` adds the step limit.

    Args:
        body: Rows of material codes, the top row first.
        connections: If given, they must join all neighbours.
        render_mode: "rgb_array", or its other name "img".
        render_options: The picture's `width` and `height`.
        task: One of `TASKS`.
        worlds: The folder of Evolution Gym's world files, if it is not found by itself.
        world: A world file, or its content, in place of the task's own.
        rules: What an experiment has at `evolution.rules`, or a file with that. A step's `info`
            then has the `measures` so far and, once the episode has terminated, its `ending`.
    """

    metadata = METADATA

    def __init__(
        self,
        body: ArrayLike,
        connections: ArrayLike | None = None,
        render_mode: str | None = None,
        render_options: Mapping[str, Any] | None = None,
        *,
        task: str,
        worlds: AnyPath | None = None,
        world: Content | None = None,
        rules: Content | None = None,
    ) -> None:
        self._robots = Robots(find_scene(task, worlds, world, rules), {"body": body}, threads=1)
        self._muscles = get_actuator_indices(body)
        self._steps = 0
        self._robots.check_connections(0, connections, "connections")
        self._camera = Camera(render_mode, render_options)
        self.render_mode = render_mode
        self.action_space = self._robots.action_space()
        self.observation_space = self._robots.observation_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Numbers, dict[str, Any]]:
        seed = None if seed is None else whole(seed, "seed", 0, LARGEST_SEED)
        super().reset(seed=seed)
        self._robots.reset({0: seed}, self.np_random, chosen_draws(options))
        self._steps = 0
        return self._robots.observe()[0], {}

    def step(self, action: ArrayLike) -> tuple[Numbers, float, bool, bool, dict[str, Any]]:
        row = actions_shaped(action, "action", self._robots.action_shape[1:])
        observations, rewards, ended = self._robots.episodes.step(row[np.newaxis], _NOT_RESTING)
        self._steps += 1
        rules = self._robots.rules
        info: dict[str, Any] = {}
        if rules["given"] and ended[0]:
            info["ending"] = self._robots.episodes.ending(0)
        if rules["measures"]:
            info["measures"] = {name: float(of[0]) for name, of in self._robots.measures().items()}
        note_step(has_own_limit=rules["steps"] is not None)
        truncated = rules["steps"] is not None and self._steps >= rules["steps"]
        return observations[0], float(rewards[0]), bool(ended[0]), truncated, info

    def get_actuator_indices(self, robot_name: str = "robot") -> NDArray[np.intp]:
        """The muscles in the order of the actions, as indexes into the flattened body."""
        if robot_name != "robot":
            raise InputError(f"a task's robot is `robot`, and not {robot_name!r}", "robot_name")
        return self._muscles.copy()

    def render(self) -> Any:
        return self._camera.draw(self._robots, 0) if self.render_mode else None
