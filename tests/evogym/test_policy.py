"""Trained policies against a second implementation, which is shown what a trace recorded."""

import csv
import json
import tempfile
import unittest
from pathlib import Path

import program
from brains import read_weights_exactly
from policy import Policy
from test_brains import BODY, carriers_observation, columns


class Policies(unittest.TestCase):
    def test_each_preset_acts_as_the_manual_says(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for preset in ("deme", "evogym"):
            with self.subTest(preset):
                ppo = {"preset": preset, "hidden_units": 6, "eval_steps": 4000}
                settings = {"task": "Carrier-v0", "algorithm": "ppo", "body": BODY, "ppo": ppo}
                (scratch / "one.json").write_text(
                    json.dumps({"evolution": settings | {"generations": 0}})
                )
                program.run("run", scratch / "one.json", "--out", scratch / preset)
                file = scratch / preset / "champions/c0-r0-best.json"
                program.run("evaluate", file, "--trace", scratch / f"{preset}.csv")
                rows = list(csv.DictReader((scratch / f"{preset}.csv").read_text().splitlines()))
                self.check(json.loads(file.read_text(), parse_float=read_weights_exactly), rows)

    def check(self, creature, rows):
        policy = Policy(creature, "VDWS", carriers_observation(rows[0]))
        moved = 0
        for step, (row, after) in enumerate(zip(rows[:100], rows[1:101], strict=True)):
            expected = policy.act(step, carriers_observation(row), [])
            for told, wanted in zip(columns(after, "command_"), expected, strict=True):
                self.assertAlmostEqual(told, wanted, delta=1e-6)
                moved += abs(told - 1) > 1e-3
        self.assertGreater(moved, 500)
