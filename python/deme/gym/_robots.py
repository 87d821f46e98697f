"""What the single environment and the vector environment share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from deme import _native
from deme._arguments import whole, wrong_type
from deme._errors import InputError
from deme.gym._arrays import Numbers, numbers, several
from deme.gym._scene import LARGEST_SEED, Scene

METADATA = {"render_modes": ["rgb_array", "img"], "render_fps": 50}
# Evolution Gym's. The picture has no background or grid to hide, and the others must be false.
_ALWAYS_MET = ("hide_background", "hide_grid")
_NEVER_MET = ("verbose", "hide_edges", "hide_voxels")


class Robots:
    """Bodies in one task, each in an episode of its own. A pickle holds their actions so far."""

    def __init__(self, scene: Scene, bodies: Mapping[str, Any], threads: int) -> None:
        """`bodies` are by the names that errors give them."""
        self._scene = scene
        self._grids = {key: numbers(body, key, 2).copy() for key, body in bodies.items()}
        self._threads = min(threads, len(bodies))
        # The seed, the episode's number under it, and any draws that were chosen.
        self._starts: list[tuple[int, int, Sequence[int]] | None] = [None] * len(bodies)
        # Whether each robot's next episode follows on from its last, under the same seed.
        self._follows_on = [False] * len(bodies)
        # The environment's generator, and its state after the last reset.
        self._random: tuple[np.random.Generator, str] | None = None
        self._build()

    def _build(self) -> None:
        scene = self._scene.native()
        self.rules = scene.own_rules()
        self._bodies = [scene.body(grid, key) for key, grid in self._grids.items()]
        self.episodes = _native.Episodes(scene, self._bodies, self._threads)
        self.action_shape = (len(self._bodies), max(self.episodes.action_sizes))

    def action_space(self) -> Space[Any]:
        return Box(0.6, 1.6, self.action_shape[1:], np.float64)

    def observation_space(self) -> Space[Any]:
        most = 1e30 if self.rules["senses_formula"] else 100.0
        return Box(-most, most, (max(self.episodes.observation_sizes),), np.float64)

    def check_connections(self, index: int, connections: Any, key: str) -> None:
        if connections is None:
            return
        # A body of one cell has none, in an array of any shape.
        is_empty = len(several(connections, key)) == 0
        listed = np.empty((2, 0)) if is_empty else numbers(connections, key, 2)
        self._bodies[index].check_connections(listed, key)

    def reset(
        self,
        seeds: Mapping[int, int | None],
        random: np.random.Generator,
        draws: Sequence[int] = (),
    ) -> None:
        """Resets the robots that `seeds` has, by their indexes.

        A seed's episodes are the replicates of an experiment with that seed. Once the user has
        replaced or moved the generator, it draws new seeds.
        """
        if self._random != _mark_of(random):
            self._follows_on = [False] * len(self._starts)
        for index, seed in seeds.items():
            if seed is not None:
                start = (seed & LARGEST_SEED, 0, draws)
            elif self._follows_on[index] and (last := self._starts[index]):
                start = (last[0], last[1] + 1, draws)
            else:
                start = (int(random.integers(2**63)), 0, draws)
            self.episodes.reset(index, *start)
            self._starts[index] = start
            self._follows_on[index] = True
        self._random = _mark_of(random)

    def measures(self) -> dict[str, Numbers]:
        """Each robot's, over its episode so far."""
        return dict(zip(self.rules["measures"], self.episodes.measures().T, strict=True))

    def observe(self) -> Numbers:
        everyone = np.ones(len(self._bodies), dtype=bool)
        return self.episodes.step(np.zeros(self.action_shape), everyone)[0]

    def __getstate__(self) -> dict[str, Any]:
        names = ("_scene", "_grids", "_threads", "_starts", "_follows_on", "_random")
        kept = {name: vars(self)[name] for name in names}
        return kept | {"histories": [self.episodes.history(i) for i in range(len(self._bodies))]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        histories: list[Numbers] = state.pop("histories")
        vars(self).update(state)
        self._build()
        lengths = np.array([len(history) for history in histories])
        actions = np.zeros((lengths.max(), *self.action_shape))
        for index, (start, history) in enumerate(zip(self._starts, histories, strict=True)):
            self.episodes.reset(index, *(start or (0, 0, ())))
            actions[: len(history), index, : history.shape[1]] = history
        for step, rows in enumerate(actions):
            self.episodes.step(rows, lengths <= step)


class Camera:
    """Draws robots as `render_mode` and `render_options` ask."""

    def __init__(self, mode: str | None, options: Mapping[str, Any] | None) -> None:
        if mode not in (None, "rgb_array", "img"):
            raise InputError(f"expected `rgb_array` or `img`, but found {mode!r}", "render_mode")
        known = _options(options, "render_options", ("width", "height", *_ALWAYS_MET, *_NEVER_MET))
        if known and mode is None:
            raise InputError("has no effect without a `render_mode`", "render_options")
        for name in filter(known.get, _NEVER_MET):
            raise InputError("deme's pictures do not have that option", f"render_options.{name}")
        self._width = whole(known.get("width", 600), "render_options.width", 16, 4096)
        self._height = whole(
            known.get("height", self._width // 2), "render_options.height", 8, 4096
        )

    def draw(self, robots: Robots, index: int) -> NDArray[np.uint8]:
        return robots.episodes.picture(index, self._width, self._height)


def _mark_of(random: np.random.Generator) -> tuple[np.random.Generator, str]:
    # As text, since a state may hold arrays.
    return random, str(random.bit_generator.state)


def chosen_draws(options: Mapping[str, Any] | None, *others: str) -> list[int]:
    """Those of `reset`'s options, which may have these others too."""
    known = _options(options, "options", ("draws", *others))
    draws = several(known.get("draws", ()), "options.draws")
    return [whole(draw, "options.draws", -1000, 1000) for draw in draws]


def _options(options: object, key: str, known: tuple[str, ...]) -> Mapping[str, Any]:
    if not isinstance(options, Mapping | None):
        raise wrong_type(options, key, "a dict")
    for name in options or {}:
        if name not in known:
            raise InputError(f"there is no such option; see {', '.join(known)}", f"{key}.{name}")
    return options or {}
