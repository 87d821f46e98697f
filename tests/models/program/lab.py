"""What the tests of users' programs share. $DEME is the command under test."""

import csv
import json
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
sys.path.append(str(ROOT / "tests/released"))

import program as deme  # noqa: E402

__all__ = ["ROOT", "Lab", "deme", "is_alive", "rows"]


def rows(folder: Path, table: str, **wanted: object) -> list[dict[str, str]]:
    with (folder / f"{table}.csv").open(newline="", encoding="utf-8") as file:
        found = list(csv.DictReader(file))
    return [row for row in found if all(row[key] == str(value) for key, value in wanted.items())]


def is_alive(process: int) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Lab(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.count = 0

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def study(self, program: dict[str, Any], **keys: Any) -> Path:
        return self.write("study.json", json.dumps({"program": program, **keys}))

    def function(self, body: str, **keys: Any) -> dict[str, Any]:
        """A program whose function has this body, and the arguments `p` and `seed`."""
        lines = textwrap.indent(textwrap.dedent(body), "    ")
        self.write("model.py", f"import os, random, sys, time\ndef f(p, seed):\n{lines}\n")
        return {"function": "model.py:f", "python": sys.executable, "reuse": True, **keys}

    def shell(self, body: str, *arguments: str, **keys: Any) -> dict[str, Any]:
        self.write("model.sh", "#!/bin/sh\n" + textwrap.dedent(body))
        return {"command": ["./model.sh", *arguments], "files": ["model.sh"], **keys}

    def attempt(
        self, study: Path, *flags: str, **variables: str
    ) -> tuple[Path, subprocess.CompletedProcess[str]]:
        self.count += 1
        out = self.folder / f"out{self.count}"
        return out, deme.attempt(
            "run", study, "--out", out, *flags, TMPDIR=str(self.scratch), **variables
        )

    def results(self, study: Path, *flags: str, **variables: str) -> Path:
        out, done = self.attempt(study, *flags, **variables)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return out

    def digest(self, out: Path) -> str:
        return str(json.loads((out / "manifest.json").read_text())["digest"])

    def await_that(self, condition: Callable[[], object], seconds: float = 60) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def family(self) -> dict[str, Any]:
        """A program that never answers, with a child and a daemon. All ignore SIGTERM."""
        script = """
            trap '' TERM HUP INT
            mkdir locked && touch locked/file && chmod 0 locked
            sleep 100 &
            daemon=$(setsid sh -c 'sleep 100 >/dev/null 2>&1 & echo $!')
            echo waiting for ever
            echo $$ $! $daemon >"$1.new" && mv "$1.new" "$1"
            wait
        """
        return self.shell(script, str(self.folder / "family"))

    def await_family(self) -> list[int]:
        self.await_that((self.folder / "family").exists)
        family = [int(word) for word in (self.folder / "family").read_text().split()]
        self.assertEqual(len(set(family)), 3)
        return family

    def assert_ended(self, family: list[int]) -> None:
        self.await_that(lambda: not any(map(is_alive, family)), seconds=2)
        self.await_that(lambda: not list(self.scratch.iterdir()), seconds=2)
