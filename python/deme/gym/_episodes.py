"""Plays a batch of robots, here or on a cluster, and makes a table of their episodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from deme import _native
from deme._arguments import thread_count
from deme._cluster import Cluster
from deme._errors import InputError
from deme._progress import Progress
from deme.gym._arrays import Numbers
from deme.gym._jobs import JointProgress, finished_jobs

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("score", "steps", "ending", "error")

# Places in a robot's row of numbers.
_SCORE, _STEPS, _FIRST_MEASURE, _ENDING = 0, 1, 3, -1


class Episodes:
    """One for each robot that is added, or else the reason why it has none."""

    def __init__(self, scene: _native.Scene, seed: int) -> None:
        self.batch = _native.Batch(scene, seed)
        self.errors: list[InputError | None] = []
        self._measures: list[str] = scene.own_rules()["measures"]
        self._rows = np.empty((0, _FIRST_MEASURE + len(self._measures) + 1))

    def add(self, add_to_batch: Callable[[], None]) -> None:
        try:
            add_to_batch()
        except InputError as error:
            self.errors.append(error)
        else:
            self.errors.append(None)

    def raise_first_error(self) -> None:
        for error in filter(None, self.errors):
            raise error

    def play(self, threads: int | None, cluster: Cluster | None, progress: bool | None) -> None:
        places = [i for i, error in enumerate(self.errors) if error is None]
        width = self._rows.shape[1]
        self._rows = np.full((len(self.errors), width), np.nan)
        if cluster is not None and places:
            self._rows[places] = self._on_cluster(cluster, progress).reshape(-1, width)
        # A cluster's record does not say where the rules gave no number, but playing here does.
        unscored = np.flatnonzero(np.isnan(self._rows[places, _SCORE])).tolist()
        rows, faults = self.batch.play(unscored, max(1, min(thread_count(threads), len(unscored))))
        for robot, row, fault in zip(unscored, rows.reshape(-1, width), faults, strict=True):
            place = places[robot]
            self._rows[place] = row
            if fault:
                self.errors[place] = InputError(f"robot {place} has no score: {fault}", "rules")

    def scores(self) -> Numbers:
        return self._rows[:, _SCORE].copy()

    def table(self) -> pd.DataFrame:
        import pandas as pd  # It is slow to import.

        steps = self._rows[:, _STEPS]
        names = self.batch.endings()
        endings = [None if np.isnan(n) else names[int(n)] or None for n in self._rows[:, _ENDING]]
        return pd.DataFrame(
            {
                "score": self.scores(),
                "steps": steps if np.isnan(steps).any() else steps.astype(np.int64),
                "ending": pd.Series(endings, dtype=object),
                **dict(zip(self._measures, self._rows.T[_FIRST_MEASURE:_ENDING], strict=True)),
                "error": pd.Series([error and error.cause for error in self.errors], dtype=object),
            }
        )

    def _on_cluster(self, cluster: Cluster, progress: bool | None) -> Numbers:
        with (
            Progress(progress) as bar,
            finished_jobs(cluster, self._jobs(), JointProgress(bar, len(self.batch))) as jobs,
        ):
            return np.concatenate([cluster._client.fetch_measures(job.id) for job in jobs])

    def _jobs(self) -> Iterator[_native.Experiment]:
        first = 0
        while first < len(self.batch):
            experiment, count = self.batch.job(first)
            yield experiment
            first += count


def check_measure_names(scene: _native.Scene, columns: Sequence[str]) -> None:
    for name in filter(columns.__contains__, scene.own_rules()["measures"]):
        raise InputError(
            "the table has a column of that name; choose another", f"rules.measures.{name}"
        )
