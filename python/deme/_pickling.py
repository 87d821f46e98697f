"""Pickles a function by value, with all that it uses of the user's own modules.

cloudpickle takes functions and classes apart. This adds two things. A module's functions share its
variables, as they do here. And the same function gives the same bytes in every session, so that a
job can be resumed.
"""

import contextlib
import dataclasses
import dis
import functools
import importlib.machinery
import importlib.util
import inspect
import io
import json
import pickle
import re
import site
import sys
import sysconfig
import types
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

# Compiled code runs only in the Python that compiled it.
_PYTHON = "{}.{}".format(*sys.version_info)
_CACHE = type(functools.cache(len))
# Of a module's special names, only these say nothing of where it is.
_MODULE_NAMES = {"__package__", "__all__", "__getattr__", "__version__"}
# Code with one of these may reach any variable of a module.
_REFLECTION = {"getattr", "globals", "vars", "eval", "__dict__"}


def is_installed(place: Path) -> bool:
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return not {"site-packages", "dist-packages"}.isdisjoint(place.parts) or any(
        place.resolve().is_relative_to(Path(folder).resolve()) for folder in folders
    )


def _is_own(name: str, spec: importlib.machinery.ModuleSpec | None) -> bool:
    """Whether a top-level module is the user's own, and all in Python."""
    if spec is None or name in ("__main__", __package__):
        return False
    if spec.submodule_search_locations is None:
        return str(spec.origin).endswith(".py") and not is_installed(Path(str(spec.origin)))
    if any(is_installed(Path(place)) for place in spec.submodule_search_locations):
        return False
    return not any(
        isinstance(getattr(module, "__loader__", None), importlib.machinery.ExtensionFileLoader)
        for inner, module in list(sys.modules.items())
        if inner.startswith(f"{name}.")
    )


def is_library(module: types.ModuleType) -> bool:
    """Whether workers import it for themselves."""
    top = module.__name__.partition(".")[0]
    spec = getattr(sys.modules.get(top), "__spec__", None)
    return spec is not None and top != "__main__" and not _is_own(top, spec)


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


def _imports(code: types.CodeType) -> Iterator[tuple[str, Any, int]]:
    """The name, the list after `import` and the level of each import statement."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            yield step.argval, names.argval, level.argval


def _can_be_pickled(value: object) -> bool:
    try:
        cloudpickle.dumps(value)
    except Exception:
        return False
    return True


class _Variables:
    """Loads as the variables of a module."""

    def __init__(self, module: types.ModuleType) -> None:
        self.module = module

    def __reduce__(self) -> tuple[Any, ...]:
        return vars, (self.module,)


class _Reach:
    """What the code that has been pickled so far can get at."""

    def __init__(self, stack: contextlib.ExitStack) -> None:
        self.names: set[str] = set()
        self.modules: dict[str, types.ModuleType] = {}
        self._stack = stack
        self._tops: dict[str, bool] = {}

    def is_own(self, module_name: object) -> bool:
        top = str(module_name).partition(".")[0]
        if top not in self._tops:
            spec = None
            with contextlib.suppress(ImportError, ValueError):
                spec = importlib.util.find_spec(top)
            self._tops[top] = _is_own(top, spec)
        return self._tops[top]

    def add_module(self, name: object) -> None:
        """With the packages that it is in, if it is the user's own."""
        if not isinstance(name, str) or name in self.modules or name not in sys.modules:
            return
        if not self.is_own(name):
            return
        module = self.modules[name] = sys.modules[name]
        if name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._stack.callback(cloudpickle.unregister_pickle_by_value, module)
        self.add_module(name.rpartition(".")[0])

    def add_function(self, function: types.FunctionType) -> None:
        variables = function.__globals__
        for code in _codes(function.__code__):
            self.names.update(code.co_names, (c for c in code.co_consts if isinstance(c, str)))
            # A first call would import these, and it must not matter whether there has been one.
            for name, names, level in _imports(code):
                with contextlib.suppress(ImportError):
                    if level > 0 or self.is_own(name):
                        imported = __import__(name, variables, None, names, level)
                        self.add_module(imported.__name__ if names else name)
            for value in map(variables.get, code.co_names):
                if isinstance(value, types.ModuleType):
                    for name in sorted(set(code.co_names).intersection(dir(value))):
                        getattr(value, name, None)

    def variables_of(self, module: types.ModuleType) -> dict[str, object]:
        is_open = not self.names.isdisjoint(_REFLECTION)
        variables = {
            name: value
            for name, value in sorted(vars(module).items())
            if name in _MODULE_NAMES or not name.startswith("__")
            if name in _MODULE_NAMES or name in self.names or (is_open and _can_be_pickled(value))
        }
        if hasattr(module, "__path__"):  # Its other modules may be among the job's files.
            variables["__path__"] = [module.__name__.replace(".", "/")]
        return variables


class _Pickler(pickle._Pickler):
    """Python's own, since the one in C cannot be told how to write texts and sets."""

    def __init__(self, file: io.BytesIO, reach: _Reach) -> None:
        super().__init__(file, protocol=4)
        self._reach = reach
        self._cloud = cloudpickle.Pickler(io.BytesIO())
        self._texts: dict[tuple[type, object], object] = {}
        self.dispatch_table = self._cloud.dispatch_table

    # Which equal constants are one object depends on whether their module was just compiled.
    def memoize(self, obj: object) -> None:
        if type(obj) not in (tuple, frozenset):
            super().memoize(obj)  # type: ignore[misc]

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        if type(obj) in (str, bytes):
            obj = self._texts.setdefault((type(obj), obj), obj)
        super().save(obj, save_persistent_id)  # type: ignore[misc]

    def reducer_override(self, obj: Any) -> Any:
        if type(obj) in (int, float, str):
            return NotImplemented
        if type(obj) in (set, frozenset):
            return type(obj), (sorted(obj, key=repr),)
        if isinstance(obj, types.CodeType):
            return self._cloud.dispatch_table[types.CodeType](_without_path(obj))
        if isinstance(obj, types.ModuleType):
            self._reach.add_module(obj.__name__)
            is_own = obj.__name__ in self._reach.modules
            return (types.ModuleType, (obj.__name__,)) if is_own else NotImplemented
        if isinstance(obj, _CACHE) and self._is_by_value(obj):
            return functools.lru_cache(**obj.cache_parameters()), (obj.__wrapped__,)
        if isinstance(obj, types.FunctionType):
            return self._reduce_function(obj)
        if isinstance(obj, type):
            return self._reduce_class(obj)
        if isinstance(obj, TypeVar):
            self._reach.add_module(obj.__module__)
            return _without_tracking(self._cloud.dispatch_table[TypeVar](obj))
        return NotImplemented

    def _is_by_value(self, obj: Any) -> bool:
        return (
            obj.__module__ == "__main__"
            or "<" in obj.__qualname__
            or self._reach.is_own(obj.__module__)
        )

    def _reduce_class(self, kind: type) -> Any:
        self._reach.add_module(kind.__module__)
        reduced = _without_tracking(self._cloud.reducer_override(kind))
        if reduced is not NotImplemented and dataclasses.is_dataclass(kind):
            attributes, _ = reduced[2]
            attributes["__doc__"] = None  # It shows the defaults, with their addresses.
        return reduced

    def _reduce_function(self, function: types.FunctionType) -> Any:
        variables = function.__globals__
        name = variables.get("__name__")
        self._reach.add_module(function.__module__)
        self._reach.add_module(name)
        module = self._reach.modules.get(str(name))
        is_shared = module is not None and vars(module) is variables
        self._cloud.globals_ref.setdefault(
            id(variables),
            _Variables(module)
            if module and is_shared
            else {"__name__": name, "__package__": variables.get("__package__")},
        )
        if self._cloud.reducer_override(function) is NotImplemented:
            return NotImplemented
        self._reach.add_function(function)
        reduced = self._cloud.reducer_override(function)
        _, slots = reduced[2]
        slots["_cloudpickle_submodules"].sort(key=lambda module: module.__name__)
        return reduced


def _without_path(code: types.CodeType) -> types.CodeType:
    """A notebook's cells have other names in every session."""
    is_cell = re.search(r"ipykernel_\d+|^<(ipython|python)-input|^<stdin", code.co_filename)
    return code.replace(co_filename="<cell>" if is_cell else Path(code.co_filename).name)


def _without_tracking(reduced: Any) -> Any:
    """cloudpickle gives each class a random name, by which to know it in a later pickle."""
    if not isinstance(reduced, tuple):
        return reduced
    make, arguments, *rest = reduced
    kept = (
        None if isinstance(a, str) and re.fullmatch("[0-9a-f]{32}", a) else a for a in arguments
    )
    return make, tuple(kept), *rest


def pickled(function: Callable[..., object]) -> bytes:
    """What serve_function.py reads: a line of JSON, cloudpickle, and the function and its modules.

    Only the cloudpickle that made a pickle is sure to load it, and a worker may have none.
    """
    loader = zlib.compress(inspect.getsource(cloudpickle.cloudpickle).encode())
    header = {"format": 1, "python": _PYTHON, "cloudpickle_bytes": len(loader)}
    with contextlib.ExitStack() as stack:
        reach = _Reach(stack)
        sizes: list[tuple[int, int]] = []
        # A module's variables may hold functions that use yet others.
        while len(sizes) < 2 or sizes[-1] != sizes[-2]:
            modules = [(own, reach.variables_of(own)) for _, own in sorted(reach.modules.items())]
            file = io.BytesIO()
            _Pickler(file, reach).dump((function, modules))
            sizes.append((len(reach.names), len(reach.modules)))
    return json.dumps(header).encode() + b"\n" + loader + file.getvalue()
