"""Evolution Gym's helpers for bodies, under its names."""

import random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deme._arguments import whole
from deme._errors import InputError
from deme.gym._arrays import numbers, shaped

_MATERIALS = 5
_MUSCLES = [3, 4]
_MOST_TRIES = 100_000


def is_connected(robot: ArrayLike) -> bool:
    """Whether it has cells, and all are joined by their sides."""
    unreached = set(map(tuple, np.argwhere(numbers(robot, "robot", 2)).tolist()))
    if not unreached:
        return False
    reached = [unreached.pop()]
    for row, column in reached:
        beside = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        reached += beside & unreached
        unreached -= beside
    return not unreached


def has_actuator(robot: ArrayLike) -> bool:
    return len(get_actuator_indices(robot)) > 0


def get_actuator_indices(robot: ArrayLike) -> NDArray[np.intp]:
    """Its muscles in the order of the actions, as indexes into the flattened body."""
    return np.flatnonzero(np.isin(numbers(robot, "robot", 2), _MUSCLES))


def hashable(robot: ArrayLike) -> str:
    """Its codes as one text, row after row. Bodies of different shapes may have the same."""
    return "".join(str(int(code)) for code in numbers(robot, "robot", 2).flat)


def get_uniform(x: int) -> NDArray[np.float64]:
    """Equal chances for `x` choices."""
    count = whole(x, "x")
    return np.full(count, 1 / count)


def draw(pd: ArrayLike) -> int:
    """An index by these relative chances, as Evolution Gym draws it from Python's `random`."""
    chances = numbers(pd, "pd", 1)
    if (chances < 0).any() or not chances.any():
        raise InputError("no chance may be negative, and one must be above 0", "pd")
    return random.choices(range(len(chances)), chances.tolist())[0]


def get_full_connectivity(robot: ArrayLike) -> NDArray[np.int64]:
    """A column for each pair of filled neighbours, as indexes into the flattened body."""
    filled = numbers(robot, "robot", 2) != 0
    cells = np.arange(filled.size).reshape(filled.shape)
    lefts = cells[:, :-1][filled[:, :-1] & filled[:, 1:]]
    uppers = cells[:-1][filled[:-1] & filled[1:]]
    pairs = [(cell, cell + 1) for cell in lefts] + [(c, c + filled.shape[1]) for c in uppers]
    return np.array(sorted(pairs), dtype=np.int64).reshape(-1, 2).T


def sample_robot(
    robot_shape: tuple[int, int],
    pd: ArrayLike | None = None,
    *,
    rng: np.random.Generator | int | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A random joined body with a muscle, and its connections.

    Args:
        robot_shape: Its rows and columns.
        pd: The relative chances of the five materials. By default an empty cell is three times as
            likely as each other kind.
        rng: A generator or a seed. By default it draws from Python's `random`, and gives the bodies
            that Evolution Gym gives after the same `random.seed`.
    """
    if np.shape(robot_shape) != (2,):
        raise InputError("expected the numbers of rows and columns, such as (5, 5)", "robot_shape")
    shape = [whole(side, "robot_shape", most=10) for side in robot_shape]
    chances = shaped([3, 1, 1, 1, 1] if pd is None else pd, "pd", (_MATERIALS,))
    if (chances < 0).any() or not chances[_MUSCLES].any():
        raise InputError("no chance may be negative, and a muscle must have one", "pd")
    generator = None if rng is None else np.random.default_rng(rng)
    for _ in range(_MOST_TRIES):
        cells = (
            random.choices(range(_MATERIALS), chances.tolist(), k=shape[0] * shape[1])
            if generator is None
            else generator.choice(_MATERIALS, shape, p=chances / chances.sum())
        )
        body = np.array(cells, dtype=np.int64).reshape(shape)
        if has_actuator(body) and is_connected(body):
            return body, get_full_connectivity(body)
    raise InputError(f"none of {_MOST_TRIES:,} bodies was joined; make empty cells rarer", "pd")
