"""Takes part in importing `evogym`. It is also loaded as Python starts, so it imports little."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

COMPILED = "evogym.simulator_cpp"
STAND_IN = str(Path(__file__).resolve().parents[1] / "_simulator_cpp.py")


def install() -> None:
    # This file may be loaded twice, under two names.
    if not any(type(finder).__name__ == EvogymFinder.__name__ for finder in sys.meta_path):
        sys.meta_path.insert(0, EvogymFinder())


class EvogymFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == COMPILED:
            return importlib.util.spec_from_file_location(name, STAND_IN)
        if name != "deme" and name.partition(".")[0] != "evogym":
            return None
        others = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec = next(filter(None, (other.find_spec(name, path, target) for other in others)), None)
        # A folder of that name with no __init__.py is a checkout's root, or an empty submodule.
        is_missing = spec is None or spec.origin is None
        if name == "deme":
            return _deme_of_parent() if is_missing else spec
        if name == "evogym" and is_missing:
            return ModuleSpec(name, MissingFilesLoader(name, __file__))
        if spec and type(spec.loader) is SourceFileLoader:
            spec.loader = TheirFileLoader(name, spec.loader.path)
        return spec


def _deme_of_parent() -> ModuleSpec | None:
    """For a child whose parent had deme on its `sys.path` alone, perhaps with what deme imports."""
    folder = str(Path(STAND_IN).parents[2])
    if folder not in sys.path:
        sys.path.append(folder)
    return PathFinder.find_spec("deme", [folder])


class TheirFileLoader(SourceFileLoader):
    """Lends the file the one function that it needs of `pkg_resources`, if setuptools has none."""

    def exec_module(self, module: ModuleType) -> None:
        name = "pkg_resources"
        if name in sys.modules or importlib.util.find_spec(name):
            super().exec_module(module)
            return
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name])["resource_filename"] = _resource_filename
        try:
            super().exec_module(module)
        finally:
            # Other packages would take it for the whole.
            del sys.modules[name]


def _resource_filename(package: str, resource: str) -> str:
    return str(Path(importlib.import_module(package).__file__ or "").parent / resource)


class MissingFilesLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        raise ModuleNotFoundError(
            "No module named 'evogym'. deme runs Evolution Gym's own Python files, and this gets"
            f" them, with nothing to compile:\n\n    {_fetching_command()}\n",
            name="evogym",
        )


def _fetching_command() -> str:
    import os
    import shlex
    import site
    import sysconfig

    folder = sysconfig.get_path("purelib")
    if site.ENABLE_USER_SITE and not os.access(folder, os.W_OK):
        folder = site.getusersitepackages()
    # PyPI has it only for some Pythons and processors, but its Python files suit all.
    return (
        f"{shlex.quote(sys.executable)} -m pip install --no-deps --only-binary :all:"
        " --python-version 3.10 --platform manylinux_2_28_x86_64 --ignore-requires-python"
        f" --target {shlex.quote(folder)} evogym==2.0.0"
    )
