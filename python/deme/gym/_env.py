"""One robot in a task, as a Gymnasium environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from deme._arguments import AnyPath, whole
from deme.gym._arrays import Numbers, shaped
from deme.gym._robots import METADATA, Camera, Robots, chosen_draws
from deme.gym._scene import LARGEST_SEED, find_scene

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
    ) -> None:
        self._robots = Robots(find_scene(task, worlds), {"body": body}, threads=1)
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
        self._robots.reset(0, seed, self.np_random, chosen_draws(options))
        return self._robots.observe()[0], {}

    def step(self, action: ArrayLike) -> tuple[Numbers, float, bool, bool, dict[str, Any]]:
        row = shaped(action, "action", self._robots.action_shape[1:])
        observations, rewards, ended = self._robots.episodes.step(row[np.newaxis], _NOT_RESTING)
        return observations[0], float(rewards[0]), bool(ended[0]), False, {}

    def render(self) -> Any:
        return self._camera.draw(self._robots, 0) if self.render_mode else None
