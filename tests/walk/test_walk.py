"""A model that shared code has never heard of gets all that the others get.

$DEME is the command that lists the random walk among its models.
"""

import csv
import json
import math
import statistics
import tempfile
import unittest
from pathlib import Path
from typing import Any, ClassVar

import program

STEPS, STRIDE, RUNS = 25, 2, 1500
CHANCES = [0.5, 0.6]
SWEEP = f"""
replicates: {RUNS}
record: {{every: 10}}
walk: {{steps: {STEPS}, stride: {STRIDE}}}
sweep: {{walk.up: {CHANCES}}}
"""
TABLES = ["runs", "series", "summary", "conditions", "outcomes"]


def rows(folder: Path, table: str, **wanted: object) -> list[dict[str, str]]:
    with (folder / f"{table}.csv").open(newline="") as file:
        found = list(csv.DictReader(file))
    return [row for row in found if all(row[key] == str(cell) for key, cell in wanted.items())]


def mean_at(step: int, up: float) -> float:
    return STRIDE * step * (2 * up - 1)


def sd_at(step: int, up: float) -> float:
    return 2 * STRIDE * math.sqrt(step * up * (1 - up))


def chance_ahead(up: float) -> float:
    ups = range(STEPS // 2 + 1, STEPS + 1)
    return sum(math.comb(STEPS, k) * up**k * (1 - up) ** (STEPS - k) for k in ups)


class Walk(unittest.TestCase):
    scratch: ClassVar[Path]
    swept: ClassVar[Path]
    digest: ClassVar[str]

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.swept, outcome = cls.run_alone("swept", SWEEP)
        cls.digest = outcome["digest"]

    @classmethod
    def run_alone(cls, name: str, text: str, *flags: str) -> tuple[Path, Any]:
        folder, file = cls.scratch / name, cls.scratch / f"{name}.yaml"
        file.write_text(text)
        return folder, program.run_json("run", file, "--out", folder, *flags)

    def assert_same_as_swept(self, folder: Path) -> None:
        self.assertEqual(json.loads((folder / "manifest.json").read_text())["digest"], self.digest)
        for table in TABLES:
            self.assertTrue(rows(folder, table) == rows(self.swept, table), table)
        self.assertTrue(program.run_json("verify", folder)["verified"])

    def assert_near(self, found: str | float, expected: float, sd: float) -> None:
        """Within four standard errors."""
        self.assertAlmostEqual(float(found), expected, delta=4 * sd / math.sqrt(RUNS))

    def test_is_checked_and_estimated(self) -> None:
        file = self.scratch / "swept.yaml"
        checked = program.run_json("check", file)
        self.assertEqual((checked["model"], checked["runs"]), ("walk", 2 * RUNS))
        written = sum(path.stat().st_size for path in self.swept.glob("*.csv"))
        self.assertTrue(written < checked["estimate"]["disk_bytes"] < 4 * written)
        refusal = program.attempt("check", file, "--set", "walk.stride=0")
        self.assertEqual(refusal.returncode, 2)
        self.assertIn("walk.stride", refusal.stderr)

    def test_statistics_agree_with_closed_forms(self) -> None:
        for condition, up in enumerate(CHANCES):
            summary = rows(self.swept, "summary", condition=condition, series="position")
            self.assertEqual([int(row["step"]) for row in summary], [0, 10, 20, STEPS])
            for row in summary:
                sd = sd_at(int(row["step"]), up)
                self.assert_near(row["mean"], mean_at(int(row["step"]), up), sd)
                self.assert_near(row["sd"], sd, sd / math.sqrt(2))
            (ahead,) = rows(self.swept, "outcomes", condition=condition, measure="ahead")
            self.assert_near(ahead["mean"], chance_ahead(up), 0.5)
        # A fair walk stays away for 2n steps as often as it is at the start after them.
        (returns,) = rows(self.swept, "outcomes", condition=0, measure="first_return")
        self.assert_near(1 - int(returns["n"]) / RUNS, math.comb(24, 12) / 2**24, 0.4)

    def test_tables_follow_from_each_other(self) -> None:
        ends = [float(row["position"]) for row in rows(self.swept, "runs", condition=1)]
        last_steps = rows(self.swept, "series", condition=1, step=STEPS)
        self.assertEqual([float(row["value"]) for row in last_steps], ends)
        (outcome,) = rows(self.swept, "outcomes", condition=1, measure="position")
        self.assertAlmostEqual(float(outcome["mean"]), statistics.mean(ends))
        self.assertAlmostEqual(float(outcome["sd"]), statistics.stdev(ends))
        self.assertEqual(float(outcome["median"]), statistics.median(ends))

    def test_stops_when_precise(self) -> None:
        text = "{replicates: 5000, walk: {}, stop_when: {measure: position, half_width: 1}}"
        folder, _ = self.run_alone("stopped", text)
        ran = len(rows(folder, "runs"))
        # The standard deviation is 10, so (1.96 * 10 / 1) ** 2 runs are needed.
        self.assertAlmostEqual(ran, 384, delta=110)
        with program.viewing(folder) as server:
            job = f"{server}/api/v1/jobs/1"
            self.assertEqual(program.request(f"{job}/experiment").json()["runs_done"], ran)
            self.assertEqual(program.request(f"{job}/conditions/0").json()["replicates"], ran)

    def test_has_sensitivity_indices(self) -> None:
        text = """
walk: {steps: 10, up: 1}
sample: {method: morris, size: 4, measure: position, factors: {walk.stride: {from: 1, to: 4}}}
"""
        (index,) = rows(self.run_alone("sampled", text)[0], "sensitivity")
        self.assertAlmostEqual(float(index["mu"]), 10 * (4 - 1))

    def test_compares(self) -> None:
        (main,) = program.run_json("compare", self.swept)["comparisons"]
        self.assertEqual((main["measure"], main["test"]), ("position", "paired_t"))
        # Paired walks part at a step with chance 0.1, as if it were a walk of its own.
        self.assert_near(main["difference"], mean_at(STEPS, 0.6), sd_at(STEPS, 0.1))

        away = {row["replicate"] for row in rows(self.swept, "runs", first_return="")}
        asked = ("compare", self.swept, "--measure", "first_return")
        self.assertEqual(program.run_json(*asked)["comparisons"][0]["undefined_pairs"], len(away))
        self.assertIn(f"dropped {len(away)} of {RUNS} pairs", program.run(*asked))

    def test_verify_notices_an_edit(self) -> None:
        folder, _ = self.run_alone("edited", "walk: {up: 1, steps: 3}")
        self.assertTrue(program.run_json("verify", folder)["verified"])
        series = folder / "series.csv"
        series.write_text(series.read_text().replace("position,2", "position,4"))
        self.assertIn("series.csv differs at line 4", program.attempt("verify", folder).stdout)

    def test_extends(self) -> None:
        shorter = ("--set", "walk.steps=13", "--set", "replicates=700")
        self.run_alone("extended", SWEEP, *shorter)
        self.assert_same_as_swept(self.run_alone("extended", SWEEP, "--resume")[0])

    def test_has_views_and_a_report(self) -> None:
        report = (self.swept / "report.html").read_text()
        with program.viewing(self.swept) as server:
            for path in ["experiment", "conditions/1", "conditions/1/runs", "measures/ahead"]:
                answer = program.request(f"{server}/api/v1/jobs/1/{path}")
                self.assertTrue(f'"jobs/1/{path}":{answer.body.decode()}' in report, path)
            summary = program.request(f"{server}/api/v1/jobs/1/conditions/1").json()["summary"]
            table = program.request(f"{server}/api/v1/jobs/1/tables/series.csv")
        self.assertTrue(table.body == (self.swept / "series.csv").read_bytes())
        self.assertEqual(summary["rows"][-1][:3], [STEPS, "position", RUNS])

    def test_gives_the_same_on_a_cluster(self) -> None:
        fetched = self.scratch / "fetched"
        with (
            program.coordinating(self.scratch / "data") as cluster,
            program.background("worker", "--threads", "1", **cluster),
            program.background("worker", "--threads", "2", **cluster),
        ):
            program.run("submit", self.scratch / "swept.yaml", "--set", "replicates=90", **cluster)
            program.run("wait", "1", **cluster)
            program.run("extend", "1", "--replicates", str(RUNS), **cluster)
            self.assertEqual(program.run_json("wait", "1", **cluster)["digest"], self.digest)
            program.run("fetch", "1", "--out", fetched, **cluster)
        self.assert_same_as_swept(fetched)
