"""The package's exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deme._results import Results

Status = dict[str, Any]


class Error(Exception):
    """The base of all of deme's errors."""


class InputError(Error, ValueError):
    """An experiment, a file or an argument is wrong. Any part but `cause` may be None."""

    def __init__(
        self, cause: str, key: str | None = None, file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, key, file, line)
        self.cause = cause
        self.key = key
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return ": ".join(part for part in (place, self.key, self.cause) if part)


class ClusterError(Error):
    """The coordinator cannot be reached, or does not let this client in."""


class JobError(Error):
    """A job failed, timed out or was cancelled. `results` has what it finished, if fetched."""

    def __init__(self, status: Status, results: Results | None = None) -> None:
        super().__init__(status, results)
        self.status = status
        self.results = results

    def __str__(self) -> str:
        endings = {"cancelled": "was cancelled", "timed_out": "timed out"}
        ending = f"the job {endings.get(self.status['state'], 'failed')}"
        return f"{ending}: {self.status['reason']}" if self.status["reason"] else ending


class Interrupted(KeyboardInterrupt):
    """Ctrl-C cancelled a job. `results` has what it finished."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.results = results

    def __str__(self) -> str:
        return f"the job was stopped, and this exception's `results` are {self.results!r}"


def from_status(code: str, file: str, line: int, key: str, cause: str) -> Error:
    """For the native module. The kinds are those of the command's exit statuses."""
    if code in ("UNAVAILABLE", "DEADLINE_EXCEEDED", "UNAUTHENTICATED", "PERMISSION_DENIED"):
        return ClusterError(cause)
    faults = ("INVALID_ARGUMENT", "NOT_FOUND", "ALREADY_EXISTS", "FAILED_PRECONDITION")
    if code not in (*faults, "OUT_OF_RANGE"):
        return Error(cause)
    if file in ("", "--set"):
        # It came from a dict, which has no lines.
        return InputError(cause, key or None)
    return InputError(cause, key or None, file, line or None)
