"""Turns a Python function into a name that a worker can load, and finds the files that it needs."""

import ast
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from deme._errors import Error, InputError


def refuse_while_loading() -> None:
    """A worker runs the top level of a function's file, which must not start the job again."""
    if source := os.environ.get("DEME_LOADING"):
        raise Error(
            f"{source} starts an experiment when it is imported, as a worker does to find its "
            'function; put that call under `if __name__ == "__main__":`'
        )


class Sources:
    """The files that go with a job, by the names that they have on a worker."""

    def __init__(self) -> None:
        self.files: dict[str, Path] = {}

    def name_function(self, function: object, key: str) -> str:
        module = sys.modules.get(getattr(function, "__module__", ""))
        name = getattr(function, "__name__", "")
        if getattr(module, name, None) is not function:
            raise InputError(
                f"a worker cannot import {function!r}; define a function with `def` at the top "
                "level of a file, and pass what it needs in `program.parameters`",
                key,
            )
        assert module is not None
        origin = getattr(module, "__file__", None)
        if origin is None or not Path(origin).is_file():
            raise InputError(
                f"`{name}` was defined in a notebook or at a prompt, where a worker cannot find "
                "it; move it to a .py file, and import it from there",
                key,
            )
        file = Path(origin).absolute()
        module_name = module.__spec__.name if module.__spec__ else None
        if module_name in (None, "__main__") or not (module.__package__ or _is_installed(file)):
            if file.suffix != ".py":
                raise InputError(f"`{name}` is in {file}, whose name must end in .py", key)
            self._add(file.parent, file, key)
            return f"{file.name}:{name}"
        return self.complete(f"{module_name}:{name}", key)

    def complete(self, reference: str, key: str) -> str:
        """Adds the files of "package.module:name", if it is here and is not installed."""
        module = reference.rpartition(":")[0]
        top = module.partition(".")[0]
        if module.endswith(".py") or not top.isidentifier() or top == "__main__":
            return reference
        spec = importlib.util.find_spec(top)
        if spec is None:
            return reference
        own_file = [spec.origin] if spec.has_location and spec.origin else []
        for place in (
            Path(name).absolute() for name in spec.submodule_search_locations or own_file
        ):
            if not _is_installed(place):
                self._add(place.parent, place, key)
        return reference

    def _add(self, root: Path, place: Path, key: str) -> None:
        """A module or a package in `root`, and those beside it that it imports."""
        for file in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            name = file.relative_to(root).as_posix()
            if self.files.get(name) == file or "/." in name:
                continue
            if self.files.setdefault(name, file) != file:
                raise InputError(f"{file} and {self.files[name]} would both be {name}", key)
            for imported in _imports(file):
                if (root / imported / "__init__.py").is_file():
                    self._add(root, root / imported, key)
                elif (root / f"{imported}.py").is_file():
                    self._add(root, root / f"{imported}.py", key)


def _is_installed(place: Path) -> bool:
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return any(place.resolve().is_relative_to(Path(folder).resolve()) for folder in folders)


def _imports(file: Path) -> Iterator[str]:
    """The top-level names that a file imports, other than this package."""
    try:
        tree = ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return  # If the file matters, the reader or the worker says what is wrong with it.
    for node in ast.walk(tree):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            names = [node.module]
        yield from {name.partition(".")[0] for name in names} - {__package__}
