"""A window that shows pictures, through Tk."""

from __future__ import annotations

import os
import warnings
import weakref
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import tkinter


class Window:
    """Where none can be opened it warns, so that a script that watches also runs on a cluster."""

    def __init__(self) -> None:
        self._root: tkinter.Tk | None = None
        self._process = os.getpid()

    @property
    def is_open(self) -> bool:
        # A forked child must keep off its parent's connection to the display.
        return self._root is not None and self._process == os.getpid()

    def open(self) -> None:
        if self.is_open:
            return
        try:
            import tkinter
        except ImportError:
            _warn("this Python has no tkinter, which Debian and Ubuntu have in python3-tk")
            return
        try:
            root = tkinter.Tk(className="deme")
        except tkinter.TclError as error:
            _warn(str(error))
            return
        self._root, self._process = root, os.getpid()
        root.title("Evolution Gym on deme")
        root.protocol("WM_DELETE_WINDOW", root.withdraw)
        self._photo = tkinter.PhotoImage(master=root)
        tkinter.Label(root, image=self._photo, borderwidth=0).pack()
        # Version 1 never closes its viewers.
        self._destroy = weakref.finalize(self, _destroy, root, self._process)

    def paint(self, image: NDArray[np.uint8]) -> None:
        assert self._root is not None
        height, width, _ = image.shape
        picture = b"P6 %d %d 255\n" % (width, height) + image.tobytes()
        self._photo.configure(data=picture, format="ppm", width=width, height=height)
        self._root.update()

    def place(self) -> list[int]:
        return (
            [self._root.winfo_x(), self._root.winfo_y()] if self._root and self.is_open else [0, 0]
        )

    def close(self) -> None:
        if self.is_open:
            self._destroy()
            self._root = None


def _destroy(root: tkinter.Tk, process: int) -> None:
    if process == os.getpid():
        root.destroy()


def _warn(cause: str) -> None:
    warnings.warn(f"deme shows no window: {cause}", RuntimeWarning, stacklevel=1)
