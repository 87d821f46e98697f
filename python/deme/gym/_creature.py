"""A body with its brain, as in a creature file."""

import functools
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deme import _native, _notebook
from deme._arguments import AnyPath, path
from deme._errors import InputError
from deme.gym._arrays import several
from deme.policy import Policy


class Creature:
    """One that was bred for a task. Experiments take it wherever they take a creature file.

    Args:
        file: A creature file, such as a champion's or one from `save`.
        worlds: The folder of its task's world, for a notebook to play it in. By default as for
            `evaluate`.
    """

    def __init__(self, file: AnyPath, *, worlds: AnyPath | None = None) -> None:
        self._worlds = None if worlds is None else path(worlds, "worlds").absolute()
        self._json = _native.creature_json(path(file, "file"))
        if "creatures" in self._content:
            raise InputError("holds several creatures, and not one", file=str(file))
        if "task" not in self._content:
            raise InputError("its creature is for deme's own physics, not a task", file=str(file))

    @property
    def task(self) -> str:
        return str(self._content["task"])

    @property
    def body(self) -> NDArray[np.int64]:
        return np.array(self._content["body"], dtype=np.int64)

    @property
    def brain(self) -> str:
        return str(self._content["brain"]["kind"])

    @property
    def weights(self) -> NDArray[np.float32]:
        return np.array(json.loads(self._json)["brain"]["weights"], dtype=np.float32)

    def policy(self) -> Policy:
        """Its brain, to be called on observations."""
        if self.brain != "policy":
            raise InputError(f"the creature's brain is `{self.brain}`, and not a `policy`")
        return Policy(self._as_setting())

    def save(self, file: AnyPath) -> None:
        """Writes its creature file, which is JSON."""
        target = path(file, "file")
        if target.suffix.lower() in (".npz", ".npy"):
            raise InputError("a creature file is JSON; `deme export` makes arrays of it", "file")
        target.write_text(self._json, encoding="utf-8")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Creature) and self._json == other._json

    def __hash__(self) -> int:
        return hash(self._json)

    def __repr__(self) -> str:
        rows = "|".join("".join(map(str, row)) for row in self._content["body"])
        return f"<Creature {rows}, {self.brain} for {self.task}>"

    def _repr_html_(self) -> str:
        return _notebook.creature(self._json, repr(self), self._worlds)

    def _as_setting(self) -> dict[str, Any]:
        content: dict[str, Any] = json.loads(self._json)
        return content

    @functools.cached_property
    def _content(self) -> dict[str, Any]:
        """Without the weights, which take much more memory as a list."""
        content = self._as_setting()
        content.get("brain", {}).pop("weights", None)
        return content


def has_creatures(bodies: Any) -> bool:
    return isinstance(bodies, Creature) or any(
        isinstance(body, Creature) for body in several(bodies, "bodies")
    )
