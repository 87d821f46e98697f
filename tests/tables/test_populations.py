"""What a search records of its creatures, and what it can start from."""

import collections
import itertools
import json
import statistics

import program
from study import Study, table

QUICK = {"population": 8, "generations": 6, "settle_time": 0.2, "trial_time": 1}
CONTROL_STEPS = 36
# Together these pin the bits of what each key adds to a search.
PINNED = [
    {"crossover": 0.5, "encoding": "cppn", "mutation.body_tries": 2},
    {"algorithm": "cma_es"},
    {"algorithm": "cma_es", "body": "343|303", "hidden_units": 2},
    {"learning.trials": 20, "learning.inherit": False},
    {"trials": 2, "noise": {"sensors": 0.1, "muscles": 0.1, "start": 0.02}},
]


def difference(first, second):
    return statistics.fmean(a != b for a, b in zip(first, second, strict=True) if a != "|")


class Populations(Study):
    def search(self, listed="every", name="results", **keys):
        experiment = {"record": {"population": listed}, "evolution": QUICK | keys}
        return self.results(experiment, name=name)

    def test_the_series_follows_from_the_creatures(self):
        folder = self.search(islands=2, migration={"interval": 3})
        generations = collections.defaultdict(list)
        for row in table(folder, "population"):
            generations[row["generation"]].append(row)
        for row in table(folder, "series"):
            members = generations[row["generation"]]
            bodies = [member["body"] for member in members]
            self.assertEqual((len(bodies), len(set(bodies))), (16, int(row["distinct_bodies"])))
            pairs = itertools.starmap(difference, itertools.combinations(bodies, 2))
            self.assertAlmostEqual(statistics.fmean(pairs), float(row["diversity"]), 6)
            scores = [float(member["fitness"]) for member in members if member["fitness"]]
            self.assertAlmostEqual(statistics.fmean(scores), float(row["mean"]), 5)
        (run,) = table(folder, "runs")
        best = [row for row in generations["6"] if row["fitness"] == run["best_fitness"]]
        self.assertEqual(best[0]["body"], run["body"])

    def test_each_child_comes_from_the_generation_before(self):
        rows = table(self.search(crossover=0.5), "population")
        held = {(int(row["generation"]), row["id"]): row for row in rows}
        for row in rows:
            born = int(row["id"]) // 8
            self.assertEqual(born == 0, row["parent"] == "")
            if born == 0:
                continue
            parents = [held[born - 1, row[name]] for name in ("parent", "mate") if row[name]]
            cells = zip(row["body"], *(parent["body"] for parent in parents), strict=True)
            self.assertLessEqual(sum(own not in theirs for own, *theirs in cells), 1)
            self.assertEqual(row["age"], row["generation"])
        self.assertGreater(sum(row["mate"] != "" for row in rows), 5)

    def test_the_last_generation_is_one_file_that_starts_another_search(self):
        folder = self.search("last", islands=2, migration={"interval": 3})
        everyone = table(
            self.search(name="every", islands=2, migration={"interval": 3}), "population"
        )
        last = table(folder, "population")
        self.assertEqual(last, everyone[-16:])
        (file,) = (folder / "populations").iterdir()
        creatures = json.loads(file.read_text())["creatures"]
        self.assertCountEqual([str(one["id"]) for one in creatures], [row["id"] for row in last])

        files = [str(file), str(folder / "champions/c0-r0-first.json")]
        again = self.search(name="again", start_from=files, population=17, generations=0)
        founders = [(row["body"], row["fitness"]) for row in table(again, "population")]
        self.assertCountEqual(founders[:16], [(row["body"], row["fitness"]) for row in last])
        self.assertEqual(founders[16][1], table(folder, "runs")[0]["first_fitness"])
        program.run("verify", again)
        crowded = self.file({"evolution": {"start_from": files, "population": 16}})
        self.assert_refused("start_from: its 17 creatures do not fit", "check", crowded)

    def test_other_models_have_none(self):
        file = self.file({"record": {"population": "last"}, "ecosystem": {}})
        self.assert_refused("study.json:3: record.population: only a search", "check", file)

    def test_an_extended_run_equals_a_longer_one(self):
        keys = {"noise": {"muscles": 0.2}, "champion_trials": 3}
        for listed in ("last", "every"):
            longer = self.search(listed, f"longer-{listed}", **keys)
            folder = self.search(listed, listed, generations=2, **keys)
            program.run(
                "run",
                self.scratch / "study.json",
                "--out",
                folder,
                "--resume",
                "--set",
                "evolution.generations=6",
            )
            for name in ("population.csv", "runs.csv", "populations/c0-r0-last.json"):
                self.assertEqual((folder / name).read_text(), (longer / name).read_text())

    def test_every_trial_and_step_is_counted(self):
        sturdy = {"body": "131|111", "evolve_body": False, "trials": 3, "learning": {"trials": 5}}
        folder = self.search(**sturdy)
        series = table(folder, "series")
        self.assertEqual([int(row["evaluations"]) for row in series], [8 * 8] + [6 * 3] * 6)
        for row in [*series, *table(folder, "runs")]:
            self.assertEqual(int(row["steps"]), CONTROL_STEPS * int(row["evaluations"]))

    def test_only_a_new_body_trains(self):
        folder = self.search(elites=0, learning={"trials": 4})
        rows = table(folder, "population")
        bodies = {row["id"]: row["body"] for row in rows}
        new = collections.Counter(
            row["generation"] for row in rows if row["body"] != bodies.get(row["parent"])
        )
        for row in table(folder, "series"):
            self.assertEqual(int(row["evaluations"]), 8 + 4 * new[row["generation"]])

    def test_cma_es_keeps_a_given_body_and_beats_as_many_random_brains(self):
        keys = {"body": "343|303", "algorithm": "cma_es", "trial_time": 2}
        trained = self.search(name="trained", population=16, generations=39, **keys)
        drawn = self.search("none", "drawn", population=640, generations=0, **keys)
        self.assertEqual({row["body"] for row in table(trained, "population")}, {"343|303"})
        scores = [float(table(folder, "runs")[0]["best_fitness"]) for folder in (trained, drawn)]
        self.assertGreater(*scores)

    def test_a_lucky_score_is_not_reported(self):
        # All have one brain, so only luck sets them apart.
        still = {"weight_rate": 0, "initial_sd": 0}
        keys = {"body": "343|303", "evolve_body": False, "mutation": still, "generations": 100}
        folder = self.search("none", noise={"muscles": 1}, champion_trials=200, **keys)
        (run,) = table(folder, "runs")
        sd, error = float(run["fresh_sd"]), float(run["fresh_sd"]) / 200**0.5
        self.assertGreater(float(table(folder, "series")[-1]["best_so_far"]), 1.5 * sd)
        # The body is its own mirror image.
        self.assertLess(abs(float(run["best_fitness"])), 3 * error)
        champion = json.loads((folder / run["champion"]).read_text())
        self.assertEqual(champion["fitness"], float(run["best_fitness"]))

    def test_a_stopped_run_reports_no_lucky_score(self):
        endless = QUICK | {"generations": 10**7, "noise": {"muscles": 0.5}}
        folder = self.scratch / "stopped"
        program.attempt("run", self.file({"timeout": 4, "evolution": endless}), "--out", folder)
        (run,) = table(folder, "runs")
        self.assertEqual((run["status"], run["best_fitness"]), ("partial", ""))
        self.assertNotIn("fitness", json.loads((folder / run["champion"]).read_text()))

    def test_a_design_may_mix_quiet_and_noisy_conditions(self):
        experiment = {
            "replicates": 3,
            "evolution": QUICK,
            "sweep": {"evolution.noise.muscles": [0, 0.1, 0.3]},
        }
        folder = self.results(
            experiment
            | {"stop_when": {"measure": "fresh_sd", "half_width": 1, "min_replicates": 2}}
        )
        flags = ("--measure", "noiseless_fitness", "--baseline", "1")
        self.assertTrue(program.run_json("compare", folder, *flags)["comparisons"])

    def test_a_trial_is_given_up_but_not_a_champions(self):
        hopeless = {"task": "Walker-v0", "population": 4, "generations": 1, "width": 2, "height": 1}
        folder = self.results({"evolution": hopeless | {"give_up": {"after": 30, "gain": 100}}})
        (run,) = table(folder, "runs")
        self.assertEqual(int(run["steps"]), 30 * int(run["evaluations"]))
        whole = program.run_json("evaluate", folder / run["champion"])
        self.assertEqual(whole["steps"], 500)
        self.assertAlmostEqual(whole["fitness"], float(run["best_fitness"]), 6)

    def test_a_shapes_trial_ends_once_its_score_is_steady(self):
        keys = {
            "task": "AreaMaximizer-v0",
            "brain": "posture",
            "body": "444|303|303",
            "population": 1,
        }
        keys |= {"elites": 0, "generations": 0, "give_up": {"after": 20, "gain": 0.002}}
        folder = self.results({"evolution": keys})
        (run,) = table(folder, "runs")
        program.run("evaluate", folder / run["champion"], "--trace", self.scratch / "trace.csv")
        mark, marked, fell = 0.0, 0, False
        for step, row in enumerate(table(self.scratch, "trace")):
            if abs(float(row["score"]) - mark) > 0.002:
                fell |= float(row["score"]) < mark
                mark, marked = float(row["score"]), step
            if step - marked == 20:
                break
        self.assertTrue(fell)
        self.assertEqual(int(run["steps"]), step)

    def test_a_noiseless_final_never_crowns_one_who_is_worse_without_noise(self):
        keys = {"noise": {"muscles": 0.3}, "champion_trials": 1, "finalists": 30, "population": 30}
        scores = []
        for heeds in (False, True):
            evolution = QUICK | keys | {"generations": 0, "noiseless_final": heeds}
            folder = self.results({"replicates": 20, "evolution": evolution}, name=str(heeds))
            scores.append([float(r["noiseless_fitness"] or -100) for r in table(folder, "runs")])
        # Another winner scores less with noise, so it can only have won without.
        self.assertTrue(all(before <= after for before, after in zip(*scores, strict=True)))
        self.assertNotEqual(*scores)

    def test_the_bits_are_pinned(self):
        conditions = [{f"evolution.{key}": value for key, value in one.items()} for one in PINNED]
        for checks, digest in ((False, "8109dbf1f0889698"), (True, "e3468d9e52616e4e")):
            study = {"evolution": QUICK | {"checks": checks}, "conditions": conditions}
            manifest = self.results(study, name=digest) / "manifest.json"
            self.assertEqual(json.loads(manifest.read_text())["digest"][:16], digest)
