"""Checks arrays before they reach the native module."""

import contextlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deme._arguments import wrong_type
from deme._errors import InputError

Numbers = NDArray[np.float64]


def numbers(value: Any, key: str, axes: int) -> Numbers:
    """`value` as an array of finite numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError("expected an array of numbers, whose rows have one length", key) from None
    if array.dtype.kind not in "biuf":
        if array.ndim == 0:
            raise wrong_type(value, key, "an array of numbers")
        raise InputError(f"expected numbers, but the array's type is {array.dtype}", key)
    if array.ndim != axes:
        raise InputError(f"expected a {axes}-D array, but its shape is {array.shape}", key)
    array = np.ascontiguousarray(array, dtype=np.float64)
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0]
        raise InputError(f"must be finite, but is {array[tuple(place)]} at {place.tolist()}", key)
    return array


def shaped(value: Any, key: str, shape: tuple[int, ...]) -> Numbers:
    array = numbers(value, key, len(shape))
    if array.shape != shape:
        raise InputError(f"expected the shape {shape}, but found {array.shape}", key)
    return array


def actions_shaped(value: Any, key: str, shape: tuple[int, ...]) -> Numbers:
    """As `shaped`, but axes of length 1 do not count, since a policy's batch of one adds them."""
    if isinstance(value, np.ndarray) and value.shape == shape:
        return shaped(value, key, shape)
    with contextlib.suppress(ValueError):  # Rows of different lengths.
        if np.squeeze(value).shape == tuple(side for side in shape if side != 1):
            value = np.reshape(value, shape)
    return shaped(value, key, shape)


def several(value: Any, key: str) -> list[Any]:
    """The items of a list or an array."""
    try:
        if not isinstance(value, str | bytes | dict | set):
            return list(value)
    except TypeError:
        pass
    raise wrong_type(value, key, "a list or an array")
