"""Trains a policy for each of a batch of bodies, here or on a cluster."""

from __future__ import annotations

import contextlib
import json
import math
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from deme import _native
from deme._arguments import AnyPath, thread_count, whole, wrong_type
from deme._cluster import Cluster
from deme._errors import InputError, JobError
from deme._experiment import read
from deme._progress import Progress
from deme._results import Folder, Results
from deme.gym._arrays import numbers, several
from deme.gym._batches import Batch, Item, arrays_in, listed, paired
from deme.gym._creature import Creature, has_creatures
from deme.gym._episodes import COLUMNS, Episodes, check_measure_names
from deme.gym._jobs import JointProgress, check_place, finished_jobs
from deme.gym._scene import LARGEST_SEED, Content, find_scene

if TYPE_CHECKING:
    import pandas as pd

Parent = Creature | AnyPath | None

_FURTHER_COLUMNS = ("episode_score", "training_steps", "creature")
# An experiment may hold a million values, and each weight of a parent is one.
_MOST_VALUES_IN_JOB = 900_000
# A job's results take about a megabyte for each body, until they have been read.
_MOST_BODIES_IN_JOB = 1000


def train(
    task: str,
    bodies: Batch,
    steps: int = 200_000,
    *,
    start_from: Parent | Iterable[Parent] = None,
    ppo: Mapping[str, Any] | None = None,
    checks: bool = True,
    seed: int = 1,
    worlds: AnyPath | None = None,
    world: Content | None = None,
    rules: Content | None = None,
    threads: int | None = None,
    cluster: Cluster | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Trains each body's brain with PPO. A row is the same bits in any batch, and on any cluster.

    Args:
        task: One of `TASKS`.
        bodies: A list of bodies, or one. One that is not valid gets an `error` in its row.
        steps: Of the task, for each body.
        start_from: A creature with a policy, or its file, for all bodies. Or a list with one for
            each, or None where training starts afresh. Its grid must be the body's size.
        ppo: What an experiment has at `evolution.ppo`.
        checks: As `evolution.checks`. Without them, scores are taken as they come.
        seed: Decides all that is random. Equal bodies with equal parents give equal rows.
        progress: Whether to show a bar. By default only in a terminal or a notebook.

    The rest are as for `evaluate`.

    Returns:
        The table of `evaluate` for the best policies, with each `creature` and its
        `training_steps`. Its `score` is a champion's fitness, which is a mean of fresh trials where
        chance or chaos has a part. That of the one episode is `episode_score`.
    """
    check_place(cluster, threads)
    if not isinstance(ppo, Mapping | None):
        raise wrong_type(ppo, "ppo", "a dict")
    seed = whole(seed, "seed", 0, LARGEST_SEED)
    found = find_scene(task, worlds, world, rules)
    scene = found.native()
    check_measure_names(scene, COLUMNS + _FURTHER_COLUMNS)
    settings = {"task": found.task, "checks": checks} | json.loads(scene.keys_json())
    if world is None and settings.pop("world", None) is not None and worlds is not None:
        settings["worlds"] = worlds
    plan = _Plan(settings, dict(ppo or {}), whole(steps, "steps", most=10**12), seed)
    pupils = [_pupil(scene, *pair) for pair in _bodies_with_parents(bodies, start_from)]

    valid = [pupil for pupil in pupils if isinstance(pupil, _Pupil)]
    experiments = list(plan.experiments(valid, 1 if cluster else thread_count(threads)))
    with Progress(progress) as bar:
        joint = JointProgress(bar, len(valid) * plan.steps)
        finished = (
            _results_here(experiments, thread_count(threads), joint)
            if cluster is None
            else _results_on(cluster, experiments, joint)
        )
        with contextlib.closing(finished):
            trained = iter(
                [outcome for results in finished for outcome in _outcomes(results, worlds)]
            )
    outcomes = [next(trained) if isinstance(p, _Pupil) else _Outcome(p) for p in pupils]

    episodes = Episodes(scene, seed)
    for outcome in outcomes:
        episodes.add(partial(outcome.add_to, episodes.batch))
    episodes.play(threads, cluster, progress=False)
    return _table(episodes, outcomes)


@dataclass(frozen=True)
class _Pupil:
    body: list[list[int]]
    parent: Creature | None

    def values(self) -> int:
        """About how many it adds to an experiment."""
        return 500 + (0 if self.parent is None else len(self.parent.weights))


@dataclass(frozen=True)
class _Outcome:
    creature: Creature | InputError
    fitness: float = math.nan
    steps: int = 0

    def add_to(self, batch: _native.Batch) -> None:
        if isinstance(self.creature, InputError):
            raise self.creature
        batch.add_creature(self.creature._json, "creature")


class _Plan:
    """Makes experiments of `algorithm: ppo`, with a condition for each body."""

    def __init__(self, keys: dict[str, Any], ppo: dict[str, Any], steps: int, seed: int) -> None:
        self.steps = steps
        self._seed = seed
        self._keys: dict[str, Any] = keys | {"algorithm": "ppo", "max_steps": steps, "ppo": ppo}
        complete = json.loads(self._read([_Pupil([[3]], None)]).json())["evolution"]["ppo"]
        # Only whole generations are trained, so they are cut to fit.
        generations = math.ceil(steps / complete["eval_steps"])
        self._keys["ppo"].setdefault("eval_steps", math.ceil(steps / generations))

    def experiments(self, pupils: list[_Pupil], threads: int) -> Iterator[_native.Experiment]:
        room = _MOST_VALUES_IN_JOB - len(json.dumps(self._keys.get("world"))) // 2
        largest = max(map(_Pupil.values, pupils), default=1)
        most = min(max(1, room // largest), _MOST_BODIES_IN_JOB)
        # No thread is then idle at the end of a job.
        size = most // threads * threads or most
        for first in range(0, len(pupils), size):
            yield self._read(pupils[first : first + size])

    def _read(self, pupils: list[_Pupil]) -> _native.Experiment:
        ppo = dict(self._keys["ppo"])
        units = ppo.pop("hidden_units", None)
        experiment = {
            "name": f"train {self._keys['task']}",
            "seed": self._seed,
            "evolution": self._keys | {"ppo": ppo},
            "conditions": [
                {"name": str(i)} | _condition(pupil, units, ppo) for i, pupil in enumerate(pupils)
            ],
        }
        try:
            return read(experiment, None)
        except InputError as error:
            key = (error.key or "").rpartition("evolution.")[2]
            cause = error.cause.partition(" (in condition ")[0].replace("evolution.ppo", "ppo")
            raise InputError(cause, key or None) from None


def _condition(pupil: _Pupil, units: object, ppo: dict[str, Any]) -> dict[str, Any]:
    if pupil.parent is None:
        return {"body": pupil.body} | ({} if units is None else {"ppo.hidden_units": units})
    content = pupil.parent._as_setting()
    if units not in (None, own := content["brain"]["hidden_units"]):
        raise InputError(f"is {units}, but a policy of `start_from` has {own}", "ppo.hidden_units")
    # Of the settings that it was bred in, only its senses still count.
    rules = {k: v for k, v in content.get("rules", {}).items() if k in ("senses", "sight")}
    kept = {key: content[key] for key in ("physics_version", "task", "brain")}
    weights = content["brain"]["weights"]
    # A network goes on deciding as it has learned to. A routine alone has none, and ends in zeros.
    habits = {"action_repeat": int(weights[1]), "extra_inputs": bool(weights[2])}
    return {"start_from": kept | {"body": pupil.body, "rules": rules}} | {
        f"ppo.{key}": value
        for key, value in habits.items()
        if key not in ppo and any(weights[-pupil.parent.body.size :])
    }


def _bodies_with_parents(bodies: Any, start_from: Any) -> list[tuple[Item, Item]]:
    if isinstance(bodies, Iterator):
        bodies = list(bodies)
    if has_creatures(bodies):
        raise InputError("give each creature's `body` here, and itself as `start_from`", "bodies")
    parents: Item | list[Item]
    if isinstance(start_from, str) or not isinstance(start_from, Iterable):
        parents = _parent(Item("start_from", start_from))
    else:
        parents = list(map(_parent, listed(several(start_from, "start_from"), "start_from")))
    return paired(arrays_in(bodies, "bodies", 2), parents, "start_from")


def _parent(given: Item) -> Item:
    key, value = given
    if value is None:
        return given
    if isinstance(value, str) or hasattr(value, "__fspath__"):
        value = Creature(value)
    if not isinstance(value, Creature):
        raise wrong_type(value, key, "a creature, its file or None")
    if value.brain != "policy":
        raise InputError(f"PPO trains a `policy`, and this brain is `{value.brain}`", key)
    return Item(key, value)


def _pupil(scene: _native.Scene, body: Item, parent: Item) -> _Pupil | InputError:
    try:
        grid = numbers(body.value, body.key, 2)
        scene.body(grid, body.key)
    except InputError as error:
        return error
    if parent.value is not None and (shape := parent.value.body.shape) != grid.shape:
        return InputError(
            f"the body's grid is {grid.shape}, but its `start_from` has a policy for {shape}; "
            "pad smaller bodies with empty cells"
        )
    return _Pupil(grid.astype(np.int64).tolist(), parent.value)


def _results_here(
    experiments: list[_native.Experiment], threads: int, progress: JointProgress
) -> Generator[Results, None, None]:
    for experiment in experiments:
        with Folder(None) as folder:
            ended = _native.run(experiment, folder.path, threads, False, progress.for_next_job())
            if (results := Results(folder, ended)).partial:
                raise JobError(results.status, results)
            yield results


def _results_on(
    cluster: Cluster, experiments: list[_native.Experiment], progress: JointProgress
) -> Generator[Results, None, None]:
    with finished_jobs(cluster, experiments, progress) as jobs:
        for job in jobs:
            with Folder(None) as folder:
                yield cluster._fetch(job, folder)


def _outcomes(results: Results, worlds: AnyPath | None) -> Iterator[_Outcome]:
    for run in results.runs.to_dict("records"):
        if isinstance(run["champion"], str):
            creature = Creature(results.folder / run["champion"], worlds=worlds)
            yield _Outcome(creature, run["best_fitness"], int(run["steps"]))
        else:
            cause = run["fault"] if isinstance(run.get("fault"), str) else "every trial diverged"
            yield _Outcome(InputError(f"no policy has a score: {cause}"), steps=int(run["steps"]))


def _table(episodes: Episodes, outcomes: list[_Outcome]) -> pd.DataFrame:
    table = episodes.table().rename(columns={"score": "episode_score"})
    table.insert(0, "score", np.array([outcome.fitness for outcome in outcomes]))
    table["training_steps"] = np.array([outcome.steps for outcome in outcomes], dtype=np.int64)
    creatures = [o.creature if isinstance(o.creature, Creature) else None for o in outcomes]
    table["creature"] = np.array(creatures, dtype=object)
    return table
