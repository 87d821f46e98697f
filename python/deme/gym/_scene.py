"""A task in its world."""

import functools
import types
from dataclasses import dataclass

from deme import _native
from deme._arguments import AnyPath, path, text
from deme._errors import InputError
from deme._worlds import worlds_folder

# Each task's step limit.
TASKS = types.MappingProxyType({name: steps for name, (steps, _) in _native.tasks().items()})
_BUILT_IN = {name for name, (_, built_in) in _native.tasks().items() if built_in}

LARGEST_SEED = 2**64 - 1


@dataclass(frozen=True)
class Scene:
    """It holds the world file's content, so that a pickle needs no files."""

    task: str
    world: bytes | None = None
    world_file: str = ""

    def native(self) -> _native.Scene:
        return _prepared(self)


@functools.lru_cache(maxsize=64)
def _prepared(scene: Scene) -> _native.Scene:
    return _native.Scene(scene.task, scene.world, scene.world_file)


def find_scene(task: str, worlds: AnyPath | None) -> Scene:
    name = _native.task_name(text(task, "task").removeprefix("deme/"))
    if name in _BUILT_IN:
        return Scene(name)
    folder = worlds_folder() if worlds is None else path(worlds, "worlds")
    if folder is None:
        return Scene(name)  # Preparing it says how to get the files.
    file = folder / f"{name}.json"
    try:
        return Scene(name, file.read_bytes(), text(str(file), "worlds"))
    except OSError as error:
        raise InputError(f"{name} needs {file}: {error.strerror}", "worlds") from None
