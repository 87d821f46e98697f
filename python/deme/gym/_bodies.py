"""Evolution Gym's two helpers for bodies, under its names."""

import random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deme import _native
from deme._arguments import whole
from deme._errors import InputError
from deme.gym._arrays import numbers, shaped

_MATERIALS = 5
_FIRST_MUSCLE = 3
_MOST_TRIES = 100_000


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
    if (chances < 0).any() or not chances[_FIRST_MUSCLE:].any():
        raise InputError("no chance may be negative, and a muscle must have one", "pd")
    generator = None if rng is None else np.random.default_rng(rng)
    for _ in range(_MOST_TRIES):
        cells = (
            random.choices(range(_MATERIALS), chances.tolist(), k=shape[0] * shape[1])
            if generator is None
            else generator.choice(_MATERIALS, shape, p=chances / chances.sum())
        )
        body = np.array(cells, dtype=np.int64).reshape(shape)
        if (body >= _FIRST_MUSCLE).any() and _native.is_joined(body.astype(np.float64)):
            return body, get_full_connectivity(body)
    raise InputError(f"none of {_MOST_TRIES:,} bodies was joined; make empty cells rarer", "pd")
