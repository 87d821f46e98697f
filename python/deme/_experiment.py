"""Hands a dict or a file to the reader of experiments."""

import json
import math
import numbers
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from deme import _native
from deme._arguments import AnyPath, path, wrong_type
from deme._errors import InputError
from deme._functions import Sources, refuse_while_loading
from deme._worlds import offer_installed_worlds

Keys = Mapping[str, Any]
Experiment = Keys | AnyPath

# Wherever `program.function` can stand, without the indexes of lists.
_FUNCTION_KEY = re.compile(
    r"(sweep\.|conditions\.([^.]+\.)?|(sample|optimize)\.factors\.)?(program\.)?function(\.choices)?"
)
# Beyond what the reader takes, and within Python's stack.
_MOST_DEPTH = 64
_SECONDS_IN_DAY = 86400


def read(
    experiment: Experiment, overrides: Keys | None, resumed: Path | None = None
) -> _native.Experiment:
    """`resumed` is the folder whose job it is to carry on."""
    refuse_while_loading()
    offer_installed_worlds()
    if not isinstance(experiment, Mapping | str | os.PathLike):
        raise wrong_type(experiment, "experiment", "a dict or a path")
    if not isinstance(overrides, Mapping | None):
        raise wrong_type(overrides, "overrides", "a dict of dotted keys")
    with tempfile.TemporaryDirectory(prefix="deme-") as scratch:
        return _read(experiment, overrides, resumed, Sources(Path(scratch)))


def _read(
    experiment: Experiment, overrides: Keys | None, resumed: Path | None, sources: Sources
) -> _native.Experiment:
    changes = _plain(overrides or {}, "", sources)
    assignments = [_assignment(key, value) for key, value in changes.items()]
    text = json.dumps(_plain(experiment, "", sources)) if isinstance(experiment, Mapping) else None

    def attempt() -> _native.Experiment:
        if text is not None:
            return _native.Experiment.from_text(text, assignments, sources.files, resumed)
        file = path(experiment, "experiment")
        return _native.Experiment.from_file(file, assignments, sources.files, resumed)

    complete = attempt()
    if sources.files:
        # Only the reader knows which files the experiment lists already.
        listed = json.loads(complete.json()).get("program", {}).get("files") or []
        missing = sources.files.keys() - {file["name"] for file in listed}
        assignments.append(_assignment("program.files", [*listed, *sorted(missing)]))
        complete = attempt()
    return complete


def _assignment(key: str, value: object) -> str:
    return f"{key.encode(errors='replace').decode()}={json.dumps(value)}"


def _table_text(table: Any) -> str:
    """A DataFrame or a Series as CSV, whose reader finds the times as in any file."""
    frame = table.to_frame(table.name or "value") if table.ndim == 1 else table.copy()
    if frame.index.dtype.kind == "m":
        frame.index = frame.index.total_seconds() / _SECONDS_IN_DAY
    for name, column in frame.items():
        if column.dtype.kind == "m":
            frame[name] = column.dt.total_seconds() / _SECONDS_IN_DAY
        elif column.dtype.kind == "b":
            frame[name] = column.astype("Int8")
    return str(frame.to_csv())


def _plain(value: Any, key: str, sources: Sources, depth: int = 0) -> Any:
    """What JSON can hold of `value`."""
    if depth > _MOST_DEPTH:
        raise InputError("is nested too deeply, or holds itself", key.partition(".")[0])
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return sources.complete(value, key) if _FUNCTION_KEY.fullmatch(key) else value
    if callable(value) and _FUNCTION_KEY.fullmatch(key):
        return sources.name_function(value, key)
    if key == "target" and hasattr(value, "iloc"):
        return _table_text(value)
    if key == "target_start" and not isinstance(value, numbers.Real):  # Dates of any type.
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(type(value), "_as_setting"):  # A creature.
        return value._as_setting()
    if isinstance(value, Mapping):
        return {
            str(name): _plain(item, f"{key}.{name}" if key else str(name), sources, depth + 1)
            for name, item in value.items()
        }
    if hasattr(value, "tolist") and not isinstance(value, type):  # NumPy's and pandas' values.
        return _plain(value.tolist(), key, sources, depth + 1)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        if math.isnan(value) and key.startswith("target."):
            return None
        if not math.isfinite(value):
            raise InputError(f"must be finite, but is {value}", key)
        return float(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return [_plain(item, key, sources, depth + 1) for item in value]
    raise wrong_type(value, key, "a number, text, a path, a list or a dict")
