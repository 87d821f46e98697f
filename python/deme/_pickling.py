"""Pickles a function by value, with all that it uses of the user's own modules.

cloudpickle takes functions and classes apart. This adds two things. What is shared here is shared
there: a module's variables, and the memory of arrays. And the same function gives the same bytes in
every session, so that a job can be resumed.
"""

import contextlib
import dataclasses
import dis
import functools
import importlib.machinery
import importlib.util
import inspect
import io
import itertools
import json
import numbers
import pickle
import random
import re
import site
import sys
import sysconfig
import types
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import cloudpickle

# Compiled code runs only in the Python that compiled it.
_PYTHON = "{}.{}".format(*sys.version_info)
_CACHE = type(functools.cache(len))
# Of a module's special names, only these say nothing of where it is.
_MODULE_NAMES = {"__package__", "__all__", "__getattr__", "__version__"}
# Code with one of these may reach any variable of a module.
_REFLECTION = {"getattr", "attrgetter", "globals", "vars", "eval", "exec", "__dict__"}
# What IPython puts among a notebook's variables.
_HISTORY = re.compile(r"_+|_i+|_i?\d+|_[iod]h|_exit_code|In|Out|exit|quit|open|get_ipython")
_DISPATCHER = functools.singledispatch(len).__code__  # type: ignore[attr-defined]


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


def _names_imported_by_call(code: types.CodeType) -> Iterator[str | None]:
    """What `import_module` is given, or None where that is worked out when it runs."""
    steps = [s for s in dis.get_instructions(code) if s.opname not in ("EXTENDED_ARG", "PUSH_NULL")]
    for step, name, call in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname.startswith("LOAD") and step.argval in ("import_module", "__import__"):
            yield name.argval if name.opname == "LOAD_CONST" and "CALL" in call.opname else None


def _looks_up_globals(code: types.CodeType) -> bool:
    """Whether it may reach a variable of its script without naming it."""
    loaded = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return (
        not loaded.isdisjoint({"globals", "eval", "exec"})
        or "__main__" in code.co_names
        or ("modules" in code.co_names and ("__name__" in loaded or "__main__" in code.co_consts))
    )


def _reduce_decorated(obj: Any) -> Any:
    """What functools makes has locks and weak references, so it is made again."""

    def register(dispatcher: Any, registry: dict[type, object]) -> None:
        for kind, function in registry.items():
            dispatcher.register(kind, function)

    if type(obj) is functools.cached_property:
        return functools.cached_property, (obj.func,), {"attrname": obj.attrname}
    if isinstance(obj, types.FunctionType) and obj.__code__ is _DISPATCHER:
        made = vars(obj)
        state = dict(made["registry"])
        return functools.singledispatch, (made["__wrapped__"],), state, None, None, register
    return NotImplemented


class _Trial(cloudpickle.Pickler):  # type: ignore[misc]
    """Finds out whether a variable that may never be used can go along."""

    def reducer_override(self, obj: Any) -> Any:
        home = obj.__name__ if isinstance(obj, types.ModuleType) else getattr(obj, "__module__", "")
        if str(home).partition(".")[0] == __package__:
            raise pickle.PicklingError("workers need not have this package")
        reduced = _reduce_decorated(obj)
        return super().reducer_override(obj) if reduced is NotImplemented else (*reduced[:3],)


def _can_be_pickled(value: object) -> bool:
    try:
        _Trial(io.BytesIO()).dump(value)
    except Exception:
        return False
    return True


def _has_fixed_hash(value: object) -> bool:
    if isinstance(value, (tuple, frozenset)):
        return all(map(_has_fixed_hash, value))
    return isinstance(value, numbers.Number) and value == value


def _ordered(kind: Any) -> type:
    class Ordered(kind):  # type: ignore[misc]
        """A set whose order came of a history that cannot be repeated."""

        def __iter__(self) -> Iterator[object]:
            yield from (member for member in self.order if member in self)
            yield from (member for member in kind.__iter__(self) if member not in self.order)

    return Ordered


_ORDERED = {kind: _ordered(kind) for kind in (set, frozenset)}


def _reduce_set(members: Any) -> Any:
    kind, order = type(members), list(members)
    if not all(map(_has_fixed_hash, order)):
        return kind, (sorted(order, key=repr),)
    if list(kind(order)) == order:
        return kind, (order,)
    return _ORDERED[kind], (order,), {"order": dict.fromkeys(order)}


class _Literal:
    """Loads as a set that is written out in code, which Python copies without iterating."""

    def __init__(self, members: frozenset[object], is_ordered: bool) -> None:
        self.members = members
        self.is_ordered = is_ordered and _has_fixed_hash(members)

    def __reduce__(self) -> Any:
        order, wanted = sorted(self.members, key=repr), list(self.members)
        shuffle = random.Random(0).shuffle
        for _ in range(1 + 50_000 // (len(order) + 1)):
            if not self.is_ordered or list(frozenset(order)) == wanted:
                return frozenset, (order,)
            shuffle(order)
        return _reduce_set(self.members)


def _with_literals(code: types.CodeType) -> types.CodeType:
    """The order of a literal changes once its module is cached, and `in` does not depend on it."""
    if frozenset not in map(type, code.co_consts):
        return code
    pairs = itertools.pairwise(dis.get_instructions(code))
    ordered = {id(step.argval) for step, then in pairs if then.opname != "CONTAINS_OP"}
    constants = (
        _Literal(c, id(c) in ordered) if type(c) is frozenset else c for c in code.co_consts
    )
    return code.replace(co_consts=tuple(constants))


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


class _Views:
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
            for called in _names_imported_by_call(code):
                self._add_imported(called, variables)
            if variables is vars(sys.modules["__main__"]) and _looks_up_globals(code):
                self.modules["__main__"] = sys.modules["__main__"]
            for value in map(variables.get, code.co_names):
                if isinstance(value, types.ModuleType):
                    for name in sorted(set(code.co_names).intersection(dir(value))):
                        getattr(value, name, None)

    def _add_imported(self, name: str | None, variables: dict[str, Any]) -> None:
        if name is None:
            for value in variables.values():
                is_module = isinstance(value, types.ModuleType)
                if is_module or isinstance(value, (type, types.FunctionType)):
                    self.add_module(value.__name__ if is_module else value.__module__)
        elif self.is_own(name):
            with contextlib.suppress(ImportError):
                self.add_module(importlib.import_module(name).__name__)

    def variables_of(self, module: types.ModuleType) -> dict[str, object]:
        if module.__name__ == "__main__":
            is_notebook = "get_ipython" in vars(module)
            return {
                name: value
                for name, value in sorted(vars(module).items())
                if not name.startswith("__") and not (is_notebook and _HISTORY.fullmatch(name))
                if _can_be_pickled(value)
            }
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

    def __init__(self, file: io.BytesIO, reach: _Reach, views: _Views) -> None:
        super().__init__(file, protocol=4)
        self.arrays: list[Any] = []
        self._views = views
        self._is_in_pandas = False
        self._reach = reach
        self._cloud = cloudpickle.Pickler(io.BytesIO())
        self._texts: dict[str, str] = {}
        self.dispatch_table = self._cloud.dispatch_table

    # Which equal constants are one object depends on whether their module was just compiled.
    # Equal bytes must not become one, since NumPy uses them as an array's memory.
    def memoize(self, obj: object) -> None:
        if type(obj) not in (tuple, frozenset, bytes):
            super().memoize(obj)  # type: ignore[misc]

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        if type(obj) is str:
            obj = self._texts.setdefault(obj, obj)
        # pandas copies a shared array before it writes, and would not know to after loading.
        was_in_pandas = self._is_in_pandas
        self._is_in_pandas |= str(type(obj).__module__).startswith("pandas")
        super().save(obj, save_persistent_id)  # type: ignore[misc]
        self._is_in_pandas = was_in_pandas

    def reducer_override(self, obj: Any) -> Any:
        if type(obj) in (int, float, str):
            return NotImplemented
        if type(obj) in (set, frozenset):
            return _reduce_set(obj)
        if isinstance(obj, getattr(sys.modules.get("numpy"), "ndarray", ())):
            if cast(Any, obj).size and not self._is_in_pandas:
                self.arrays.append(obj)
            return self._views.reduced.get(id(obj), NotImplemented)
        if type(obj) is functools.cached_property:
            return _reduce_decorated(obj)
        if isinstance(obj, types.CodeType):
            return self._cloud.dispatch_table[types.CodeType](_with_literals(_without_path(obj)))
        if isinstance(obj, types.ModuleType):
            self._reach.add_module(obj.__name__)
            is_own = obj.__name__ in self._reach.modules
            return (types.ModuleType, (obj.__name__,)) if is_own else NotImplemented
        if isinstance(obj, _CACHE) and self._is_by_value(obj):
            return functools.lru_cache(**obj.cache_parameters()), (obj.__wrapped__,)
        if isinstance(obj, types.FunctionType):
            is_dispatcher = obj.__code__ is _DISPATCHER and self._is_by_value(obj)
            return _reduce_decorated(obj) if is_dispatcher else self._reduce_function(obj)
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
        for code in _codes(function.__code__):
            if not {"query", "eval"}.isdisjoint(code.co_names):  # pandas reads @NAME in a text.
                texts = " ".join(text for text in code.co_consts if isinstance(text, str))
                named = re.findall(r"@(\w+)", texts)
                slots["__globals__"].update((n, variables[n]) for n in named if n in variables)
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
        sizes: list[tuple[int, int, int]] = []
        arrays: list[Any] = []
        # A module's variables may hold functions that use yet others.
        while len(sizes) < 2 or sizes[-1] != sizes[-2]:
            modules = [(own, reach.variables_of(own)) for _, own in sorted(reach.modules.items())]
            file = io.BytesIO()
            pickler = _Pickler(file, reach, _Views(arrays))
            pickler.dump((function, modules))
            arrays = pickler.arrays
            sizes.append((len(reach.names), len(reach.modules), len(arrays)))
    return json.dumps(header).encode() + b"\n" + loader + file.getvalue()
