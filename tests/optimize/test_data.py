"""A program's runs beside data as it is published."""

import math
import random
import sys
from pathlib import Path
from typing import Any

import program
from studies import Study, rows

POND = """
import datetime

def plain(p, seed):
    return {"amount": [64 * p["keep"] ** t for t in range(5)]}

def half_steps(p, seed):
    times = [i / 2 for i in range(9)]
    return {"series": {"time": times, "amount": [64 * p["keep"] ** t for t in times]}}

def dated(p, seed):
    days = [datetime.date(2020, 2, 27) + datetime.timedelta(t) for t in range(5)]
    return plain(p, seed) | {"time": days}

def given(p, seed):
    return {"time": p["time"], "amount": p["amount"]}

def named(p, seed):
    return {p["name"]: [0, 0.5, 1, 1.5, 2], "amount": [64, 32, 16, 8, 4]}

def zoned(p, seed):
    times = [f"2020-03-{28 + i}T00:00{zone}" for i, zone in enumerate(p["zones"].split(","))]
    return {"time": times, "amount": [0, 24, 47, 71]}

def summed(p, seed):
    return {"time": [sum([0.1] * i) for i in range(11)], "amount": [7] * 11}

def holed(p, seed):
    return {"amount": [64, None, 16]}
"""


class Data(Study):
    def pond(self, text: str, function: str = "plain", **keys: Any) -> dict[str, Any]:
        (self.scratch / "pond.py").write_text(POND)
        (self.scratch / "seen.csv").write_text(text)
        own = {"function": f"pond.py:{function}", "python": sys.executable, "reuse": True}
        own["parameters"] = keys.pop("parameters", {"keep": 0.5})
        return {"program": own, "target": "seen.csv", "max_attempts": 1} | keys

    def out(self) -> Path:
        return self.scratch / f"out{len(list(self.scratch.iterdir()))}"

    def error(self, text: str, function: str = "plain", **keys: Any) -> float:
        folder = self.run_alone(self.pond(text, function, **keys), self.out().name)
        return float(rows(folder, "runs")[0]["target_error"])

    def test_times_are_the_models_own(self) -> None:
        text = "time,amount\n0.5,45.254834\n1,32\n1.5,22.627417\n"
        self.assertLess(self.error(text, "half_steps"), 1e-6)
        self.assertEqual(self.error("time,amount\n1,7\n", "summed"), 0)

    def test_a_series_named_like_the_datas_times_has_the_models(self) -> None:
        for name, heading in (("day", "Day"), ("t", "t"), ("days", "day"), ("t", "time (h)")):
            text = f"{heading},amount\n1,16\n2,4\n"
            self.assertEqual(self.error(text, "named", parameters={"name": name}), 0)
        self.assertEqual(self.error("t,amount\n1,32\n", "named", parameters={"name": "T"}), 0)

    def test_a_series_named_like_times_is_never_passed_over(self) -> None:
        for name, heading in (("day", "time"), ("hours", "t"), ("t", "day"), ("step", "Time")):
            text = f"{heading},amount\n1,16\n2,4\n"
            self.assertEqual(self.error(text, "named", parameters={"name": name}), 0)
        dates = "date,amount\n2020-02-27,64\n2020-02-28,16\n"
        self.assertEqual(self.error(dates, "named", parameters={"name": "day"}), 0)
        self.assertEqual(self.error("step,amount\n1,32\n", "named", parameters={"name": "day"}), 0)

    def test_dates_with_zones_meet_at_true_instants(self) -> None:
        berlin = {"zones": "+01:00,+01:00,+02:00,+02:00"}  # The amount is the hours gone by.
        for row in ("30T00:00+02:00,47", "29T00:00Z,25", "28T12:00-05:00,18", "29,24"):
            found = self.error(f"date,amount\n2020-03-{row}\n", "zoned", parameters=berlin)
            self.assertAlmostEqual(found, 0, msg=row)
        self.assertEqual(self.error("date,amount\n2020-02-28T00:00+09:00,32\n", "dated"), 0)

        pond = self.pond("date,amount\n2020-03-29T00:00Z,25\n", "zoned", parameters=berlin)
        folder = self.run_alone(pond, "first")
        self.assertIn('"zone": "UTC+00:00"', (folder / "manifest.json").read_text())
        again = self.run_alone(folder / "manifest.json", "again")
        self.assertAlmostEqual(float(rows(again, "runs")[0]["target_error"]), 0)

    def test_repeats_all_count(self) -> None:
        self.assertEqual(self.error("day,amount\n1,31\n2,15\n1,33\n2,17\n"), 1)

    def test_years_and_dates_count_from_the_start(self) -> None:
        self.assertEqual(self.error("year,amount\n1991,32\n1993,8\n", target_start=1990), 0)
        self.assertEqual(self.error("date,amount\n2020-02-27,64\n2020-03-01,8\n"), 0)
        late = "date,amount\n2020-02-29,16\n2020-03-01,8\n"
        self.assertEqual(self.error(late, target_start="2020-02-27"), 0)
        self.assertEqual(self.error(late, "dated"), 0)

    def test_interpolation_agrees_with_a_plain_search(self) -> None:
        chance = random.Random(5)
        times = sorted(chance.uniform(-3, 9) for _ in range(40))
        amounts = [chance.gauss(0, 5) for _ in times]
        seen = [(chance.uniform(times[0], times[-1]), chance.random()) for _ in range(60)]
        squares = 0.0
        for time, value in seen:
            i = max(i for i in range(39) if times[i] <= time)
            slope = (amounts[i + 1] - amounts[i]) / (times[i + 1] - times[i])
            squares += (amounts[i] + slope * (time - times[i]) - value) ** 2
        text = "t amount\n" + "".join(f"{time!r} {value!r}\n" for time, value in seen)
        found = self.error(text, "given", parameters={"time": times, "amount": amounts})
        self.assertAlmostEqual(found, math.sqrt(squares / 60), places=10)

    def test_a_search_goes_by_the_models_times(self) -> None:
        optimize = {"minimize": "target_error", "generations": 40}
        optimize["factors"] = {"parameters.keep": [0.05, 0.95]}
        text = "time,amount\n1,32\n2,16\n3,8\n4,4\n"
        (run,) = rows(self.run_alone(self.pond(text, "half_steps", optimize=optimize), "a"), "runs")
        self.assertAlmostEqual(float(run["program.parameters.keep"]), 0.5, places=3)

    def test_a_target_of_steps_goes_by_steps(self) -> None:
        target = {"steps": [2, 4], "series": {"amount": [32, 16]}}
        self.assertEqual(self.error("", "half_steps", target=target), 0)

    def test_a_run_that_does_not_suit_the_data_fails_with_the_remedy(self) -> None:
        day = "day,amount\n1,2\n"
        for text, function, parameters, message in (
            ("day,amonut\n1,2\n", "plain", {}, "`amonut` matches no series; the model has amount"),
            ("year,amount\n1990,2\n", "plain", {}, "times go from 0 to 4. Set `target_start`"),
            (day, "named", {"name": "hour"}, "headed `day`, but the model has `hour`; give a"),
            ("time (h),amount\n1,2\n", "named", {"name": "day"}, "but the model has `day`"),
            ("date,amount\n2020-01-01,2\n", "named", {"name": "week"}, "`time` in days"),
            ("day,amount\n-1,2\n", "plain", {}, "is observed at time -1"),
            (day, "given", {"time": [0, 2, 1], "amount": [1, 1, 1]}, "`time` falls from 2 to 1"),
            (day, "given", {"time": [0, 1, 2], "amount": [1, 1]}, "2 values, but `time` has 3"),
        ):
            with self.subTest(message):
                file = self.write(self.pond(text, function, parameters={"keep": 1} | parameters))
                done = program.attempt("run", file, "--out", self.out())
                self.assertEqual(done.returncode, 1)
                self.assertIn(message, done.stdout + done.stderr)

    def test_a_missing_value_is_not_bridged(self) -> None:
        self.assertEqual(self.error("day,amount\n0,64\n1,\n2,16\n", "holed"), 0)
        file = self.write(self.pond("day,amount\n0.5,48\n", "holed"))
        self.assertIn("Runs with no target_error", program.run("run", file, "--out", self.out()))
