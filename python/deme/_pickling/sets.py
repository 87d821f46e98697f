"""Pickles a set so that it has the same bytes in every session, and loads in the same order."""

import dis
import itertools
import numbers
import random
import types
from collections.abc import Iterator
from typing import Any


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


def reduce_set(members: Any) -> Any:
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
        return reduce_set(self.members)


def with_literals(code: types.CodeType) -> types.CodeType:
    """The order of a literal changes once its module is cached, and `in` does not depend on it."""
    if frozenset not in map(type, code.co_consts):
        return code
    pairs = itertools.pairwise(dis.get_instructions(code))
    ordered = {id(step.argval) for step, then in pairs if then.opname != "CONTAINS_OP"}
    constants = (
        _Literal(c, id(c) in ordered) if type(c) is frozenset else c for c in code.co_consts
    )
    return code.replace(co_consts=tuple(constants))
