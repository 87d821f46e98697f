"""Arguments that have an item for each robot, or one that all robots share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from deme._errors import InputError
from deme.gym._arrays import several

Batch = ArrayLike | Sequence[ArrayLike]


class Item(NamedTuple):
    # What errors call it.
    key: str
    value: Any


def arrays_in(value: Any, key: str, axes: int) -> Item | list[Item]:
    """One shared array of that many axes, or a list with each robot's. None is checked yet."""
    items = several(value, key)
    if isinstance(value, np.ndarray) and value.dtype != object:
        is_shared = value.ndim == axes or (value.ndim < axes and len(items) > 0)
    else:
        is_shared = len(items) > 0 and all(i is not None and _depth(i) < axes for i in items)
    return Item(key, value) if is_shared else listed(items, key)


def listed(items: Sequence[Any], key: str) -> list[Item]:
    return [Item(f"{key}[{i}]", item) for i, item in enumerate(items)]


def paired(
    bodies: Item | list[Item], others: Item | list[Item], key: str
) -> list[tuple[Item, Item]]:
    """Each robot's body, and its item of the argument `key`."""
    if isinstance(bodies, Item):
        return [(bodies, other) for other in ([others] if isinstance(others, Item) else others)]
    if isinstance(others, Item):
        return [(body, Item(f"{key} for {body.key}", others.value)) for body in bodies]
    if len(others) != len(bodies):
        raise InputError(f"has {len(others)} items for {len(bodies)} bodies", key)
    return list(zip(bodies, others, strict=True))


def _depth(value: Any) -> int:
    """As `numpy.ndim`, also where rows have different lengths."""
    depth = 0
    while isinstance(value, list | tuple) and value and depth < 4:
        value, depth = value[0], depth + 1
    return depth + (0 if isinstance(value, list | tuple) and value else np.ndim(value))
