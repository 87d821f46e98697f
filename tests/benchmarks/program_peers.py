"""Runs a second of one Python function under deme, Dask and Ray, with as many workers each.

    pip install 'dask[distributed]' ray
    PYTHONPATH=tests/released DEME=build/deme python3 tests/benchmarks/program_peers.py

Each system is started first, on loopback, with one process for each worker. Then a batch of calls
is timed from submitting it until all answers are at the client. For deme that is `submit`, `wait`
and `fetch` over TLS, with the start of its Python processes and the writing of its folder. Dask
and Ray get a task for each call, and a batch to warm up.
"""

import argparse
import contextlib
import json
import os
import shlex
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import distributed
import program

# It computes for so much CPU time, so that it competes with each system for the cores.
SOURCE = """
def simulate(parameters, seed):
    import time
    end = time.thread_time() + parameters["seconds"]
    while time.thread_time() < end:
        pass
    return {"x": seed % 7}
"""

# The seconds of a call, and the calls for each worker. The short batch shows the cost of starting.
BATCHES = [(0.001, 2000), (0.1, 200), (0.1, 20)]

# Makes so many calls, each of so many seconds, and gives the number of answers.
Batch = Callable[[int, float], int]


def simulate() -> Any:
    names: dict[str, Any] = {}
    exec(SOURCE, names)
    return names["simulate"]


@contextlib.contextmanager
def with_deme(workers: int) -> Iterator[Batch]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "model.py").write_text(SOURCE)
        program.run("credentials", "--out", folder)
        file = folder / "address"

        def access(role: str) -> dict[str, str]:
            words = shlex.split(file.read_text()) if file.exists() else []
            addresses = dict(word.split("=", 1) for word in words)
            return addresses | {"DEME_CREDENTIALS": f"{folder}/{role}.credentials"}

        flags = ["--listen", program.ANY_PORT, "--http", program.ANY_PORT]
        flags += ["--data", f"{folder}/data", "--address-file", str(file)]
        server = program.background("coordinator", *flags, **access("coordinator"))
        coordinator = stack.enter_context(server)
        while not file.exists() and coordinator.poll() is None:
            time.sleep(0.05)
        for _ in range(workers):
            flags = ["--threads", "1", "--allow-programs"]
            stack.enter_context(program.background("worker", *flags, **access("worker")))

        def batch(calls: int, seconds: float) -> int:
            keys = {"function": "model.py:simulate", "python": sys.executable, "reuse": True}
            study = {"program": keys | {"parameters": {"seconds": seconds}}, "replicates": calls}
            (folder / "study.json").write_text(json.dumps(study))
            job = program.run("submit", folder / "study.json", **access("client")).strip()
            program.run("wait", job, **access("client"))
            program.run("fetch", job, "--out", folder / job, **access("client"))
            return (folder / job / "runs.csv").read_text().count(",done,")

        yield batch


@contextlib.contextmanager
def with_dask(workers: int) -> Iterator[Batch]:
    function = simulate()
    cluster = distributed.LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:

        def batch(calls: int, seconds: float) -> int:
            tasks = client.map(function, [{"seconds": seconds}] * calls, range(calls), pure=False)
            return len(client.gather(tasks))

        yield batch


@contextlib.contextmanager
def with_ray(workers: int) -> Iterator[Batch]:
    # These keep Ray on loopback. Without that file, it asks cloud providers where it is running.
    home = tempfile.TemporaryDirectory()
    Path(home.name, "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(
        HOME=home.name, RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"
    )
    import ray

    function = ray.remote(simulate())
    with home, ray.init(address="local", num_cpus=workers, include_dashboard=False):

        def batch(calls: int, seconds: float) -> int:
            tasks = [function.remote({"seconds": seconds}, seed) for seed in range(calls)]
            return len(ray.get(tasks))

        yield batch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("system milliseconds_a_call calls runs_a_second share_of_ideal")
    for name, system in {"deme": with_deme, "Dask": with_dask, "Ray": with_ray}.items():
        with system(options.workers) as batch:
            batch(100, 0.001)
            for seconds, calls_each in BATCHES:
                calls = options.workers * calls_each
                rates = []
                for _ in range(options.repeats):
                    start = time.perf_counter()
                    rates.append(batch(calls, seconds) / (time.perf_counter() - start))
                rate = statistics.median(rates)
                share = rate * seconds / options.workers
                print(f"{name} {seconds * 1000:g} {calls} {rate:.4g} {share:.3f}", flush=True)


if __name__ == "__main__":
    main()
