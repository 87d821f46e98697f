"""The physics alone: objects, actions and positions, with no task."""

from collections.abc import Mapping
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deme import _native
from deme._arguments import text, whole, wrong_type
from deme._errors import InputError
from deme.gym._arrays import Numbers, actions_shaped, numbers, shaped
from deme.gym._bodies import has_actuator
from deme.gym._scene import Content, _json_or_path


class Simulator:
    """Named objects that move, and every state that they have been in.

    Objects are placed in voxels. All else is in world units, in which a voxel is 0.1 long, and y is
    up. A `time` counts steps, and is the present by default. Wrong input raises `InputError` and
    changes nothing.

    Args:
        world: A world file, or its content, whose objects are added in the order of their names.
    """

    def __init__(self, world: Content | None = None) -> None:
        self._sandbox = _native.Sandbox()
        if (content := _json_or_path(world, "world")) is not None:
            self._sandbox.add_world(content)

    def __copy__(self) -> NoReturn:
        raise TypeError("a Simulator cannot be copied; use go_back to return to a state")

    def add(
        self, name: str, body: ArrayLike, x: float, y: float, connections: ArrayLike | None = None
    ) -> None:
        """Adds an object, which is a robot if it has a muscle. It is at rest at all earlier times.

        Args:
            name: One that no other object has.
            body: Rows of material codes, the top row first.
            x, y: The voxel of the lower left corner of those rows.
            connections: A column for each pair of joined neighbours, as indexes into the flattened
                body. By default all are joined.
        """
        codes = numbers(body, "body", 2)
        joins = None
        if connections is not None:
            pairs = numbers(connections, "connections", 2)
            joins = shaped(pairs, "connections", (2, pairs.shape[1])).T.tolist()
        place = (_number(x, "x"), _number(y, "y"))
        self._sandbox.add(text(name, "name"), codes, joins, place, has_actuator(codes))

    @property
    def names(self) -> list[str]:
        """Those of all objects, in the order in which they were added."""
        return self._sandbox.names()

    @property
    def time(self) -> int:
        """The number of steps so far."""
        return self._sandbox.time()

    def muscles(self, name: str) -> int:
        """How many actions the object takes. They follow its cells, row by row from the top."""
        return self._sandbox.muscles(text(name, "name"))

    def corners(self, name: str) -> NDArray[np.int64]:
        """A row for each filled cell: four rows of `positions`, clockwise from its top left."""
        return self._sandbox.corners(text(name, "name"))

    def step(self, actions: Mapping[str, ArrayLike] | None = None) -> str | None:
        """Moves everything on by one step.

        Args:
            actions: By robot, the share of its natural length that each muscle aims for. Actions
                start at 1 and hold until they are given again. Tasks clamp them to 0.6 to 1.6, but
                this does not.

        Returns:
            None, or "collapsed" or "diverged" for a step that failed. Then `time` stays as it was.
        """
        if actions is not None:
            if not isinstance(actions, Mapping):
                raise wrong_type(actions, "actions", "a dict of robots' actions")
            rows = {name: self._checked_actions(name, row) for name, row in actions.items()}
            for name, row in rows.items():
                self._sandbox.drive(name, row)
        return self._sandbox.step()

    def positions(self, name: str | None = None, time: int | None = None) -> Numbers:
        """A row with x and y for each point of the object, or of all objects."""
        return self._sandbox.positions(_name_or_all(name), self._checked_time(time))

    def velocities(self, name: str | None = None, time: int | None = None) -> Numbers:
        """As `positions`, in world units a second. A step lasts 0.003 s."""
        return self._sandbox.velocities(_name_or_all(name), self._checked_time(time))

    def orientation(self, name: str, time: int | None = None) -> float:
        """How far the object has turned anticlockwise since time 0, from 0 to 2π."""
        return self._sandbox.orientation(text(name, "name"), self._checked_time(time))

    def move(self, name: str, dx: float, dy: float) -> None:
        """Shifts an object, even a fixed one, and keeps its motion. The past is unchanged."""
        self._sandbox.move(text(name, "name"), _number(dx, "dx"), _number(dy, "dy"))

    def go_back(self, time: int = 0, *, exact: bool = True) -> None:
        """Returns to that time and forgets all later ones. The latest actions still hold.

        Args:
            exact: Whether the same actions then give the same bits again. Without it this is
                Evolution Gym's `revert`, after which contacts differ slightly for one substep.
        """
        self._sandbox.go_back(self._checked_time(time), bool(exact))

    def render(
        self, centre: ArrayLike, size: ArrayLike = (4, 2), pixels: tuple[int, int] = (600, 300)
    ) -> NDArray[np.uint8]:
        """A picture of the present, as rows of red, green and blue. It needs no display.

        Args:
            centre, size: The x and y of the middle of the view, and its width and height.
            pixels: The picture's width and height.
        """
        shaped(pixels, "pixels", (2,))
        return self._sandbox.picture(
            shaped(centre, "centre", (2,)).tolist(),
            shaped(size, "size", (2,)).tolist(),
            [whole(side, "pixels", most=self._sandbox.MAX_PIXELS) for side in pixels],
            [True] * 4,
        )

    def _checked_time(self, time: int | None) -> int:
        return self.time if time is None else whole(time, "time", 0, self.time)

    def _checked_actions(self, name: str, row: ArrayLike) -> Numbers:
        if not (muscles := self.muscles(name)):
            raise InputError(f'"{name}" is not a robot', "actions")
        return actions_shaped(row, f"actions.{name}", (muscles,))


def _name_or_all(name: str | None) -> str | None:
    return None if name is None else text(name, "name")


def _number(value: float, key: str) -> float:
    if np.ndim(value) != 0:
        raise wrong_type(value, key, "a number")
    return float(numbers([value], key, 1)[0])
