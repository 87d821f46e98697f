"""Writes the pickle, with nothing in it that differs from one session to the next."""

import dataclasses
import functools
import io
import pickle
import re
import sys
import types
from pathlib import Path
from typing import Any, TypeVar, cast

import cloudpickle

from deme._pickling.arrays import Views
from deme._pickling.decorated import DISPATCHER, reduce_decorated
from deme._pickling.reach import Reach, codes_in
from deme._pickling.sets import reduce_set, with_literals

_CACHE = type(functools.cache(len))


class _Variables:
    """Loads as the variables of a module."""

    def __init__(self, module: types.ModuleType) -> None:
        self.module = module

    def __reduce__(self) -> tuple[Any, ...]:
        return vars, (self.module,)


class Pickler(pickle._Pickler):
    """Python's own, since the one in C cannot be told how to write texts and sets."""

    def __init__(self, file: io.BytesIO, reach: Reach, views: Views) -> None:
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
            return reduce_set(obj)
        if isinstance(obj, getattr(sys.modules.get("numpy"), "ndarray", ())):
            if cast(Any, obj).size and not self._is_in_pandas:
                self.arrays.append(obj)
            return self._views.reduced.get(id(obj), NotImplemented)
        if type(obj) is functools.cached_property:
            return reduce_decorated(obj)
        if isinstance(obj, types.CodeType):
            return self._cloud.dispatch_table[types.CodeType](with_literals(_without_path(obj)))
        if isinstance(obj, types.ModuleType):
            self._reach.add_module(obj.__name__)
            is_own = obj.__name__ in self._reach.modules
            return (types.ModuleType, (obj.__name__,)) if is_own else NotImplemented
        if isinstance(obj, _CACHE) and self._is_by_value(obj):
            return functools.lru_cache(**obj.cache_parameters()), (obj.__wrapped__,)
        if isinstance(obj, types.FunctionType):
            is_dispatcher = obj.__code__ is DISPATCHER and self._is_by_value(obj)
            return reduce_decorated(obj) if is_dispatcher else self._reduce_function(obj)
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
        for code in codes_in(function.__code__):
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
