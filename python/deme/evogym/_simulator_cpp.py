"""This file is imported as `evogym.simulator_cpp`."""

import numpy

from deme.evogym._sim import Sim
from deme.evogym._viewer import Camera, Viewer

__all__ = ["Camera", "Sim", "Viewer"]

# Version 1 and its `gym` use these names, which the NumPy that deme needs has dropped.
for _name, _type in {"float": float, "int": int, "bool": bool, "bool8": numpy.bool_}.items():
    vars(numpy).setdefault(_name, _type)
