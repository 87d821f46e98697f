"""Measures what deme adds to a run of a user's program, and prints NAME VALUE lines.

Usage: PYTHONPATH=tests/released DEME=build/deme python3 tests/benchmarks/programs.py

Each figure is the difference between a large job and a small one, so deme's start is left out, and
its tables are not. Times are on the wall clock, with one thread.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import program

REPEATS = 3
ECHO = r"""
#include <stdio.h>
int main(void) {
  char request[256];
  while (fgets(request, sizeof request, stdin)) {
    puts("{\"measures\": {\"x\": 1}}");
    fflush(stdout);
  }
}
"""
FUNCTION = "def simulate(parameters, seed):\n    return {'x': 1}\n"


def milliseconds_per_run(job: Callable[[int], None], runs: int) -> float:
    def seconds(count: int) -> float:
        start = time.perf_counter()
        job(count)
        return time.perf_counter() - start

    few = runs // 10
    return statistics.median(
        (seconds(few + runs) - seconds(few)) / runs * 1000 for _ in range(REPEATS)
    )


def under_deme(folder: Path, keys: dict[str, Any]) -> Callable[[int], None]:
    def job(runs: int) -> None:
        study = folder / "study.json"
        study.write_text(json.dumps({"program": keys, "replicates": runs}))
        with tempfile.TemporaryDirectory() as out:
            program.run("run", study, "--out", out, "--threads", "1")

    return job


def alone(file: Path) -> Callable[[int], None]:
    def job(runs: int) -> None:
        no_input = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)]
        for _ in range(runs):
            os.waitpid(os.posix_spawn(file, (file,), {}, file_actions=no_input), 0)

    return job


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "model.py").write_text(FUNCTION)
        compiler = ["cc", "-O2", "-x", "c", "-o", str(folder / "echo"), "-"]
        subprocess.run(compiler, input=ECHO, text=True, check=True)
        echo = {"command": ["./echo"], "files": ["echo"]}
        function = {"function": "model.py:simulate", "python": sys.executable}
        for name, keys in (("a_C_program", echo), ("a_Python_function", function)):
            cost = milliseconds_per_run(under_deme(folder, keys | {"reuse": True}), 20_000)
            print(f"Milliseconds_a_run_of_{name},_with_reuse {cost:.3f}", flush=True)
        start = milliseconds_per_run(alone(folder / "echo"), 1000)
        cost = milliseconds_per_run(under_deme(folder, echo), 1000)
        print(f"Milliseconds_for_the_C_program_to_start_and_end {start:.3f}")
        print(f"Milliseconds_that_deme_adds_to_that,_without_reuse {cost - start:.3f}")


if __name__ == "__main__":
    main()
