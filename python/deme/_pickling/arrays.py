"""Finds the NumPy arrays that share memory."""

import itertools
import pickle
import sys
from collections.abc import Iterator
from typing import Any


def _place(array: Any) -> tuple[int, int, int]:
    """The addresses of an array's lowest byte, of its end, and of its first element."""
    first = array.__array_interface__["data"][0]
    spans = [(size - 1) * step for size, step in zip(array.shape, array.strides, strict=True)]
    low = first + sum(span for span in spans if span < 0)
    return low, low + sum(map(abs, spans)) + array.itemsize, first


def _overlapping(arrays: list[Any]) -> Iterator[tuple[int, int, list[Any]]]:
    """The start, end and arrays of each stretch of memory that several of them lie across."""
    start, end = 0, 0
    group: list[Any] = []
    for array in sorted(arrays, key=_place):
        low, high, _ = _place(array)
        if low >= end:
            if len(group) > 1:
                yield start, end, group
            start, group = low, []
        end = max(end, high)
        group.append(array)
    if len(group) > 1:
        yield start, end, group


class Views:
    """Keeps arrays that share memory doing so. A pickle would give each a copy."""

    def __init__(self, arrays: list[Any]) -> None:
        self._arrays = arrays  # So that no other comes to have the id of one.
        self.reduced: dict[int, Any] = {}
        for start, end, group in _overlapping(arrays):
            np = sys.modules["numpy"]
            is_plain = all(
                type(array) in (np.ndarray, np.memmap) and not array.dtype.hasobject
                for array in group
            )
            is_dense = is_plain and end - start <= sum(array.nbytes for array in group)
            pairs = itertools.combinations(group, 2)
            if not any(array.flags.writeable for array in group):
                continue
            if not is_dense and not any(np.shares_memory(*pair) for pair in pairs):
                continue
            if not is_plain:
                raise pickle.PicklingError(
                    "arrays that share memory, and hold objects or are of a subclass; use `.copy()`"
                )
            start -= start % 16  # They stay aligned.
            memory = bytearray(end - start)
            for array in group:
                view = array.shape, array.dtype, memory, _place(array)[2] - start, array.strides
                np.ndarray(*view)[...] = array
                self.reduced[id(array)] = np.ndarray, view
