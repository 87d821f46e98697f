"""`optimize` on the ecosystem."""

import math
import statistics
from typing import Any

import program
from studies import Study, digest, rows

FOOD, MEAL = "ecosystem.food", "ecosystem.meal_time"
FACTORS = {FOOD: {"from": 5, "to": 60, "scale": "log"}, MEAL: {"from": 0, "to": 3}}
ECOSYSTEM = {"days": 6, "population": {"seeker": 6, "swift": 6}}
TWO_GOALS = {"algorithm": "nsga2", "minimize": "total_population", "maximize": "lifespan_swift"}
# These pin the algorithms' bits. Once they are released, a change is a new model version.
DIGESTS = {"cma_es": "ba1be2f82bc4ca76", "ga": "a54f6df1264e086e", "nsga2": "e85979773306857a"}


def search(**keys: object) -> dict[str, Any]:
    own = {"maximize": "final_swift", "population": 6, "generations": 5, "factors": FACTORS}
    return {"replicates": 2, "ecosystem": ECOSYSTEM, "optimize": own | keys}


class Searches(Study):
    def test_a_candidates_value_is_the_mean_of_plain_runs(self) -> None:
        folder = self.run_alone(search(runs_per_candidate=3), "search")
        candidates = [row for row in rows(folder, "candidates") if row["replicate"] == "1"]
        conditions = [{key: row[key] for key in FACTORS} for row in candidates]
        plain = {"replicates": 6, "ecosystem": ECOSYSTEM, "conditions": conditions}
        finals = [int(row["final_swift"]) for row in rows(self.run_alone(plain, "plain"), "runs")]
        values = [float(row["final_swift"]) for row in candidates]
        self.assertEqual(
            values, [statistics.fmean(finals[i + 3 : i + 6]) for i in range(0, 216, 6)]
        )

        run = rows(folder, "runs")[1]
        best = candidates[values.index(max(values))]
        self.assertEqual((float(run["best_value"]), run["evaluations"]), (max(values), "36"))
        self.assertEqual([run[key] for key in FACTORS], [best[key] for key in FACTORS])
        course = [float(row["best_value"]) for row in rows(folder, "series")[6:]]
        self.assertEqual(course, [max(values[: 6 * (i + 1)]) for i in range(6)])

    def test_each_algorithm_resumes_verifies_and_keeps_its_bits(self) -> None:
        for algorithm, expected in DIGESTS.items():
            with self.subTest(algorithm):
                keys = TWO_GOALS if algorithm == "nsga2" else {"algorithm": algorithm}
                whole = self.run_alone(search(**keys), algorithm, "--threads", "1")
                self.run_alone(search(**keys, generations=2), f"{algorithm}2", "--threads", "5")
                resumed = self.run_alone(search(**keys), f"{algorithm}2", "--resume")
                self.assert_same(resumed, whole)
                self.assertTrue(program.run_json("verify", resumed)["verified"])
                self.assertEqual(digest(whole)[:16], expected)

    def test_a_cluster_extends_to_the_same_results(self) -> None:
        alone = self.run_alone(search(**TWO_GOALS), "alone", "--threads", "1")
        with (
            program.coordinating(self.scratch / "cluster") as address,
            program.background("worker", "--threads", "2", **address),
            program.background("worker", "--threads", "3", **address),
        ):
            file = self.write(search(**TWO_GOALS, generations=2))
            job = program.run("submit", file, **address).strip()
            program.run("wait", job, **address)
            program.run("extend", job, "--generations", "5", **address)
            program.run("wait", job, **address)
            program.run("fetch", job, "--out", self.scratch / "fetched", **address)
        self.assert_same(self.scratch / "fetched", alone)

    def test_other_keys_are_swept_and_compared(self) -> None:
        sweep = {"ecosystem.world_size": [30, 100], "optimize.algorithm": ["cma_es", "ga"]}
        swept = self.run_alone(search() | {"sweep": sweep}, "swept")
        alone = self.run_alone(search(algorithm="ga"), "alone")
        hashes = [row["hash"] for row in rows(swept, "runs")]
        self.assertEqual(hashes[6:], [row["hash"] for row in rows(alone, "runs")])
        self.assertEqual(len(set(hashes)), 8)
        self.assertIn("best_value", program.run("compare", swept))

    def test_a_candidate_that_breaks_the_models_rules_ranks_last(self) -> None:
        factors = {"ecosystem.food_margin": {"from": 0, "to": 100}}
        folder = self.run_alone(search(factors=factors), "search")
        candidates = rows(folder, "candidates")
        failed = [row for row in candidates if row["failure"]]
        self.assertTrue(0 < len(failed) < len(candidates))
        self.assertTrue(all(int(row["ecosystem.food_margin"]) >= 50 for row in failed))
        self.assertTrue(all(row["final_swift"] == "" for row in failed))
        counts = [int(row["failed_candidates"]) for row in rows(folder, "runs")]
        self.assertEqual(sum(counts), len(failed))

    def test_a_search_without_any_value_fails_early_and_alone(self) -> None:
        conditions = [{"ecosystem.population": {"seeker": 6}, "optimize.generations": 100_000}, {}]
        experiment = search(maximize="food_share_swift") | {"conditions": conditions}
        file = self.write(experiment | {"replicates": 1, "max_attempts": 1})
        # On one thread a search is a block, and on several it is spread.
        for threads in ("1", "6"):
            out = self.scratch / threads
            done = program.attempt("run", file, "--out", out, "--threads", threads)
            self.assertNotEqual(done.returncode, 0)
            hopeless, other = rows(out, "runs")
            self.assertEqual((hopeless["status"], other["status"]), ("failed", "done"))
            self.assertIn("all 204 candidates failed", hopeless["failure"])
            self.assertIn("no value of `food_share_swift`", hopeless["failure"])

    def test_a_candidate_may_be_a_whole_evolution(self) -> None:
        evolution = {"population": 4, "generations": 1, "trial_time": 0.5}
        factors = {"evolution.hidden_units": [1, 8], "evolution.physics.friction": [0.1, 2]}
        optimize = {"maximize": "best_fitness", "population": 4, "generations": 1}
        experiment = {"evolution": evolution, "optimize": optimize | {"factors": factors}}
        (found,) = rows(self.run_alone(experiment, "search"), "runs")
        plain = {"evolution": evolution, "conditions": [{key: found[key] for key in factors}]}
        (run,) = rows(self.run_alone(plain, "plain"), "runs")
        self.assertAlmostEqual(float(found["best_value"]), float(run["best_fitness"]), places=6)

    def test_a_candidates_evolution_may_end_by_its_budget(self) -> None:
        evolution = {"task": "Walker-v0", "population": 4, "max_steps": 3000}
        key = "evolution.tournament"
        optimize = {"maximize": "best_fitness", "population": 4, "generations": 1}
        experiment = {"evolution": evolution, "optimize": optimize | {"factors": {key: [1, 3]}}}
        (found,) = rows(self.run_alone(experiment, "search"), "runs")
        plain = {"evolution": evolution, "conditions": [{key: found[key]}]}
        (run,) = rows(self.run_alone(plain, "plain"), "runs")
        self.assertAlmostEqual(float(found["best_value"]), float(run["best_fitness"]), places=6)

    def test_a_log_scale_gives_each_decade_its_share_of_a_sample(self) -> None:
        factors = {
            MEAL: {"from": 0.001, "to": 10, "scale": "log"},
            FOOD: {"from": 1, "to": 99, "scale": "log"},
        }
        experiment = {"ecosystem": {"days": 1}, "sample": {"size": 40, "factors": factors}}
        runs = rows(self.run_alone(experiment, "sample"), "runs")
        for key, decades in ((MEAL, [-3, -2, -1, 0] * 10), (FOOD, [0, 1] * 20)):
            found = [math.floor(math.log10(float(row[key]))) for row in runs]
            self.assertEqual(sorted(found), sorted(decades))

    def test_faults_are_named(self) -> None:
        for keys, message in (
            ({"maximize": "final_swif"}, "optimize.maximize: there is no measure `final_swif`"),
            ({"maximize": []}, "needs `minimize` or `maximize`"),
            ({"minimize": "final_seeker"}, "only `nsga2` takes several measures"),
            ({"minimize": "final_swift", "algorithm": "nsga2"}, "is named twice"),
            ({"factors": {}}, "optimize.factors: missing"),
            ({"factors": {MEAL: {"from": 0, "to": 3, "scale": "log"}}}, "must be above 0"),
            ({"factors": {MEAL: {"from": 0, "to": 3, "size": 2}}}, "has no `size`"),
            ({"factors": {MEAL: {"from": 0.5, "to": 3, "whole": True}}}, "must be whole numbers"),
            ({"factors": {"ecosystem.mixing": [0, 1]}}, "expected `spatial` or `random`"),
            ({"factors": {"optimize.population": [4, 9]}}, "only the model's numbers"),
        ):
            self.assert_refused(search(**keys), message)
        self.assert_refused(search() | {"sweep": {FOOD: [1, 2]}}, "is searched")
        self.assert_refused(search() | {"sweep": {"optimize.maximize": ["a"]}}, "cannot differ")
        self.assert_refused({"optimize": search()["optimize"]}, "an experiment needs the key")
