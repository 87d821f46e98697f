"""deme's brains against a second implementation, which is shown what a trace recorded."""

import csv
import json
import tempfile
import unittest
from pathlib import Path
from statistics import fmean

import program
from brains import Brain, read_weights_exactly

# Two of its cells meet only at a corner.
BODY = "3440|4031|3304|0213"
# These pin the brains' bits.
DIGESTS = {
    "waves": "0b9003dea4993d35",
    "posture": "929cdd7c71c7e161",
    "central": "e1e48d80fce9d2d5",
    "modular": "6cde91221e9cf2ed",
}


def columns(row, prefix):
    return [float(value) for name, value in row.items() if name.startswith(prefix)]


def carriers_observation(row):
    x, y = columns(row, "x_"), columns(row, "y_")
    velocity = [fmean(columns(row, name)) for name in ("vx_", "vy_")]
    offset = [fmean(columns(row, "load_x_")) - fmean(x), fmean(columns(row, "load_y_")) - fmean(y)]
    load_velocity = [fmean(columns(row, name)) for name in ("load_vx_", "load_vy_")]
    shape = [value - fmean(axis) for axis in (x, y) for value in axis]
    return velocity + offset + load_velocity + shape


class Brains(unittest.TestCase):
    def test_each_acts_as_the_manual_says(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for kind, digest in DIGESTS.items():
            with self.subTest(kind):
                settings = {"task": "Carrier-v0", "brain": kind, "body": BODY}
                settings |= {"hidden_units": 3} if kind in ("central", "modular") else {}
                settings |= {"population": 3, "generations": 0}
                (scratch / "one.json").write_text(json.dumps({"evolution": settings}))
                done = program.run_json("run", scratch / "one.json", "--out", scratch / kind)
                file = scratch / kind / "champions/c0-r0-best.json"
                program.run("evaluate", file, "--trace", scratch / f"{kind}.csv")
                rows = list(csv.DictReader((scratch / f"{kind}.csv").read_text().splitlines()))
                self.check(json.loads(file.read_text(), parse_float=read_weights_exactly), rows)
                self.assertEqual(done["digest"][:16], digest)

    def check(self, creature, rows):
        brain = Brain(creature, "VDWS", carriers_observation(rows[0]))
        unclamped = 0
        for step, (row, after) in enumerate(zip(rows[:100], rows[1:101], strict=True)):
            velocities = list(map(complex, columns(row, "vx_"), columns(row, "vy_")))
            expected = brain.act(step, carriers_observation(row), velocities)
            for told, wanted in zip(columns(after, "command_"), expected, strict=True):
                self.assertAlmostEqual(told, wanted, 10)
                unclamped += 0.6 < told < 1.6
        self.assertGreater(unclamped, 100)
