"""A result folder, as Python sees it."""

from __future__ import annotations

import html
import json
import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deme import _native, _notebook
from deme._arguments import AnyPath, path
from deme._errors import Error, InputError, Status
from deme._progress import how_far

if TYPE_CHECKING:
    import pandas as pd


class Folder:
    """Where results are: the folder `out`, or a temporary one that lasts as long as this."""

    def __init__(self, out: AnyPath | None) -> None:
        self.is_temporary = out is None
        if out is None:
            self.path = Path(tempfile.mkdtemp(prefix="deme-")).absolute() / "results"
            weakref.finalize(self, _remove, self.path.parent, os.getpid())
        else:
            self.path = path(out, "out").absolute()

    def __enter__(self) -> Folder:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        """An error's traceback keeps this alive, which only an error with `results` needs."""
        if self.is_temporary and error is not None and getattr(error, "results", None) is None:
            _remove(self.path.parent, os.getpid())


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A fork's parent still needs it.
        shutil.rmtree(folder, ignore_errors=True)


class Results:
    """A job's results. Each of `tables` is an attribute, and is read when it is first used.

    Attributes:
        digest: The same for the same results anywhere. None unless the job is done.
        status: As `deme status --json` has it.
        tables: The names of the tables that this job has.
        notes: What to know before using them, such as that some runs failed.
    """

    def __init__(self, folder: Folder, description: dict[str, Any]) -> None:
        self._folder = folder
        self._description = description
        self._frames: dict[str, pd.DataFrame] = {}
        self.digest: str | None = description["digest"]
        self.status: Status = description["status"]
        self.tables: tuple[str, ...] = tuple(description["tables"])
        self.notes: tuple[str, ...] = tuple(description["notes"])

    @property
    def folder(self) -> Path:
        return self._folder.path

    @property
    def partial(self) -> bool:
        return bool(self.status["state"] != "done")

    @property
    def experiment(self) -> dict[str, Any]:
        """With every default and every file filled in. `deme.run` takes it as it is."""
        complete: dict[str, Any] = json.loads(self._description["experiment"])
        return complete

    def table(self, name: str) -> pd.DataFrame:
        """The rows of NAME.csv, with the types that the values had."""
        if name not in self.tables:
            raise InputError(self._no_table(name))
        if name not in self._frames:
            from deme._tables import frame  # pandas is slow to import.

            status, columns = _native.read_table(self.folder, name)
            if any(status[key] != self.status[key] for key in ("submitted", "done", "total")):
                raise Error(f"{self.folder} has changed since these results; use deme.open again")
            self._frames[name] = frame(columns)
        return self._frames[name]

    def save(self, out: AnyPath) -> Results:
        """Copies the folder to `out`, which must not exist, and opens the copy."""
        target = path(out, "out")
        if target.exists():
            raise InputError(f"{target} exists already", "out")
        return open(shutil.copytree(self.folder, target))

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or "tables" not in vars(self):
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(self._no_table(name))
        return self.table(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __getstate__(self) -> dict[str, Any]:
        if self._folder.is_temporary:  # The copy may outlast the folder.
            for name in self.tables:
                self.table(name)
        return vars(self)

    def __repr__(self) -> str:
        return f"<deme.Results {self.status['name']!r}: {self._state()}, in {self.folder}>"

    def _repr_html_(self) -> str:
        def row(cells: list[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(c)}</{tag}>" for c in cells) + "</tr>"

        parts = [f"<p><b>{html.escape(self.status['name'])}</b>: {html.escape(self._state())}</p>"]
        if rows := self._description["rows"]:
            head = row(self._description["columns"], "th")
            body = "".join(row(cells, "td") for cells in rows)
            parts.append(f"<table><thead>{head}</thead><tbody>{body}</tbody></table>")
        remarks = [self.status["reason"], self.status["suspect"], *self.notes]
        parts += [_notebook.paragraph(remark) for remark in remarks if remark]
        folder = "temporary; save(out) keeps it" if self._folder.is_temporary else str(self.folder)
        facts = {"Tables": ", ".join(self.tables), "Digest": self.digest, "Folder": folder}
        lines = (f"{name}: {html.escape(fact)}" for name, fact in facts.items() if fact)
        parts.append(f"<p><small>{'<br>'.join(lines)}</small></p>")
        return _notebook.block([*parts, _notebook.report(self.folder / "report.html")])

    def _state(self) -> str:
        return f"{self.status['state']}, {how_far(self.status)}"

    def _no_table(self, name: str) -> str:
        return f"these results have no table `{name}`; they have {', '.join(self.tables)}"


def open(folder: AnyPath) -> Results:
    """Opens a folder that `run` or `fetch` wrote, from Python or the command, finished or not."""
    return opened(Folder(path(folder, "folder")))


def opened(folder: Folder) -> Results:
    return Results(folder, _native.open_folder(folder.path))
