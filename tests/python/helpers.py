import contextlib
import json
import signal
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import numpy as np
import program

ROOT = Path(__file__).resolve().parents[2]
# Episodes that were measured on Evolution Gym.
REFERENCE = json.loads((ROOT / "tests/models/gym/reference.json").read_text())["cases"]
BODY = np.array([[3, 1, 4], [4, 0, 3]])
SMALL = {"replicates": 6, "ecosystem": {"days": 8}}


def write(name, text):
    file = Path(name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return file


def python(*arguments, **options):
    """Another interpreter, for what must not crash this one or needs a script of its own."""
    return subprocess.run(
        [sys.executable, "-B", *arguments],
        capture_output=True,
        text=True,
        timeout=program.PATIENCE_SECONDS,
        **options,
    )


def digest_by_command(experiment):
    write("by-command.json", json.dumps(experiment))
    return program.run_json("run", "by-command.json", "--out", "by-command")["digest"]


def body_of(case):
    return [[int(code) for code in row] for row in case["body"].split("|")]


def waves(body, steps=40, phase=0.0):
    muscles = np.count_nonzero(np.asarray(body) >= 3)
    return 1.1 + 0.5 * np.sin(np.arange(steps)[:, np.newaxis] / 3 + np.arange(muscles) + phase)


def write_worlds(folder):
    """Stand-ins for Evolution Gym's files: a floor, and loads far above any start."""
    objects = {
        "ground": {"indices": list(range(80)), "types": [5] * 80},
        "package": {"indices": [80 * 30 + 70], "types": [1]},
        "beam": {"indices": [80 * 30 + 75], "types": [1]},
    }
    folder.mkdir(parents=True, exist_ok=True)
    for task in (task["name"] for task in program.run_json("tasks") if not task["built_in"]):
        world = {"grid_width": 80, "grid_height": 31, "objects": objects}
        (folder / f"{task}.json").write_text(json.dumps(world))
    return folder


@contextlib.contextmanager
def ctrl_c_once(condition):
    over = threading.Event()

    def watch():
        while not over.wait(0.01):
            if condition():
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                return

    # A shell starts background jobs with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
        signal.signal(signal.SIGINT, before)
