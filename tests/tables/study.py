"""What these tests share: experiments in a scratch folder, and reading their tables."""

import csv
import io
import json
import tempfile
import unittest
from pathlib import Path
from typing import Any

import program

Rows = list[dict[str, str]]

HARVEST = {
    "seed": 3,
    "replicates": 3,
    "ecosystem": {
        "days": 24,
        "memory_days": 2,
        "movement_cost": 0.0005,
        "heredity": {"speed_step": 0.5},
        "species": {"seeker": {"mutates_to": {"titan": 0.05}}},
        "events": [
            {"day": 2, "every": 3, "until": 17, "remove": {"seeker": 6}, "add": {"raider": 4}},
            {"day": 1, "every": 4, "remove_share": {"swift": 0.3}, "food": 120},
            {"day": 3, "every": 4, "food": 60},
        ],
    },
    "sweep": {"ecosystem.mixing": ["spatial", "random"]},
}


def parsed(text: str) -> Rows:
    return list(csv.DictReader(io.StringIO(text, newline="")))


def table(folder: Path, name: str) -> Rows:
    return parsed((folder / f"{name}.csv").read_text(encoding="utf-8"))


class Study(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, experiment: dict[str, Any]) -> Path:
        file = self.scratch / "study.json"
        file.write_text(json.dumps(experiment, indent=1))
        return file

    def results(self, experiment: dict[str, Any], *flags: str, name: str = "results") -> Path:
        program.run("run", self.file(experiment), "--out", self.scratch / name, *flags)
        return self.scratch / name

    def assert_refused(self, message: str, *arguments: program.Argument) -> None:
        done = program.attempt(*arguments)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertRegex(done.stderr, message)
