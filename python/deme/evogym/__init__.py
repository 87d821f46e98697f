"""Runs code that was written for Evolution Gym on deme's engine.

    python -m deme.evogym SCRIPT [ARGUMENT...]
    python -m deme.evogym -m MODULE [ARGUMENT...]

Evolution Gym's own Python files are used as they are. Only its compiled module is replaced.
"""

import os
import sys
from pathlib import Path

from deme._errors import Error
from deme.evogym._startup import finder

__all__ = ["install"]


def install() -> None:
    """Stands in from now on, here and in the Python processes that this one starts.

    Call it before `evogym` is imported. Further calls change nothing.
    """
    loaded = sys.modules.get(finder.COMPILED)
    if loaded is not None and getattr(loaded, "__file__", None) != finder.STAND_IN:
        raise Error("Evolution Gym's own engine is loaded; call install() before importing evogym")
    finder.install()
    # Each Python that starts then runs the sitecustomize.py there.
    startup = str(Path(finder.__file__).resolve().parent)
    folders = os.environ["PYTHONPATH"].split(os.pathsep) if os.environ.get("PYTHONPATH") else []
    os.environ["PYTHONPATH"] = os.pathsep.join([startup, *(f for f in folders if f != startup)])
