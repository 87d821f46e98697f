"""Python runs this as it starts, when `deme.evogym.install` has put this folder on PYTHONPATH."""

import importlib
import importlib.util
import sys
from pathlib import Path


def _start() -> None:
    folder = Path(__file__).resolve().parent
    # A script may start the system's Python, which can be too old for deme.
    if tuple(sys.version_info) >= (3, 10):
        # Importing deme would slow down every process, also those that never simulate.
        importlib.import_module("finder").install()
        del sys.modules["finder"]
    sys.path[:] = [place for place in sys.path if Path(place).resolve() != folder]

    # This file hides any other of its name.
    this = sys.modules.pop(__name__)
    if importlib.util.find_spec(__name__):
        importlib.import_module(__name__)
    sys.modules.setdefault(__name__, this)


_start()
