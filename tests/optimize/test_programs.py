"""`optimize` and `target` on a user's own program."""

import math
import sys
from typing import Any

import program
from studies import EXAMPLES, Study, digest, rows

FUNCTIONS = """
import os, time

def bowl(parameters, seed):
    x, count = parameters["x"], parameters["count"]
    assert type(count) is int and all(type(one) is float for one in x)
    if x[0] < -2:
        raise SystemExit("too far left")
    return {"Loss": sum((one - i) ** 2 for i, one in enumerate(x)) + abs(count - 7)}

def schaffer(parameters, seed):
    return {"near": parameters["x"] ** 2, "far": -((parameters["x"] - 2) ** 2)}

def unreliable(parameters, seed):
    mark = os.path.join(parameters["marks"], repr(parameters["x"]))
    if not os.path.exists(mark):
        open(mark, "w").close()
        os.kill(os.getpid(), 9)
    return schaffer(parameters, seed)

def moody(parameters, seed):
    if parameters["x"] > 5:
        print("stuck in process", os.getpid(), flush=True)
        time.sleep(parameters["nap"])
        raise SystemExit(3)
    return schaffer(parameters, seed)
"""
FIRST_FAILS = """
import json

request = json.loads(input())
print(json.dumps({"measures": {"v": request["parameters"]["x"] if request["replicate"] else None}}))
"""
X = "program.parameters.x"


class Programs(Study):
    def search(self, function: str, **keys: object) -> dict[str, Any]:
        (self.scratch / "f.py").write_text(FUNCTIONS)
        own = {"function": f"f.py:{function}", "files": ["f.py"], "python": sys.executable}
        return {"program": own | {"reuse": True}, "optimize": keys}

    def test_vectors_and_whole_numbers_reach_the_minimum_past_crashes(self) -> None:
        factors = {
            X: {"from": -5, "to": 5, "size": 3},
            "program.parameters.count": {"from": 0, "to": 20, "whole": True},
        }
        experiment = self.search("bowl", minimize="Loss", factors=factors, generations=120)
        folder = self.run_alone(experiment, "spread", "--threads", "3")
        (run,) = rows(folder, "runs")
        self.assertEqual(run["program.parameters.count"], "7")
        for i in range(3):
            self.assertAlmostEqual(float(run[f"{X}.{i}"]), i, delta=1e-3)
        candidates = rows(folder, "candidates")
        for row in candidates:
            self.assertEqual("too far left" in row["failure"], float(row[f"{X}.0"]) < -2)
        self.assertTrue(any(row["failure"] for row in candidates))
        self.assertEqual((folder / "files/f.py").read_text(), FUNCTIONS)
        self.assert_same(self.run_alone(experiment, "alone", "--threads", "1"), folder)
        self.assertNotEqual(program.attempt("verify", folder).returncode, 0)
        self.assertTrue(program.run_json("verify", folder, "--allow-programs")["verified"])

    def test_a_program_that_is_killed_once_changes_nothing(self) -> None:
        keys = {"minimize": "near", "population": 4, "generations": 1, "factors": {X: [-10, 10]}}
        steady = self.run_alone(self.search("schaffer", **keys), "steady")
        (marks := self.scratch / "marks").mkdir()
        # A whole number as the parameter's own value does not make the search one of whole numbers.
        flags = ("--set", f"parameters.marks={marks}")
        experiment = self.search("unreliable", **keys)
        experiment["program"]["parameters"] = {"x": 0, "marks": ""}
        self.assert_same(self.run_alone(experiment, "shaken", *flags), steady)
        self.assertEqual(len(list(marks.iterdir())), 8)

    def test_a_candidate_that_hangs_fails_alone_and_verifies_whatever_its_log(self) -> None:
        keys = {"algorithm": "ga", "minimize": "near", "population": 4, "generations": 1}
        experiment = self.search("moody", factors={X: [-10, 10]}, **keys) | {"task_timeout": 2}
        hung = self.run_alone(experiment, "hung", "--set", "parameters.nap=100", "--threads", "4")
        failures = [row["failure"] for row in rows(hung, "candidates") if float(row[X]) > 5]
        self.assertRegex(failures[0], "no answer for 2 s.*stuck in process")
        self.assertEqual(rows(hung, "runs")[0]["failed_candidates"], str(len(failures)))
        crashed = self.run_alone(experiment, "crashed", "--set", "parameters.nap=0")
        self.assertEqual(digest(crashed), digest(hung))
        self.assertTrue(program.run_json("verify", crashed, "--allow-programs")["verified"])

    def test_a_wrong_name_is_reported_with_those_that_there_are(self) -> None:
        file = self.write(self.search("schaffer", minimize="loss", factors={X: [0, 1]}))
        done = program.attempt("run", file, "--out", self.scratch / "out")
        self.assertIn("no value of `loss`; its measures are far, near", done.stderr)

        (self.scratch / "cells.csv").write_text("hour,cells\n3,40\n")
        example = (EXAMPLES / "yeast/calibration.yaml", "--set", f"target={self.scratch}/cells.csv")
        done = program.attempt(
            "run", *example, "--set", "replicates=1", "--out", self.scratch / "fit"
        )
        self.assertIn("the column `cells` matches no series; the model has yeast", done.stderr)

    def test_a_failed_search_is_left_out_of_the_summary_of_those_after_it(self) -> None:
        (self.scratch / "first_fails.py").write_text(FIRST_FAILS)
        own = {"command": [sys.executable, "first_fails.py"], "files": ["first_fails.py"]}
        keys = {"minimize": "v", "population": 4, "generations": 1, "factors": {X: [0, 1]}}
        file = self.write({"replicates": 2, "program": own, "optimize": keys})
        out = self.scratch / "out"
        self.assertNotEqual(program.attempt("run", file, "--out", out).returncode, 0)
        self.assertEqual([run["status"] for run in rows(out, "runs")], ["failed", "done"])
        self.assertEqual([row["n"] for row in rows(out, "summary")], ["1"] * 4)

    def test_the_front_of_schaffers_problem_runs_from_0_to_2(self) -> None:
        keys = {"algorithm": "nsga2", "minimize": ["near"], "maximize": ["far"], "population": 20}
        experiment = self.search("schaffer", factors={X: [-10, 10]}, generations=30, **keys)
        folder = self.run_alone(experiment, "front")
        front = rows(folder, "front")
        places = [float(row[X]) for row in front]
        self.assertEqual(len(front), 20)
        self.assertEqual(places, sorted(places))
        self.assertAlmostEqual(places[0], 0, delta=0.05)
        self.assertAlmostEqual(places[-1], 2, delta=0.05)
        for row, x in zip(front, places, strict=True):
            self.assertAlmostEqual(float(row["far"]), -((x - 2) ** 2))
        (run,) = rows(folder, "runs")
        self.assertEqual(
            (run["best_value"], run["best_of_far"]), (front[0]["near"], front[-1]["far"])
        )

    def test_the_tutorial_agrees_with_least_squares(self) -> None:
        folder = self.run_alone(EXAMPLES / "yeast/calibration.yaml", "fit", "--set", "replicates=1")
        (run,) = rows(folder, "runs")
        # From SciPy's curve_fit of the logistic function.
        for name, value in (("rate", 0.54699), ("capacity", 663.02), ("start", 9.1355)):
            self.assertTrue(
                math.isclose(float(run[f"program.parameters.{name}"]), value, rel_tol=1e-3)
            )
        self.assertAlmostEqual(float(run["best_value"]), 3.1981, delta=1e-3)
