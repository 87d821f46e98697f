"""Pickles what the decorators of functools make, which cloudpickle cannot."""

import functools
import types
from typing import Any

DISPATCHER = functools.singledispatch(len).__code__  # type: ignore[attr-defined]


def reduce_decorated(obj: Any) -> Any:
    """What functools makes has locks and weak references, so it is made again."""

    def register(dispatcher: Any, registry: dict[type, object]) -> None:
        for kind, function in registry.items():
            dispatcher.register(kind, function)

    if type(obj) is functools.cached_property:
        return functools.cached_property, (obj.func,), {"attrname": obj.attrname}
    if isinstance(obj, types.FunctionType) and obj.__code__ is DISPATCHER:
        made = vars(obj)
        state = dict(made["registry"])
        return functools.singledispatch, (made["__wrapped__"],), state, None, None, register
    return NotImplemented
