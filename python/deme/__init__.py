"""Runs evolution experiments, here or on a cluster, and reads their results.

>>> results = deme.run({"replicates": 100, "ecosystem": {}})
>>> results.runs  # a DataFrame

`deme.gym` has Evolution Gym's tasks as Gymnasium environments.
"""

from deme import _native
from deme._cluster import Cluster, Job
from deme._errors import ClusterError, Error, InputError, Interrupted, JobError
from deme._local import run
from deme._results import Results, open

__version__ = _native.VERSION
__all__ = [
    "Cluster",
    "ClusterError",
    "Error",
    "InputError",
    "Interrupted",
    "Job",
    "JobError",
    "Results",
    "open",
    "run",
]
