"""Scores whole episodes, here or on a cluster."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

import numpy as np
from numpy.typing import ArrayLike

from deme import _native
from deme._arguments import AnyPath, text, whole, wrong_type
from deme._cluster import Cluster
from deme._errors import InputError
from deme.gym._arrays import Numbers, numbers
from deme.gym._batches import Batch, Item, arrays_in, listed, paired
from deme.gym._bodies import get_actuator_indices
from deme.gym._creature import Creature, has_creatures
from deme.gym._episodes import COLUMNS, Episodes, check_measure_names
from deme.gym._jobs import check_place
from deme.gym._scene import LARGEST_SEED, Content, find_scene

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

Robots = Batch | Creature | Iterable[Creature]

_USUAL_BRAIN = "waves"
_USUAL_UNITS = 8
_GIVE_EITHER = "give either `actions`, or the `weights` of a brain, or creatures as `bodies`"


class _Options(TypedDict, total=False):
    brain: str
    weights: Batch | None
    hidden_units: int
    seed: int
    worlds: AnyPath | None
    world: Content | None
    rules: Content | None
    threads: int | None
    cluster: Cluster | None
    progress: bool | None


@overload
def evaluate(
    task: str,
    bodies: Robots,
    actions: Batch | None = None,
    *,
    details: Literal[False] = False,
    **options: Unpack[_Options],
) -> Numbers: ...


@overload
def evaluate(
    task: str,
    bodies: Robots,
    actions: Batch | None = None,
    *,
    details: Literal[True],
    **options: Unpack[_Options],
) -> pd.DataFrame: ...


def evaluate(
    task: str,
    bodies: Robots,
    actions: Batch | None = None,
    *,
    brain: str = _USUAL_BRAIN,
    weights: Batch | None = None,
    hidden_units: int = _USUAL_UNITS,
    details: bool = False,
    seed: int = 1,
    worlds: AnyPath | None = None,
    world: Content | None = None,
    rules: Content | None = None,
    threads: int | None = None,
    cluster: Cluster | None = None,
    progress: bool | None = False,
) -> Numbers | pd.DataFrame:
    """The benchmark's score of each robot. They are the same bits here and on any cluster.

    Each of `bodies`, `actions` and `weights` is a list with an item for each robot, or one item
    that they all share.

    Args:
        task: One of `TASKS`.
        bodies: Rows of material codes. Their sizes may differ. Or creatures, which bring
            their own brains.
        actions: A row for each step and a column for each muscle. An episode stops when they end.
        brain: "waves", "central", "modular", "posture" or "policy", which `weights` are for.
        weights: In place of `actions`. A brain has `count_weights` of them, as 32-bit numbers.
        hidden_units: Of the brains "central", "modular" and "policy".
        details: Gives a DataFrame, with each robot's `score`, `steps`, `ending`, measures and
            `error`. A robot that is not valid then has an `error`, and does not stop the others.
        seed: Decides the random draws of the tasks that make any. All robots meet the same ones.
        worlds: The folder of Evolution Gym's world files, if it is not found by itself.
        world: A world file, or its content, in place of the task's own.
        rules: What an experiment has at `evolution.rules`, or a file with that.
        threads: Without a cluster; by default as many as this process may use.
        cluster: Has its workers do the work, in jobs that are deleted afterwards.
        progress: Whether to show a cluster's progress. None shows it in a terminal or a notebook.
    """
    check_place(cluster, threads)
    if isinstance(bodies, Iterator):
        bodies = list(bodies)
    if has_creatures(bodies) + (actions is not None) + (weights is not None) > 1:
        raise InputError(_GIVE_EITHER)
    for key, is_idle, reason in [
        ("brain", weights is None and brain != _USUAL_BRAIN, "without `weights`"),
        ("hidden_units", weights is None and hidden_units != _USUAL_UNITS, "without `weights`"),
        ("progress", cluster is None and bool(progress), "without a `cluster`"),
    ]:
        if is_idle:
            raise InputError(f"has no effect {reason}", key)
    scene = find_scene(task, worlds, world, rules).native()
    if details:
        check_measure_names(scene, COLUMNS)
    episodes = Episodes(scene, whole(seed, "seed", 0, LARGEST_SEED))
    if actions is not None:
        tables = arrays_in(_without_idle_axis(actions, bodies), "actions", 2)
        for body, table in paired(arrays_in(bodies, "bodies", 2), tables, "actions"):
            episodes.add(partial(_add_actions, episodes.batch, scene, body, table))
    elif weights is not None:
        kind, units = _brain(brain, hidden_units)
        rows = arrays_in(weights, "weights", 1)
        for body, row in paired(arrays_in(bodies, "bodies", 2), rows, "weights"):
            episodes.add(partial(_add_brain, episodes.batch, scene, kind, units, body, row))
    else:
        for creature in _creatures_in(bodies):
            episodes.add(partial(_add_creature, episodes.batch, creature))
    if not details:
        episodes.raise_first_error()
    episodes.play(threads, cluster, progress)
    if details:
        return episodes.table()
    episodes.raise_first_error()
    return episodes.scores()


def count_weights(
    task: str,
    body: ArrayLike,
    brain: str = _USUAL_BRAIN,
    *,
    hidden_units: int = _USUAL_UNITS,
    worlds: AnyPath | None = None,
    world: Content | None = None,
    rules: Content | None = None,
) -> int:
    """How many weights a brain has. That is the same for all bodies on one size of grid."""
    scene = find_scene(task, worlds, world, rules).native()
    checked = scene.body(numbers(body, "body", 2), "body")
    return scene.count_weights(checked, *_brain(brain, hidden_units))


def _brain(brain: str, hidden_units: int) -> tuple[str, int]:
    kind, units = text(brain, "brain"), whole(hidden_units, "hidden_units")
    if not _native.is_network(kind, units) and units != _USUAL_UNITS:
        raise InputError(f"has no effect, since a `{kind}` brain is no network", "hidden_units")
    return kind, units


def _creatures_in(bodies: Any) -> list[Item]:
    if isinstance(bodies, Creature):
        return [Item("bodies", bodies)]
    # Where `train` had no valid body, its column has only None.
    if not has_creatures(bodies) and any(body is not None for body in bodies):
        raise InputError(_GIVE_EITHER)
    return listed(list(bodies), "bodies")


def _without_idle_axis(actions: Batch, bodies: Any) -> Batch:
    """One body's table, if it is shaped (steps, 1, n) or (steps, n, 1)."""
    if not isinstance(actions, np.ndarray) or actions.ndim != 3:
        return actions
    if not isinstance(arrays_in(bodies, "bodies", 2), Item):
        return actions
    muscles = len(get_actuator_indices(numbers(bodies, "bodies", 2)))
    is_one_table = actions.shape[1:] in ((1, muscles), (muscles, 1))
    return actions.reshape(len(actions), muscles) if is_one_table else actions


def _add_actions(batch: _native.Batch, scene: _native.Scene, body: Item, actions: Item) -> None:
    checked = scene.body(numbers(body.value, body.key, 2), body.key)
    batch.add_actions(checked, numbers(actions.value, actions.key, 2), actions.key)


def _add_brain(
    batch: _native.Batch, scene: _native.Scene, kind: str, units: int, body: Item, weights: Item
) -> None:
    checked = scene.body(numbers(body.value, body.key, 2), body.key)
    with np.errstate(over="ignore"):  # The batch refuses what has overflowed.
        row = numbers(weights.value, weights.key, 1).astype(np.float32)
    batch.add_brain(checked, kind, units, row, weights.key)


def _add_creature(batch: _native.Batch, creature: Item) -> None:
    if not isinstance(creature.value, Creature):
        raise wrong_type(creature.value, creature.key, "a creature")
    batch.add_creature(creature.value._json, creature.key)
