"""A task under its rules, in its world."""

import functools
import json
import os
import types
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from deme import _native
from deme._arguments import AnyPath, path, text, wrong_type
from deme._errors import InputError
from deme._worlds import worlds_folder

# Each task's step limit.
TASKS = types.MappingProxyType(_native.tasks())

LARGEST_SEED = 2**64 - 1

# What an experiment has at a key, or a file that holds that.
Content = Mapping[str, Any] | AnyPath


@dataclass(frozen=True)
class Scene:
    """It holds the content of every file, so that a pickle needs none."""

    task: str
    settings: bytes

    def native(self) -> _native.Scene:
        return _prepared(self.settings)


@functools.lru_cache(maxsize=64)
def _prepared(settings: bytes) -> _native.Scene:
    return _native.Scene(settings)


def find_scene(
    task: str, worlds: AnyPath | None, world: Content | None = None, rules: Content | None = None
) -> Scene:
    name = _native.task_name(text(task, "task").removeprefix("deme/"))
    folder = worlds_folder() if worlds is None else path(worlds, "worlds")
    settings = _native.task_settings(
        name,
        b"" if folder is None else os.fsencode(folder),
        worlds is not None,
        _json_or_path(world, "world"),
        _json_or_path(rules, "rules"),
    )
    return Scene(name, settings)


def _json_or_path(value: object, key: str) -> str | bytes | None:
    if value is None:
        return None
    if isinstance(value, Mapping):
        try:
            return json.dumps(value, allow_nan=False, default=_as_json)
        except (TypeError, ValueError) as error:
            raise InputError(str(error), key) from None
    if isinstance(value, str | os.PathLike):
        return os.fsencode(path(value, key))
    raise wrong_type(value, key, "a dict or a path")


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's values.
        return value.tolist()
    raise TypeError(f"expected numbers, texts, lists and dicts, but found a {type(value).__name__}")
