"""Budgets in steps, and results by cost. What is expected is worked out from series.csv."""

import itertools
import json
import statistics
from pathlib import Path
from typing import Any

import program
from study import Study, table

Course = list[tuple[int, float]]

SMALL: dict[str, Any] = {"population": 6, "width": 3, "height": 3}
OWN = SMALL | {"trial_time": 1, "settle_time": 0.2}
TASK = SMALL | {"task": "Walker-v0", "give_up": {"after": 10, "gain": 0.02}}
TASK |= {"finalists": 2, "champion_trials": 2}
LEARNERS = {
    "replicates": 4,
    "evolution": OWN | {"learning": {"trials": 3}, "generations": 8},
    "sweep": {"evolution.algorithm": ["ga", "afpo"]},
}


def courses(folder: Path) -> dict[tuple[int, int], Course]:
    """By condition and replicate: each generation's steps so far, and the best until then."""
    found: dict[tuple[int, int], Course] = {}
    for row in table(folder, "series"):
        course = found.setdefault((int(row["condition"]), int(row["replicate"])), [])
        before = course[-1][0] if course else 0
        course.append((before + int(row["steps"]), float(row["best_so_far"])))
    return found


def reached(folder: Path, condition: int, steps: int) -> list[float]:
    runs = [course for (index, _), course in courses(folder).items() if index == condition]
    return [[best for cost, best in run if cost <= steps][-1] for run in runs]


def manifest(folder: Path) -> Any:
    return json.loads((folder / "manifest.json").read_text())


def tables_of(folder: Path) -> dict[str, str]:
    return {file.name: file.read_text() for file in folder.glob("*.csv")}


class Budgets(Study):
    def test_every_search_ends_with_the_generation_that_uses_up_its_budget(self) -> None:
        algorithms = ("ga", "afpo", "map_elites", "cma_es")
        conditions: list[dict[str, Any]] = [{"evolution.algorithm": name} for name in algorithms]
        conditions += [{"evolution.islands": 2}, {"evolution.learning.trials": 2}]
        for name, evolution in {"own": OWN, "task": TASK}.items():
            study = {"evolution": evolution | {"max_steps": 2500}, "conditions": conditions}
            folder = self.results(study, name=name)
            self.assertEqual(len(courses(folder)), len(conditions))
            for course in courses(folder).values():
                self.assertGreaterEqual(course[-1][0], 2500)
                self.assertTrue(all(steps < 2500 for steps, _ in course[:-1]))
            self.assertEqual({run["status"] for run in table(folder, "runs")}, {"done"})

    def test_generations_has_no_limit_unless_it_is_given(self) -> None:
        study = {
            "evolution": OWN | {"population": 3, "trial_time": 0.1},
            "conditions": [
                {"evolution.max_steps": 2000},
                {"evolution.max_steps": 2000, "evolution.generations": 100},
                {"name": "no budget"},
            ],
        }
        folder = self.results(study)
        generations = [int(run["generations"]) for run in table(folder, "runs")]
        self.assertGreater(generations[0], 100)
        self.assertEqual(generations[1:], [100, 100])
        again = self.scratch / "again"
        program.run("run", folder / "manifest.json", "--out", again)
        self.assertEqual(manifest(again)["digest"], manifest(folder)["digest"])

    def test_raising_it_gives_what_a_fresh_run_does(self) -> None:
        study = {
            "replicates": 3,
            "record": {"every": 4, "population": "last"},
            "evolution": TASK | {"islands": 2, "max_steps": 6000},
        }
        fresh = self.results(study, "--threads", "1", name="fresh")
        # The second raise is too small to give any run another generation.
        self.results(study, "--set", "max_steps=1", "--threads", "8")
        self.results(study, "--set", "max_steps=2", "--resume")
        self.results(study, "--set", "max_steps=3000", "--resume")
        folder = self.results(study, "--resume", "--threads", "8")
        self.assertEqual(manifest(folder)["digest"], manifest(fresh)["digest"])
        self.assertEqual(tables_of(folder), tables_of(fresh))
        program.run("verify", folder)

        resume = ("run", self.file(study), "--out", folder, "--resume", "--set")
        self.assert_refused("has 6000 already", *resume, "max_steps=5999")
        self.assert_refused("cannot continue without", *resume, "max_steps=none")
        self.assert_refused("raise max_steps instead", *resume, "generations=1000")

    def test_a_cluster_extends_it_and_counts_its_steps(self) -> None:
        study = {"replicates": 2, "evolution": OWN | {"max_steps": 3000}}
        fresh = self.results(study, name="fresh")
        with (
            program.coordinating(self.scratch / "data") as cluster,
            program.background("worker", "--threads", "4", **cluster),
        ):
            program.run("submit", self.file(study), "--set", "max_steps=1000", **cluster)
            program.run("wait", "1", **cluster)
            program.run("extend", "1", "--max-steps", "3000", **cluster)
            program.run("wait", "1", **cluster)
            self.assertRegex(program.run("status", "1", **cluster), "6,?000 steps")
            program.run("fetch", "1", "--out", self.scratch / "fetched", **cluster)
        self.assertEqual(tables_of(self.scratch / "fetched"), tables_of(fresh))

    def test_summaries_have_the_runs_that_get_that_far(self) -> None:
        folder = self.results({"replicates": 5, "evolution": TASK | {"max_steps": 5000}})
        runs = courses(folder).values()
        self.assertGreater(len({len(run) for run in runs}), 1)
        summary = table(folder, "summary")
        self.assertEqual(len(summary), max(map(len, runs)))
        for generation, row in enumerate(summary):
            bests = [run[generation][1] for run in runs if generation < len(run)]
            self.assertEqual(int(row["n"]), len(bests))
            self.assertAlmostEqual(float(row["mean"]), statistics.mean(bests), 9)

        by_steps = table(folder, "summary_by_steps")
        self.assertGreaterEqual(int(by_steps[-1]["steps"]), max(run[-1][0] for run in runs))
        for before, row in itertools.pairwise(by_steps):
            steps = int(row["steps"])
            going = [
                run for run in runs if run[0][0] <= steps and run[-1][0] > int(before["steps"])
            ]
            bests = [[best for cost, best in run if cost <= steps][-1] for run in going]
            self.assertEqual(int(row["n"]), len(bests))
            self.assertAlmostEqual(float(row["mean"]), statistics.mean(bests), 9)

    def test_compare_goes_by_equal_cost_where_costs_differ(self) -> None:
        folder = self.results(LEARNERS)
        cheapest = min(course[-1][0] for course in courses(folder).values())
        equal, at_end = program.run_json("compare", folder)["comparisons"]
        self.assertEqual((equal["measure"], equal["at_steps"]), ("selected_fitness", cheapest))
        for condition, side in enumerate(("baseline", "other")):
            expected = statistics.mean(reached(folder, condition, cheapest))
            self.assertAlmostEqual(equal[side]["mean"], expected, 9)
        self.assertEqual((at_end["measure"], at_end["at_steps"]), ("best_fitness", None))
        self.assertRegex(at_end["note"], r"unequal cost.* \d+% more steps")
        self.assertIn(
            f"equal cost: by what they had reached with {cheapest}", program.run("compare", folder)
        )

        half = cheapest * 2 // 3
        (row,) = program.run_json("compare", folder, "--at-steps", str(half))["comparisons"]
        self.assertAlmostEqual(row["other"]["mean"], statistics.mean(reached(folder, 1, half)), 9)
        self.assertIn(
            "8 of 8 runs had ended", program.run("compare", folder, "--at-steps", "99999999")
        )
        at_steps = ("compare", folder, "--at-steps")
        self.assert_refused("at least 1", *at_steps, "0")
        self.assert_refused("no `steps` before their end", *at_steps, "5", "--measure", "steps")

    def test_compare_goes_by_the_ends_where_budgets_are_equal_or_the_subject(self) -> None:
        equal = LEARNERS | {"evolution": OWN | {"learning": {"trials": 3}, "max_steps": 3000}}
        longer = {"replicates": 2, "evolution": OWN, "sweep": {"evolution.max_steps": [500, 2000]}}
        for name, study in {"equal": equal, "longer": longer}.items():
            (row,) = program.run_json("compare", self.results(study, name=name))["comparisons"]
            self.assertEqual((row["measure"], row["note"]), ("best_fitness", None))

    def test_progress_is_in_steps_only_where_the_budget_ends_every_run(self) -> None:
        for progress, keys in {"2,500/2,500 steps": {}, "100%": {"generations": 1}}.items():
            study = self.file({"evolution": TASK | {"max_steps": 2500} | keys})
            told = program.run("run", study, "--out", self.scratch / str(len(keys)))
            self.assertIn(f"done, {progress} in", told)
