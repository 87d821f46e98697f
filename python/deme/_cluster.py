"""The client of a coordinator."""

from __future__ import annotations

import contextlib
import math
import numbers
import os
import time
import uuid
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta

from deme import _native
from deme._arguments import AnyPath, path, text, whole, wrong_type
from deme._errors import ClusterError, Error, InputError, Interrupted, JobError, Status
from deme._experiment import Experiment, Keys, read
from deme._progress import Progress
from deme._results import Folder, Results, opened

Conditions = Iterable[int | str] | int | str

# A coordinator that has answered once is probably restarting.
_OUTAGE_SECONDS = 30
# Time for its machine to reboot, or its pod to be placed again.
_REBOOT_SECONDS = 600
_REFRESH_SECONDS = 0.2


class Cluster:
    """A coordinator's jobs. It connects at the first call, and threads may share it.

    Args:
        address: HOST:PORT. By default DEME_COORDINATOR, or else 127.0.0.1:7420.
        credentials: A client's file from `deme credentials`. By default DEME_CREDENTIALS.
        insecure: Allow an address beyond loopback without credentials.
        patience: Seconds to keep trying a coordinator that has not answered yet.
    """

    def __init__(
        self,
        address: str | None = None,
        credentials: AnyPath | None = None,
        *,
        insecure: bool = False,
        patience: float = 3,
    ) -> None:
        if address is None:
            address = os.environ.get("DEME_COORDINATOR") or None
        if credentials is None:
            credentials = os.environ.get("DEME_CREDENTIALS") or None
        patience = _seconds(patience, "patience")
        self._arguments = (
            None if address is None else text(address, "address"),
            None if credentials is None else path(credentials, "credentials").absolute(),
            bool(insecure),
            patience,
            max(patience, _OUTAGE_SECONDS),
        )
        self._client = _native.Client(*self._arguments)
        if self._client.warning:
            warnings.warn(self._client.warning, stacklevel=2)

    @property
    def address(self) -> str:
        return self._client.address

    def submit(
        self,
        experiment: Experiment,
        *,
        overrides: Keys | None = None,
        priority: int | None = None,
        max_threads: int | None = None,
        request_id: str | None = None,
    ) -> Job:
        """Starts a job. Submits with the same `request_id` make one job between them."""
        complete = read(experiment, _with_share(overrides, priority, max_threads))
        if request_id is None:
            return self._submit(complete)
        return self._request(complete, text(request_id, "request_id"))

    def run(
        self,
        experiment: Experiment,
        out: AnyPath | None = None,
        *,
        overrides: Keys | None = None,
        priority: int | None = None,
        max_threads: int | None = None,
        progress: bool | None = None,
    ) -> Results:
        """Submits, waits and fetches. It ends as `deme.run` does, on Ctrl-C too."""
        with Folder(out) as folder:
            _native.check_vacant(folder.path)
            complete = read(experiment, _with_share(overrides, priority, max_threads))
            request_id = uuid.uuid4().hex
            job = None
            try:
                job = self._request(complete, request_id)
                with contextlib.suppress(JobError):
                    job.wait(progress=progress)
                results = self._fetch(job, folder)
            except KeyboardInterrupt:
                if (folder.path / "manifest.json").exists():  # The fetch had just finished.
                    raise Interrupted(opened(folder)) from None
                job = job or self._job_of_interrupted(complete, request_id)
                if job is None:
                    raise
                with contextlib.suppress(InputError):  # The job has just ended anyway.
                    job.cancel()
                raise Interrupted(self._fetch(job, folder)) from None
        if results.partial:
            raise JobError(results.status, results)
        return results

    def job(self, job: Job | int) -> Job:
        """The handle of an earlier job."""
        return Job(self, self.status(job)["id"])

    def jobs(
        self,
        *,
        mine: bool = False,
        owner: str | None = None,
        state: str | Iterable[str] | None = None,
        name: str | None = None,
    ) -> list[Status]:
        """Those that match all the filters given.

        Args:
            mine: Only your own.
            owner: Only this owner's.
            state: Only those in such a state as "running" or "done", or in one of several.
            name: Only those with this in their name, in any letter case.
        """
        states = state if isinstance(state, Iterable) and not isinstance(state, str) else [state]
        named = ",".join(_filter(one, "state") for one in states)
        jobs = self._client.jobs(bool(mine), _filter(owner, "owner"), named, _filter(name, "name"))
        # To the coordinator, an empty list is no filter.
        return jobs if named or state is None else []

    def workers(self, *, all: bool = False) -> list[Status]:
        """With `all`, those that have departed too."""
        return self._client.workers(bool(all))

    def events(
        self,
        *,
        since: float | timedelta | None = None,
        job: Job | int | None = None,
        worker: str | None = None,
        limit: int = 1000,
    ) -> list[Status]:
        """What has happened to jobs and workers, oldest first.

        Args:
            since: Only this far back, in seconds if it is a number.
            job, worker: Only this one's.
            limit: Only this many of the newest.
        """
        if isinstance(since, timedelta):
            since = since.total_seconds()
        return self._client.events(
            # To the coordinator, 0 is no bound.
            0 if since is None else max(_seconds(since, "since"), 1e-9),
            0 if job is None else _id(job),
            _filter(worker, "worker"),
            whole(limit, "limit"),
        )

    def status(self, job: Job | int) -> Status:
        """As `deme status --json` has it."""
        return self._client.status(_id(job), 0)

    def wait(
        self, job: Job | int, *, timeout: float | None = None, progress: bool | None = None
    ) -> Status:
        """Gives the job's status once it is done. Ctrl-C and `timeout` leave the job running.

        Raises:
            JobError: It failed, timed out or was cancelled.
            TimeoutError: It has not ended after `timeout` seconds.
        """
        seconds = math.inf if timeout is None else _seconds(timeout, "timeout")
        with Progress(progress) as bar:
            return self._wait(job, bar.show, time.monotonic() + seconds)

    def fetch(self, job: Job | int, out: AnyPath | None = None) -> Results:
        """Writes the job's results, finished or not, into a new or a temporary folder."""
        with Folder(out) as folder:
            return self._fetch(job, folder)

    def extend(
        self,
        job: Job | int,
        *,
        replicates: int | None = None,
        conditions: Conditions = (),
        generations: int | None = None,
        max_steps: int | None = None,
        days: int | None = None,
    ) -> Status:
        """Gives a job larger totals, and sets it going.

        Only `conditions` get `replicates`, if any are given: numbers, names or "KEY=VALUE".
        """
        counts = {
            "replicates": replicates,
            "generations": generations,
            "max_steps": max_steps,
            "days": days,
        }
        totals = {key: 0 if count is None else whole(count, key) for key, count in counts.items()}
        if not any(totals.values()):
            raise InputError("say how far, with `replicates`, `generations`, `max_steps` or `days`")
        if isinstance(conditions, str) or not isinstance(conditions, Iterable):
            conditions = [conditions]
        chosen = [text(str(condition), "conditions") for condition in conditions]
        if chosen and replicates is None:
            raise InputError("goes with `replicates`", "conditions")
        return self._client.extend(
            _id(job),
            totals["replicates"],
            chosen,
            totals["generations"],
            totals["max_steps"],
            totals["days"],
        )

    def set_priority(self, job: Job | int, priority: int) -> Status:
        """An owner's jobs share workers in proportion to their priorities, of 1 to 1,000."""
        return self._client.set_priority(_id(job), whole(priority, "priority", most=1000))

    def cancel(self, job: Job | int) -> Status:
        """Ends a job. What it has finished can still be fetched."""
        return self._client.control(_id(job), "cancel")

    def pause(self, job: Job | int) -> Status:
        return self._client.control(_id(job), "pause")

    def resume(self, job: Job | int) -> Status:
        """Carries on with a paused, cancelled, failed or timed-out job."""
        return self._client.control(_id(job), "resume")

    def delete(self, job: Job | int) -> None:
        """Removes a job and its results from the coordinator for good."""
        self._client.control(_id(job), "delete")

    def __repr__(self) -> str:
        return f"deme.Cluster({self.address!r})"

    def __getstate__(self) -> dict[str, object]:
        return {"_arguments": self._arguments}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._client = _native.Client(*self._arguments)

    def _request(self, experiment: _native.Experiment, request_id: str) -> Job:
        return Job(self, self._client.submit(experiment, request_id)["id"])

    def _submit(self, experiment: _native.Experiment) -> Job:
        request_id = uuid.uuid4().hex
        try:
            return self._request(experiment, request_id)
        except KeyboardInterrupt:
            if job := self._job_of_interrupted(experiment, request_id):
                with contextlib.suppress(Error):
                    job.delete()
            raise

    def _job_of_interrupted(self, experiment: _native.Experiment, request_id: str) -> Job | None:
        """An interrupted submit may have made a job, whose number asking again tells."""
        if not self._client.gave_up:
            with contextlib.suppress(Error):
                return self._request(experiment, request_id)
        return None

    def _fetch(self, job: Job | int, folder: Folder) -> Results:
        return Results(folder, self._client.fetch(_id(job), folder.path))

    def _wait(
        self, job: Job | int, show: Callable[[Status], None], deadline: float = math.inf
    ) -> Status:
        status = self.status(job)
        last_heard = time.monotonic()
        while status["state"] in ("queued", "running", "paused"):
            show(status)
            if time.monotonic() >= deadline:
                raise TimeoutError(f"job {status['id']} is still {status['state']}")
            if status["state"] == "paused":
                time.sleep(_REFRESH_SECONDS)
            try:
                status = self._client.status(status["id"], _REFRESH_SECONDS)
                last_heard = time.monotonic()
            except ClusterError:
                if time.monotonic() - last_heard > _REBOOT_SECONDS:
                    raise
                status["reason"] = "waiting for the coordinator to come back"
                time.sleep(_REFRESH_SECONDS)
        show(status)
        if status["state"] != "done":
            raise JobError(status)
        return status


@dataclass(frozen=True)
class Job:
    """A job on a cluster. Its methods are those of `Cluster`."""

    cluster: Cluster
    id: int

    def status(self) -> Status:
        return self.cluster.status(self)

    def wait(self, *, timeout: float | None = None, progress: bool | None = None) -> Status:
        return self.cluster.wait(self, timeout=timeout, progress=progress)

    def fetch(self, out: AnyPath | None = None) -> Results:
        return self.cluster.fetch(self, out)

    def extend(
        self,
        *,
        replicates: int | None = None,
        conditions: Conditions = (),
        generations: int | None = None,
        max_steps: int | None = None,
        days: int | None = None,
    ) -> Status:
        return self.cluster.extend(
            self,
            replicates=replicates,
            conditions=conditions,
            generations=generations,
            max_steps=max_steps,
            days=days,
        )

    def set_priority(self, priority: int) -> Status:
        return self.cluster.set_priority(self, priority)

    def events(self, *, since: float | timedelta | None = None, limit: int = 1000) -> list[Status]:
        return self.cluster.events(since=since, job=self, limit=limit)

    def cancel(self) -> Status:
        return self.cluster.cancel(self)

    def pause(self) -> Status:
        return self.cluster.pause(self)

    def resume(self) -> Status:
        return self.cluster.resume(self)

    def delete(self) -> None:
        self.cluster.delete(self)


def _id(job: Job | int) -> int:
    return job.id if isinstance(job, Job) else whole(job, "job")


def _filter(value: object, key: str) -> str:
    return "" if value is None else text(value, key)


def _seconds(value: object, key: str) -> float:
    if not isinstance(value, numbers.Real):
        raise wrong_type(value, key, "a number of seconds")
    if not float(value) >= 0:
        raise InputError(f"must be 0 or more, but is {value}", key)
    return float(value)


def _with_share(
    overrides: Keys | None, priority: int | None, max_threads: int | None
) -> Keys | None:
    share = {"priority": priority, "max_threads": max_threads}
    given = {key: value for key, value in share.items() if value is not None}
    return {**(overrides or {}), **given} if given else overrides
