"""Turns a Python function into a name that a worker can load, and finds the files that it needs."""

import ast
import importlib.util
import itertools
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from deme._errors import Error, InputError
from deme._pickling import pickled
from deme._pickling.reach import is_installed, is_library


def refuse_while_loading() -> None:
    """A worker runs the top level of a named function's file, which must not start a job."""
    if source := os.environ.get("DEME_LOADING"):
        raise Error(
            f"{source} starts an experiment when it is imported, as a worker does to find its "
            'function; put that call under `if __name__ == "__main__":`'
        )


class Sources:
    """The files that go with a job, by the names that they have on a worker."""

    def __init__(self, scratch: Path) -> None:
        self.files: dict[str, Path] = {}
        self._scratch = scratch

    def name_function(self, function: Callable[..., object], key: str) -> str:
        """An installed function goes by its name, and any other by value."""
        inner = getattr(function, "func", function)  # Of a partial.
        name = getattr(inner, "__name__", type(inner).__name__)
        module = sys.modules.get(getattr(function, "__module__", ""))
        if module is not None and getattr(module, name, None) is function and is_library(module):
            return f"{module.__name__}:{name}"
        try:
            content = pickled(function)
        except Exception as error:
            raise InputError(
                f"`{name}` uses something that cannot be sent to a worker ({error}); make that "
                'within the function, or give the function as "module:name", which workers import',
                key,
            ) from error
        name = re.sub(r"\W", "", name)[:40] or "function"
        for count in itertools.count(1):
            file = self._scratch / f"{name}{f'_{count}' if count > 1 else ''}.cloudpickle"
            if not file.exists() or file.read_bytes() == content:
                break
        file.write_bytes(content)
        self.files[file.name] = file
        return f"{file.name}:{name}"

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
            if not is_installed(place):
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
