"""`target`, with and without a search."""

import math
import re
import statistics
from typing import Any

import program
from studies import EXAMPLES, Study, digest, rows

CLEAN = "day,seeker,total_population\n2,20.5,90\n4,,100\n10,31.25,120\n"
OBSERVED = [(2, "seeker", 20.5), (2, "", 90), (4, "", 100), (10, "seeker", 31.25), (10, "", 120)]
AS_SAVED = [
    "\ufeffDay;Seeker;Total population\r\n2;20,5;90\r\n4;;100\r\n10;31,25;120\r\n;;\r\n",
    'Census\n\n"","total_population","seeker","t",notes\n'
    "1,120,31.25,10,\n2,90,20.5,2,\n3,100,NA,4,x",
    "Hours\tseeker\ttotal_population\n2.0\t2.05e1\t90\n4\tnan\t100\n10\t31.25\t120\n",
]


def total(series: list[dict[str, str]], day: int, species: str) -> int:
    """Over all the rows' runs and, without a name, over all species."""
    of_day = [row for row in series if row["day"] == str(day)]
    return sum(int(row["population"]) for row in of_day if species in ("", row["species"]))


class Targets(Study):
    def fitted(self, text: str = CLEAN, **keys: object) -> dict[str, Any]:
        (self.scratch / "curve.csv").write_text(text, newline="")
        return {"replicates": 3, "ecosystem": {"days": 12}, "target": "curve.csv"} | keys

    def test_the_error_is_that_of_each_runs_series(self) -> None:
        folder = self.run_alone(self.fitted(record={"every": 2}), "fitted")
        series = rows(folder, "series")
        for run in rows(folder, "runs"):
            own = [row for row in series if row["replicate"] == run["replicate"]]
            squares = [(total(own, day, name) - value) ** 2 for day, name, value in OBSERVED]
            self.assertAlmostEqual(float(run["target_error"]), math.sqrt(sum(squares) / 5))
        self.assertEqual(rows(folder, "outcomes")[0]["measure"], "target_error")
        plain = self.run_alone({"replicates": 3, "ecosystem": {"days": 12}}, "plain")
        self.assertEqual(digest(folder), digest(plain))

    def test_a_search_compares_the_mean_of_a_candidates_runs(self) -> None:
        optimize = {"minimize": "target_error", "population": 4, "generations": 1}
        optimize |= {"runs_per_candidate": 3, "factors": {"ecosystem.food": [50, 200]}}
        (found,) = rows(self.run_alone(self.fitted(replicates=1, optimize=optimize), "fit"), "runs")
        flags = ("--set", "optimize=none", "--set", f"food={found['ecosystem.food']}")
        series = rows(self.run_alone(self.fitted(optimize=optimize), "plain", *flags), "series")
        squares = [(total(series, day, name) / 3 - value) ** 2 for day, name, value in OBSERVED]
        self.assertAlmostEqual(float(found["best_value"]), math.sqrt(statistics.fmean(squares)))

    def test_the_picture_of_a_fit_outlasts_a_checkpoint(self) -> None:
        def report(generations: int, name: str, *flags: str) -> str:
            optimize = {"minimize": "target_error", "population": 4, "generations": generations}
            optimize |= {"factors": {"ecosystem.food": [50, 200]}}
            folder = self.run_alone(self.fitted(optimize=optimize), name, *flags)
            return (folder / "report.html").read_text()

        report(3, "resumed")
        resumed = report(4, "resumed", "--resume")
        self.assertIn('"fit":{"seeker":', resumed)
        self.assertTrue(resumed == report(4, "whole"))

    def test_the_error_outlasts_a_checkpoint(self) -> None:
        self.run_alone(self.fitted(ecosystem={"days": 10}), "resumed")
        resumed = self.run_alone(self.fitted(), "resumed", "--resume")
        self.assert_same(resumed, self.run_alone(self.fitted(), "whole"))
        self.assertTrue(program.run_json("verify", resumed)["verified"])

    def test_files_as_people_save_them_read_alike(self) -> None:
        def expanded(text: str) -> str:
            written = program.run("check", self.write(self.fitted(text)), "--expand")
            return re.sub('"time": .*', "", written)

        self.assertIn("31.25", expanded(CLEAN))
        for text in AS_SAVED:
            self.assertEqual(expanded(text), expanded(CLEAN))

    def test_dates_between_days_are_interpolated(self) -> None:
        text = "Date,Seekers (n),site\n2020-02-28 06:00,20,a\n2020-03-01 12:00,30,b\n"
        keys = {"target_start": "27 Feb 2020", "target_columns": {"seeker": "Seekers"}}
        folder = self.run_alone(self.fitted(text, replicates=1, **keys), "fitted")
        on = [total(rows(folder, "series"), day, "seeker") for day in range(5)]
        gaps = [0.75 * on[1] + 0.25 * on[2] - 20, (on[3] + on[4]) / 2 - 30]
        error = float(rows(folder, "runs")[0]["target_error"])
        self.assertAlmostEqual(error, math.hypot(*gaps) / math.sqrt(2))
        self.assert_same(self.run_alone(folder / "manifest.json", "again"), folder)

        optimize = {"minimize": "target_error", "population": 4, "factors": {"food": [50, 200]}}
        search = self.write(self.fitted(text, optimize=optimize, **keys))
        self.assertIn("Time: about", program.run("check", search))

    def test_faults_are_named(self) -> None:
        for text, message in (
            ("1,2\n", "expected a header such as `day,amount`"),
            ("day,seeker\n", "day: has no values"),
            ("day,seeker\n1,2\nTotal,2\n", "curve.csv:3: day:"),
            ("day,seeker\n1,many\n", "curve.csv:2: seeker:"),
            ("day,seeker\n1,2,5\n", "has no heading"),
            ('day,seeker\n1,1.500\n2,"2,5"\n', "could have decimals or thousands"),
            ("day,seeker,Seeker\n1,2,3\n", "names two series"),
            ("day,seker\n1,2\n", "the column `seker` matches no series"),
            ("day,seeker\n12.5,2\n", "at time 12.5, but the model's times go from 0 to 12"),
            ("year,seeker\n1990,2\n", "Set `target_start`"),
        ):
            self.assert_refused(self.fitted(text), message)
        self.assert_refused(self.fitted(record={"every": 4}), "leaves out step 2")
        self.assert_refused(self.fitted("t,seeker\n2.5,1", record={"every": 2}), "out step 3")
        self.assert_refused(self.fitted(record={"series": False}), "record.series: must be true")

    def test_the_example_recovers_food_and_meal_time(self) -> None:
        (run,) = rows(self.run_alone(EXAMPLES / "calibration.yaml", "fit"), "runs")
        self.assertAlmostEqual(int(run["ecosystem.food"]), 140, delta=14)
        self.assertAlmostEqual(float(run["ecosystem.meal_time"]), 1.2, delta=0.2)
