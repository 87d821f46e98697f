"""Factors that are lists of choices."""

import sys
from collections import Counter
from typing import Any

import program
from studies import Study, rows

FUNCTIONS = """
def cost(p, seed):
    assert type(p["width"]) is int and type(p["damped"]) is bool
    base = {"euler": 3, "rk4": 0, "a/b": 2, "leapfrog": 1}[p["method"]]
    return {"cost": base + abs(p["width"] - 32) / 16 + (not p["damped"]) + (p["x"] - 1) ** 2}

def other(p, seed):
    return {"cost": 9}
"""
FACTORS = {
    "parameters.method": ["euler", "rk4", "a/b", "leapfrog"],
    "parameters.width": [16, 32, 128],
    "parameters.damped": [True, False],
    "parameters.x": [-3.0, 3.0],
}
KEY = "program.parameters."


class Choices(Study):
    def study(self, **keys: Any) -> dict[str, Any]:
        (self.scratch / "f.py").write_text(FUNCTIONS)
        return {
            "program": {"function": "f.py:cost", "python": sys.executable, "reuse": True}
        } | keys

    def test_each_algorithm_finds_the_best_choices(self) -> None:
        optimize = {"minimize": "cost", "factors": FACTORS, "population": 20, "generations": 30}
        sweep = {"optimize.algorithm": ["cma_es", "ga", "nsga2"]}
        folder = self.run_alone(self.study(optimize=optimize, sweep=sweep), "out")
        for run in rows(folder, "runs"):
            found = [run[KEY + name] for name in ("method", "width", "damped")]
            self.assertEqual(found, ["rk4", "32", "true"])
            self.assertLess(float(run["best_value"]), 0.01)
        tried = {row[KEY + "method"] for row in rows(folder, "candidates")}
        self.assertEqual(tried, set(FACTORS["parameters.method"]))
        chances = {row["measure"]: row["mean"] for row in rows(folder, "outcomes")}
        self.assertEqual((chances[KEY + "method=rk4"], chances[KEY + "method=a_b"]), ("1", "0"))
        self.assert_same(self.run_alone(folder / "manifest.json", "again"), folder)

    def test_the_overview_names_the_choice_and_a_chosen_function_is_sent(self) -> None:
        (self.scratch / "g.py").write_text("def cheap(p, seed): return {'cost': 1}")
        factors = {"function": ["f.py:other", "g.py:cheap"]}
        optimize = {"minimize": "cost", "factors": factors, "generations": 3, "population": 10}
        file = self.write(self.study(optimize=optimize, replicates=2))
        self.assertIn("g.py:cheap (2 of 2)", program.run("run", file, "--out", self.scratch / "o"))

    def test_a_latin_hypercube_has_each_choice_equally_often(self) -> None:
        factors = FACTORS | {"parameters.width": {"choices": [16, 32]}}
        runs = rows(
            self.run_alone(self.study(sample={"size": 12, "factors": factors}), "o"), "runs"
        )
        self.assertEqual(set(Counter(run[KEY + "method"] for run in runs).values()), {3})
        self.assertEqual(Counter(run[KEY + "width"] for run in runs), {"16": 6, "32": 6})

    def test_faults_are_named(self) -> None:
        for factor, message in (
            (["a"], "2 to 100 choices"),
            (["a", "b", "a"], "lists `a` twice"),
            ({"choices": ["a", "b"], "scale": "log"}, "scale: unknown key"),
            ([0, "5x"], "expected a number"),
        ):
            optimize = {"minimize": "cost", "factors": {"parameters.method": factor}}
            self.assert_refused(self.study(optimize=optimize), message)
        sample = {"method": "morris", "measure": "cost", "factors": FACTORS}
        self.assert_refused(self.study(sample=sample), "`sobol` takes choices")
        optimize = {"maximize": "final_titan", "factors": {"food": [10, 20, -1]}}
        self.assert_refused({"ecosystem": {}, "optimize": optimize}, "ecosystem.food")
