"""The examples of users' programs, each against a closed form."""

import math
import shutil
import subprocess

from lab import ROOT, Lab, rows

EXAMPLES = ROOT / "examples/programs"


class Examples(Lab):
    def assert_mean(self, outcome: dict[str, str], expected: float, bias: float = 0) -> None:
        error = float(outcome["sd"]) / math.sqrt(int(outcome["n"]))
        self.assertAlmostEqual(float(outcome["mean"]), expected, delta=4 * error + bias)

    def test_the_epidemic_solves_its_final_size_equation(self) -> None:
        out = self.results(EXAMPLES / "epidemic.yaml")
        outcomes = rows(out, "outcomes", measure="attack_rate")
        self.assertEqual(len(outcomes), 3)
        for outcome in outcomes:
            reproduction, share = float(outcome["program.parameters.beta"]) / 0.1, 1.0
            for _ in range(200):
                share = 1 - 0.99 * math.exp(-reproduction * share)
            # The equation is for an endless town; this one differs by a few people.
            self.assert_mean(outcome, share, bias=4 / 2000)
        self.assertEqual(rows(out, "summary", condition=0, step=0)[0]["mean"], "20")
        self.assertEqual((out / "files/sir.py").read_bytes(), (EXAMPLES / "sir.py").read_bytes())

    def test_the_gambler_is_ruined_as_often_as_theory_says(self) -> None:
        subprocess.run(["cc", "-O2", "-o", self.folder / "ruin", EXAMPLES / "ruin.c"], check=True)
        shutil.copy(EXAMPLES / "ruin.yaml", self.folder)
        out = self.results(self.folder / "ruin.yaml")
        for condition, start in enumerate([5, 10, 15]):
            bets, ruined = rows(out, "outcomes", condition=condition)
            self.assert_mean(ruined, 1 - start / 20)
            self.assert_mean(bets, start * (20 - start))
        self.assertEqual((out / "files/ruin").read_bytes(), (self.folder / "ruin").read_bytes())

    def test_the_wrapped_stock_grows_as_its_closed_form(self) -> None:
        series = rows(self.results(EXAMPLES / "growth.yaml"), "series")
        self.assertEqual(len(series), 5 * 21)
        for row in series:
            decay = float(row["program.parameters.rate"]) ** -int(row["step"])
            self.assertAlmostEqual(float(row["value"]), 1000 / (1 + 99 * decay), places=6)
