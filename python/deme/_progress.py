"""A job's progress bar."""

import importlib.util
import sys
from typing import Any

from deme._errors import Status


class Progress:
    """Unless `wanted` says otherwise, it shows in a terminal or a notebook, and nowhere else."""

    def __init__(self, wanted: bool | None) -> None:
        in_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._shown = (in_terminal or _in_notebook()) if wanted is None else wanted
        self._bar: Any = None

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, status: Status) -> None:
        if not self._shown:
            return
        if self._bar is None:
            self._bar = _new_bar(status)
        note = "paused" if status["state"] == "paused" else status["reason"] or ""
        printable = "".join(filter(str.isprintable, note.partition("\n")[0]))
        self._bar.set_postfix_str(printable, refresh=False)
        self._bar.total = status["total"]
        self._bar.update(status["done"] - self._bar.n)


def how_far(status: Status) -> str:
    if _is_countable(status):
        return "{done:,} of {total:,} {unit}".format(**status)
    return f"{100 * status['done'] // max(status['total'], 1)}%"


def _is_countable(status: Status) -> bool:
    """Where runs may end at either of two limits, progress is a share and no count of anything."""
    return bool(status["unit"] != "parts")


def _in_notebook() -> bool:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return hasattr(shell, "kernel")


def _new_bar(status: Status) -> Any:
    # Without widgets, a notebook shows the terminal's bar.
    has_widgets = _in_notebook() and importlib.util.find_spec("ipywidgets")
    kind = importlib.import_module("tqdm.notebook" if has_widgets else "tqdm.std").tqdm
    return kind(
        total=status["total"],
        initial=status["done"],
        unit=f" {status['unit']}",
        miniters=0,
        smoothing=0,  # A moving average would forget the time in which nothing finished.
        bar_format=None if _is_countable(status) else "{l_bar}{bar}| [{remaining} left{postfix}]",
    )
