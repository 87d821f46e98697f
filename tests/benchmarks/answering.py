"""Measures how quickly a coordinator answers while a hard job runs, and prints NAME VALUE lines.

Usage: PYTHONPATH=tests/released DEME=build/deme python3 tests/benchmarks/answering.py [JOB...]
"""

import contextlib
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import program

BODY = "|".join(["3131313131"] * 10)
HARD_JOBS = {
    "slow_champion": f"""
evolution: {{population: 32, generations: 0, trial_time: 600, body: "{BODY}", evolve_body: false,
            physics: {{physics_rate: 2400}}, mutation: {{initial_sd: 0.05}}}}""",
    "huge_population": """
evolution: {generations: 20, population: 65536, trial_time: 0.1, settle_time: 0}""",
    "long_generations": """
evolution: {population: 8192, trial_time: 600, width: 10, height: 10, mutation: {initial_sd: 0.01}}
""",
    "crowded_day": """
ecosystem: {world_size: 1, start_margin: 0, food_margin: 0, child_margin: 0, food: 1000000,
            population: {seeker: 500000, raider: 500000}}""",
}
WATCHED_SECONDS = 15


def slowest_answers(experiment: str, scratch: Path) -> dict[str, float]:
    slowest: dict[str, float] = {}

    @contextlib.contextmanager
    def timed(name: str) -> Iterator[None]:
        start = time.monotonic()
        yield
        slowest[name] = max(slowest.get(name, 0), time.monotonic() - start)

    hard, tiny = scratch / "hard.yaml", scratch / "tiny.yaml"
    hard.write_text(experiment)
    tiny.write_text("ecosystem: {days: 5}")
    with (
        program.coordinating(scratch / "data") as cluster,
        program.background("worker", "--threads", "2", **cluster),
    ):
        program.run("submit", hard, **cluster)
        end = time.monotonic() + WATCHED_SECONDS
        while time.monotonic() < end:
            for _ in range(10):
                with timed("answer"):
                    program.run("status", "1", **cluster)
                for path in ("readyz", "metrics"):
                    with timed("answer"):
                        program.request(f"{cluster['DEME_DASHBOARD'].rstrip('/')}/{path}")
                time.sleep(0.1)
            with timed("answer"):
                job = program.run("submit", tiny, **cluster).strip()
            with timed("small_job"):
                program.run("wait", job, **cluster)
        with timed("answer"):
            program.attempt("cancel", "1", **cluster)
    return slowest


def main() -> None:
    for job in sys.argv[1:] or HARD_JOBS:
        with tempfile.TemporaryDirectory() as scratch:
            for name, seconds in slowest_answers(HARD_JOBS[job], Path(scratch)).items():
                print(f"{job}_slowest_{name}_seconds {seconds:.2f}", flush=True)


if __name__ == "__main__":
    main()
