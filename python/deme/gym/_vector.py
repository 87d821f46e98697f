"""Many robots in a task, as a Gymnasium vector environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from deme._arguments import AnyPath, thread_count, whole
from deme._errors import InputError
from deme.gym._arrays import Numbers, actions_shaped, several
from deme.gym._robots import METADATA, Camera, Robots, chosen_draws
from deme.gym._scene import LARGEST_SEED, TASKS, Content, find_scene
from deme.gym._step_limit import RegisteredLimit

Flags = NDArray[np.bool_]

_MOST_ENVS = 100_000


class TaskVectorEnv(VectorEnv[Numbers, Numbers, NDArray[Any]]):
    """Steps all its robots in one call, on several threads and without the GIL.

    Where bodies differ, rows are as long as the longest: further observations are 0, and further
    actions unused.

    Args:
        body: One body for all `num_envs` environments.
        connections: That body's, or a list with those of each of `bodies`.
        bodies: In place of `body`, one for each environment.
        threads: By default as many as this process may use.
        max_episode_steps: By default the task's limit. With `rules.steps`, the lower holds.
        autoreset_mode: As in Gymnasium's own. By default a robot whose episode is over is reset by
            the next step, which ignores its action.

    The rest are as for `TaskEnv`.

    Attributes:
        action_sizes, observation_sizes: How much of its row each robot uses.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        body: ArrayLike | None = None,
        connections: Any = None,
        render_mode: str | None = None,
        render_options: Mapping[str, Any] | None = None,
        *,
        task: str,
        bodies: Sequence[ArrayLike] | NDArray[Any] | None = None,
        num_envs: int = 1,
        threads: int | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        worlds: AnyPath | None = None,
        world: Content | None = None,
        rules: Content | None = None,
    ) -> None:
        self.autoreset_mode = _mode_of(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        scene = find_scene(task, worlds, world, rules)
        named = _named_bodies(body, bodies, whole(num_envs, "num_envs", most=_MOST_ENVS))
        self._robots = Robots(scene, named, thread_count(threads))
        self.num_envs = len(named)
        if bodies is None:
            self._robots.check_connections(0, connections, "connections")
        elif connections is not None:
            for i, each in enumerate(self._one_each(connections, "connections")):
                self._robots.check_connections(i, each, f"connections[{i}]")
        self._camera = Camera(render_mode, render_options)
        self.render_mode = render_mode
        self._step_limit: int = self._robots.rules["steps"] or TASKS[scene.task]
        if not isinstance(max_episode_steps, RegisteredLimit | None):
            limit = whole(max_episode_steps, "max_episode_steps")
            self._step_limit = min(limit, self._robots.rules["steps"] or limit)

        self.action_sizes = np.array(self._robots.episodes.action_sizes)
        self.observation_sizes = np.array(self._robots.episodes.observation_sizes)
        self.single_action_space = self._robots.action_space()
        self.single_observation_space = self._robots.observation_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._steps = np.zeros(self.num_envs, dtype=np.int64)
        self._over: Flags | None = None

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Numbers, dict[str, Any]]:
        """Environment i gets `seed + i`, or its own seed from a list.

        With the option `reset_mask`, only those that it marks are reset.
        """
        draws = chosen_draws(options, "reset_mask")
        mask = self._mask_of((options or {}).get("reset_mask"))
        if self._over is None and not mask.all():
            raise ResetNeeded("call reset() for all environments before resetting some")
        if seed is None:
            seeds: list[Any] = [None] * self.num_envs
        elif isinstance(seed, Sequence | np.ndarray):
            seeds = self._one_each(seed, "seed")
            seeds = [None if one is None else whole(one, "seed", 0, LARGEST_SEED) for one in seeds]
        else:
            first = whole(seed, "seed", 0, LARGEST_SEED)
            if mask.all():  # A new generator would change the draws of the others.
                super().reset(seed=first)
            seeds = [first + i for i in range(self.num_envs)]
        chosen = {i: seeds[i] for i in np.flatnonzero(mask).tolist()}
        self._robots.reset(chosen, self.np_random, draws)
        self._steps[mask] = 0
        self._over = ~mask if self._over is None else self._over & ~mask
        return self._robots.observe(), {}

    def step(self, actions: ArrayLike) -> tuple[Numbers, Numbers, Flags, Flags, dict[str, Any]]:
        if self._over is None:
            raise ResetNeeded("call reset() before step()")
        rows = actions_shaped(actions, "actions", self._robots.action_shape)
        if self._over.any():
            if self.autoreset_mode == AutoresetMode.DISABLED:
                over = np.flatnonzero(self._over).tolist()
                raise ResetNeeded(f"the episodes of environments {over} are over; reset them")
            self._restart(self._over)
        observations, rewards, ended = self._robots.episodes.step(rows, self._over)
        self._steps += ~self._over
        terminated, truncated = ended.astype(bool), self._steps >= self._step_limit
        self._over = terminated | truncated
        if self.autoreset_mode != AutoresetMode.SAME_STEP or not self._over.any():
            return observations, rewards, terminated, truncated, self._info(terminated)

        final = {"final_info": self._info(terminated, self._over), "_final_info": self._over.copy()}
        for i in np.flatnonzero(self._over).tolist():
            self._add_info(final, {"final_obs": observations[i]}, i)
        self._restart(self._over)
        self._over = np.zeros(self.num_envs, dtype=bool)
        info = final | self._info(self._over)
        return self._robots.observe(), rewards, terminated, truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(self._camera.draw(self._robots, i) for i in range(self.num_envs))

    def _restart(self, mask: Flags) -> None:
        self._robots.reset(dict.fromkeys(np.flatnonzero(mask).tolist()), self.np_random)
        self._steps[mask] = 0

    def _info(self, terminated: Flags, among: Flags | bool = True) -> dict[str, Any]:
        """As Gymnasium gathers those of single environments, with a mask beside each key."""
        info: dict[str, Any] = {}
        if self._robots.rules["given"]:
            for i in np.flatnonzero(terminated).tolist():
                self._add_info(info, {"ending": self._robots.episodes.ending(i)}, i)
        if self._robots.rules["measures"] and (stepped := (self._steps > 0) & among).any():
            measures = {
                name: np.where(stepped, of, 0) for name, of in self._robots.measures().items()
            }
            info["measures"] = measures | {f"_{name}": stepped for name in measures}
            info["_measures"] = stepped
        return info

    def _mask_of(self, given: Any) -> Flags:
        if given is None:
            return np.ones(self.num_envs, dtype=bool)
        flags = self._one_each(given, "options.reset_mask")
        if not all(isinstance(flag, bool | np.bool_) for flag in flags):
            raise InputError("expected True or False for each environment", "options.reset_mask")
        return np.array(flags)

    def _one_each(self, value: object, key: str) -> list[Any]:
        items = several(value, key)
        if len(items) != self.num_envs:
            raise InputError(f"has {len(items)} items for {self.num_envs} environments", key)
        return items


def _mode_of(given: object) -> AutoresetMode:
    try:
        return AutoresetMode(given)
    except ValueError:
        names = ", ".join(repr(mode.value) for mode in AutoresetMode)
        raise InputError(f"expected an AutoresetMode or one of {names}", "autoreset_mode") from None


def _named_bodies(body: object, bodies: object, num_envs: int) -> dict[str, Any]:
    if (body is None) == (bodies is None):
        raise InputError("give either `body`, or `bodies` with one for each environment")
    if bodies is None:
        # A fault shows in the first.
        return {"body": body} | {f"copy {i}": body for i in range(1, num_envs)}
    listed = several(bodies, "bodies")
    # 1 is what `gymnasium.make_vec` passes by default.
    if not listed or num_envs not in (1, len(listed)):
        raise InputError(f"has {len(listed)} bodies, but num_envs is {num_envs}", "bodies")
    return {f"bodies[{i}]": each for i, each in enumerate(listed)}
