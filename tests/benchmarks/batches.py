"""What `deme.gym.evaluate` costs on a cluster, beside its episodes. It prints NAME VALUE lines."""

import ctypes
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import program

import deme.gym

BODY = np.full((5, 5), 3)
ROBOTS = 1000
CALLS = 50
# Short episodes, so that what the coordinator spends while it waits adds little.
RULES = {"steps": 20}


def processor_seconds(process):
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock))
    return time.clock_gettime(clock.value)


def measure(coordinator, cluster):
    def smallest_call():
        start = time.perf_counter()
        deme.gym.evaluate("Walker-v0", BODY, np.ones((1, BODY.size)), cluster=cluster)
        return time.perf_counter() - start

    # The first waits for the worker to join.
    seconds = [smallest_call() for _ in range(CALLS + 1)][1:]
    print("A_call_of_one_step:_ms", round(1000 * statistics.median(seconds), 1))

    size = deme.gym.count_weights("Walker-v0", BODY, "central")
    weights = np.random.default_rng(1).normal(scale=0.3, size=(ROBOTS, size))
    before = processor_seconds(coordinator)
    deme.gym.evaluate(
        "Walker-v0", BODY, brain="central", weights=weights, rules=RULES, cluster=cluster
    )
    each = (processor_seconds(coordinator) - before) / ROBOTS
    print("A_central_brain:_ms_of_the_coordinator", round(1000 * each, 3))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        program.coordinator(Path(scratch) / "data") as (coordinator, found),
        program.background("worker", "--threads", "1", **found),
    ):
        measure(coordinator, deme.Cluster(found["DEME_COORDINATOR"]))
