"""Scores whole episodes, here or on a cluster."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from deme import _native
from deme._arguments import AnyPath, text, thread_count, whole, wrong_type
from deme._cluster import Cluster, Job
from deme._errors import Error, InputError, Status
from deme._progress import Progress
from deme.gym._arrays import Numbers, numbers, several
from deme.gym._scene import LARGEST_SEED, Content, find_scene

Batch = ArrayLike | Sequence[ArrayLike]

_USUAL_BRAIN = "waves"
_USUAL_UNITS = 8


def evaluate(
    task: str,
    bodies: Batch,
    actions: Batch | None = None,
    *,
    brain: str = _USUAL_BRAIN,
    weights: Batch | None = None,
    hidden_units: int = _USUAL_UNITS,
    seed: int = 1,
    worlds: AnyPath | None = None,
    world: Content | None = None,
    rules: Content | None = None,
    threads: int | None = None,
    cluster: Cluster | None = None,
    progress: bool | None = False,
) -> Numbers:
    """The benchmark's score of each robot. They are the same bits here and on any cluster.

    Each of `bodies`, `actions` and `weights` is a list with an item for each robot, or one item
    that they all share.

    Args:
        task: One of `TASKS`.
        bodies: Rows of material codes. Their sizes may differ.
        actions: A row for each step and a column for each muscle. An episode stops when they end.
        brain: "waves", "central", "modular" or "posture", which `weights` are for.
        weights: In place of `actions`. A brain has `count_weights` of them, as 32-bit numbers.
        hidden_units: Of the brains "central" and "modular".
        seed: Decides the random draws of the tasks that make any. All robots meet the same ones.
        worlds: The folder of Evolution Gym's world files, if it is not found by itself.
        world: A world file, or its content, in place of the task's own.
        rules: What an experiment has at `evolution.rules`, or a file with that.
        threads: Without a cluster; by default as many as this process may use.
        cluster: Has its workers do the work, in jobs that are deleted afterwards.
        progress: Whether to show a cluster's progress. None shows it in a terminal or a notebook.
    """
    if (actions is None) == (weights is None):
        raise InputError("give either `actions`, or the `weights` of a brain")
    if not isinstance(cluster, Cluster | None):
        raise wrong_type(cluster, "cluster", "a deme.Cluster")
    for key, is_idle, reason in [
        ("brain", weights is None and brain != _USUAL_BRAIN, "beside `actions`"),
        ("hidden_units", weights is None and hidden_units != _USUAL_UNITS, "beside `actions`"),
        ("threads", cluster is not None and threads is not None, "on a `cluster`"),
        ("progress", cluster is None and bool(progress), "without a `cluster`"),
    ]:
        if is_idle:
            raise InputError(f"has no effect {reason}", key)
    scene = find_scene(task, worlds, world, rules).native()
    robots = _native.Batch(scene, whole(seed, "seed", 0, LARGEST_SEED))
    shapes = {key: scene.body(grid, key) for key, grid in _batch(bodies, "bodies", 2).items()}
    if actions is not None:
        tables = _batch(_without_idle_axis(actions, bodies), "actions", 2)
        for body, key, table in _paired(shapes, tables, "actions"):
            robots.add_actions(body, table, key)
    else:
        kind, units = _brain(brain, hidden_units)
        for body, key, row in _paired(shapes, _batch(weights, "weights", 1), "weights"):
            with np.errstate(over="ignore"):  # The robots refuses what has overflowed.
                robots.add_brain(body, kind, units, row.astype(np.float32), key)
    if len(robots) == 0:
        return np.empty(0)
    if cluster is not None:
        return _on_cluster(robots, cluster, progress)
    return robots.scores(min(thread_count(threads), len(robots)))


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
    if units != _USUAL_UNITS and kind.lower() in ("waves", "posture"):
        raise InputError(f"has no effect, since a `{kind}` brain is no network", "hidden_units")
    return kind, units


def _without_idle_axis(actions: Batch, bodies: Batch) -> Batch:
    """One body's table, if it is shaped (steps, 1, n) or (steps, n, 1)."""
    if not isinstance(actions, np.ndarray) or actions.ndim != 3 or _depth(bodies) != 2:
        return actions
    muscles = np.isin(np.asarray(bodies), (3, 4)).sum()
    is_one_table = actions.shape[1:] in ((1, muscles), (muscles, 1))
    return actions.reshape(len(actions), muscles) if is_one_table else actions


def _batch(value: Any, key: str, axes: int) -> dict[str, Numbers]:
    """The items by the names that errors give them. One that all robots share is named `key`."""
    items = several(value, key)
    if items and _depth(items[0]) < axes:
        return {key: numbers(value, key, axes)}
    return {f"{key}[{i}]": numbers(item, f"{key}[{i}]", axes) for i, item in enumerate(items)}


def _depth(value: Any) -> int:
    """As `numpy.ndim`, also where rows have different lengths."""
    depth = 0
    while isinstance(value, list | tuple) and value and depth < 4:
        value, depth = value[0], depth + 1
    return depth + (0 if isinstance(value, list | tuple) and value else np.ndim(value))


def _paired(
    bodies: dict[str, _native.Body], drivers: dict[str, Numbers], key: str
) -> Iterator[tuple[_native.Body, str, Numbers]]:
    """Each robot's body, a name for what drives it, and that."""
    if "bodies" in bodies:
        return ((bodies["bodies"], name, driver) for name, driver in drivers.items())
    if key in drivers:
        return ((body, f"{key} for {name}", drivers[key]) for name, body in bodies.items())
    if len(drivers) != len(bodies):
        raise InputError(f"has {len(drivers)} items for {len(bodies)} bodies", key)
    return zip(bodies.values(), drivers, drivers.values(), strict=True)


def _on_cluster(robots: _native.Batch, cluster: Cluster, progress: bool | None) -> Numbers:
    scores = np.empty(len(robots))
    with contextlib.ExitStack() as cleanup:
        parts: list[tuple[Job, slice]] = []
        first = 0
        while first < len(robots):
            experiment, count = robots.job(first)
            job = cluster._submit(experiment)
            cleanup.callback(_delete, job)
            parts.append((job, slice(first, first + count)))
            first += count
        bar = cleanup.enter_context(Progress(progress))
        for job, part in parts:

            def show(status: Status, before: int = part.start) -> None:
                bar.show(status | {"done": before + status["done"], "total": len(robots)})

            cluster._wait(job, show)
            scores[part] = cluster._client.fetch_measure(job.id, "score", len(scores[part]))
    if np.isnan(scores).any():
        raise Error(
            f"the cluster gave no score for robot {np.isnan(scores).argmax()}; "
            "if the rules give no number, scoring it without the cluster says where"
        )
    return scores


def _delete(job: Job) -> None:
    # Failing to tidy up must hide neither the scores nor an earlier error.
    with contextlib.suppress(Error):
        job.delete()
