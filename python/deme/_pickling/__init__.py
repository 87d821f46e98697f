"""Pickles a function by value, with all that it uses of the user's own modules.

cloudpickle takes functions and classes apart. This adds two things. What is shared here is shared
there: a module's variables, and the memory of arrays. And the same function gives the same bytes in
every session, so that a job can be resumed.
"""

import contextlib
import inspect
import io
import json
import sys
import zlib
from collections.abc import Callable
from typing import Any

import cloudpickle

from deme._pickling.arrays import Views
from deme._pickling.pickler import Pickler
from deme._pickling.reach import Reach

# Compiled code runs only in the Python that compiled it.
_PYTHON = "{}.{}".format(*sys.version_info)


def pickled(function: Callable[..., object]) -> bytes:
    """What serve_function.py reads: a line of JSON, cloudpickle, and the function and its modules.

    Only the cloudpickle that made a pickle is sure to load it, and a worker may have none.
    """
    loader = zlib.compress(inspect.getsource(cloudpickle.cloudpickle).encode())
    header = {"format": 1, "python": _PYTHON, "cloudpickle_bytes": len(loader)}
    with contextlib.ExitStack() as stack:
        reach = Reach(stack)
        sizes: list[tuple[int, int, int]] = []
        arrays: list[Any] = []
        # A module's variables may hold functions that use yet others.
        while len(sizes) < 2 or sizes[-1] != sizes[-2]:
            modules = [(own, reach.variables_of(own)) for _, own in sorted(reach.modules.items())]
            file = io.BytesIO()
            pickler = Pickler(file, reach, Views(arrays))
            pickler.dump((function, modules))
            arrays = pickler.arrays
            sizes.append((len(reach.names), len(reach.modules), len(arrays)))
    return json.dumps(header).encode() + b"\n" + loader + file.getvalue()
