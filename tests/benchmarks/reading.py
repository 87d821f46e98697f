"""Measures the peak memory and CPU time of reading results, and prints NAME VALUE lines.

Usage: PYTHONPATH=tests/released DEME=build/deme python3 tests/benchmarks/reading.py [OPTIONS]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import program

Figures = Iterator[tuple[str, float]]

# Its days cost next to nothing, so that reading them is what is measured.
LONG_RUN = "ecosystem: {{days: {}, food: 1, population: {{seeker: 1}}, mixing: random}}"
MANY_RUNS = """
replicates: {}
record: {{series: false}}
ecosystem: {{days: 1, food: 4, population: {{seeker: 2, raider: 2, swift: 2, titan: 2}}}}
sweep: {{ecosystem.meal_time: [1, 2]}}
"""
PAGE = ["experiment", "conditions/0", "conditions/0/runs", "report.html"]
DOWNLOADS = ["tables/series.csv", "tables/summary.csv"] * 2


def command(name: str, *arguments: program.Argument, **variables: str) -> Figures:
    with program.background(*arguments, **variables) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"deme {arguments[0]} failed: {output}")
    yield f"{name}_megabytes", usage.ru_maxrss * 1024 / 1e6
    yield f"{name}_seconds", usage.ru_utime + usage.ru_stime


def peak_megabytes(process: subprocess.Popen[str]) -> float:
    """Since the process began."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def read_at_once(server: str, paths: list[str]) -> None:
    def read(path: str) -> None:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"{server}/api/v1/jobs/1/{path}") as answer:
            while answer.read(1 << 20):
                pass

    with ThreadPoolExecutor(len(paths)) as readers:
        list(readers.map(read, paths))


def served(name: str, process: subprocess.Popen[str], server: str) -> Figures:
    read_at_once(server, PAGE)
    yield f"{name}_page_megabytes", peak_megabytes(process)
    read_at_once(server, DOWNLOADS)
    yield f"{name}_four_readers_megabytes", peak_megabytes(process)


def long_run(days: int, scratch: Path) -> Figures:
    experiment, folder = scratch / "long.yaml", scratch / "long"
    experiment.write_text(LONG_RUN.format(days))
    with program.coordinator(scratch / "data") as (coordinator, addresses):
        with program.background("worker", "--threads", "1", **addresses):
            program.run("submit", experiment, **addresses)
            program.run("wait", "1", **addresses)
        yield "coordinator_wait_megabytes", peak_megabytes(coordinator)
        yield from command("fetch", "fetch", "1", "--out", folder, **addresses)
        yield from served("coordinator", coordinator, addresses["DEME_DASHBOARD"])
    shutil.rmtree(scratch / "data")
    yield from command("verify", "verify", folder)
    yield from command("compare", "compare", folder, folder)
    with program.viewer(folder) as (viewer, server):
        yield from served("view", viewer, server)


def many_runs(runs: int, scratch: Path) -> Figures:
    experiment, folder = scratch / "many.yaml", scratch / "many"
    experiment.write_text(MANY_RUNS.format(runs // 2))
    program.run("run", experiment, "--out", folder)
    yield from command("compare", "compare", folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--runs", type=int, nargs="*", default=[40_000, 400_000])
    parser.add_argument("--most-megabytes", type=float, help="fail if a process takes more")
    options = parser.parse_args()
    jobs: list[tuple[Callable[[int, Path], Figures], str, int]] = []
    jobs += [(long_run, "days", days) for days in options.days]
    jobs += [(many_runs, "runs", runs) for runs in options.runs]
    most = 0.0
    for job, unit, size in jobs:
        with tempfile.TemporaryDirectory() as scratch:
            for name, value in job(size, Path(scratch)):
                print(f"reading_{size}_{unit}_{name} {value:.2f}", flush=True)
                most = max(most, value if name.endswith("megabytes") else 0)
    if options.most_megabytes is not None and most > options.most_megabytes:
        sys.exit(f"a process took {most:.0f} MB")


if __name__ == "__main__":
    main()
