"""What the tests of `optimize` and `target` share."""

import csv
import json
import tempfile
import unittest
from pathlib import Path
from typing import Any

import program

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def rows(folder: Path, table: str) -> list[dict[str, str]]:
    with (folder / f"{table}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def digest(folder: Path) -> str:
    return str(json.loads((folder / "manifest.json").read_text())["digest"])


class Study(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, experiment: dict[str, Any] | Path) -> Path:
        if isinstance(experiment, Path):
            return experiment
        file = self.scratch / "study.json"
        file.write_text(json.dumps(experiment))
        return file

    def run_alone(self, experiment: dict[str, Any] | Path, name: str, *flags: str) -> Path:
        program.run("run", self.write(experiment), "--out", self.scratch / name, *flags)
        return self.scratch / name

    def assert_same(self, found: Path, expected: Path) -> None:
        self.assertEqual(digest(found), digest(expected))
        for table in expected.glob("*.csv"):
            self.assertEqual((found / table.name).read_text(), table.read_text(), table.name)

    def assert_refused(self, experiment: dict[str, Any], message: str) -> None:
        with self.subTest(message):
            done = program.attempt("check", self.write(experiment))
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
