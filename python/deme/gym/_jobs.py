"""The jobs into which one call is cut."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

from deme import _native
from deme._arguments import wrong_type
from deme._cluster import Cluster, Job
from deme._errors import Error, InputError, Status
from deme._progress import Progress


def check_place(cluster: object, threads: object) -> None:
    """Whether these arguments say where to work."""
    if not isinstance(cluster, Cluster | None):
        raise wrong_type(cluster, "cluster", "a deme.Cluster")
    if cluster is not None and threads is not None:
        raise InputError("has no effect on a `cluster`", "threads")


class JointProgress:
    """One bar for jobs that are awaited in turn."""

    def __init__(self, bar: Progress, total: int) -> None:
        self._bar = bar
        self._total = total
        self._done = 0

    def for_next_job(self) -> Callable[[Status], None]:
        before = self._done

        def show(status: Status) -> None:
            self._done = before + status["done"]
            self._bar.show(status | {"done": self._done, "total": self._total})

        return show


@contextlib.contextmanager
def finished_jobs(
    cluster: Cluster, experiments: Iterable[_native.Experiment], progress: JointProgress
) -> Iterator[list[Job]]:
    """Runs them side by side. They are deleted afterwards, and on any error or Ctrl-C."""
    with contextlib.ExitStack() as cleanup:
        jobs = []
        for experiment in experiments:
            jobs.append(cluster._submit(experiment))
            cleanup.callback(_delete, jobs[-1])
        for job in jobs:
            cluster._wait(job, progress.for_next_job())
        yield jobs


def _delete(job: Job) -> None:
    # Failing to tidy up must hide neither the results nor an earlier error.
    with contextlib.suppress(Error):
        job.delete()
