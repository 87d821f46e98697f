"""Checks arguments before they reach the native module, so that errors name them."""

import numbers
import os
from pathlib import Path

from deme import _native
from deme._errors import InputError

AnyPath = str | os.PathLike[str]
LARGEST_COUNT = 2**63 - 1


def wrong_type(value: object, key: str, expected: str) -> InputError:
    found = "None" if value is None else f"a value of type {type(value).__name__}"
    return InputError(f"expected {expected}, but found {found}", key)


def whole(value: object, key: str, least: int = 1, most: int = LARGEST_COUNT) -> int:
    if not isinstance(value, numbers.Integral) or isinstance(value, bool):
        raise wrong_type(value, key, "a whole number")
    if not least <= int(value) <= most:
        raise InputError(f"must be from {least} to {most}, but is {value}", key)
    return int(value)


def text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(value, key, "text")
    return value.encode(errors="replace").decode()  # Lone surrogates have no UTF-8.


def path(value: object, key: str) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(value, key, "a path")
    name = os.fsdecode(value)
    if not name or "\0" in name:
        raise InputError(f"{name!r} is no path", key)
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises for an unknown user.)


def thread_count(threads: object) -> int:
    if threads is None:
        return _native.default_threads()
    return whole(threads, "threads", most=_native.MAX_THREADS)
