"""PPO as users run it: for one body, and inside a search."""

import json
import math
import statistics

import program
from study import Study, table

FIGURES = ["training_score", "kl", "clip_fraction", "entropy", "explained_variance"]
SMALL = {"hidden_units": 8, "n_envs": 2, "n_steps": 16, "batch_size": 16, "eval_steps": 256}
TASK = {"task": "Walker-v0", "rules": {"steps": 50}, "champion_trials": 2}
ONE_BODY = TASK | {"algorithm": "ppo", "body": "343|303", "generations": 5, "ppo": SMALL}
SEARCH = TASK | {"width": 3, "height": 2, "population": 4, "generations": 2, "ppo": SMALL}
SEARCH |= {"learning": {"method": "ppo", "steps": 512}}


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def champion(folder, which="best"):
    return folder / f"champions/c0-r0-{which}.json"


def weights(folder, which="best"):
    return json.loads(champion(folder, which).read_text())["brain"]["weights"]


class Training(Study):
    def train(self, keys, *flags, name="results", **experiment):
        return self.results({"evolution": keys, **experiment}, *flags, name=name)

    def refused(self, message, keys):
        self.assert_refused(message, "check", self.file({"evolution": keys}))

    def test_it_learns_to_walk_with_no_further_key(self):
        keys = {"task": "Walker-v0", "algorithm": "ppo", "body": "333|333|303", "max_steps": 75000}
        folder = self.train(keys)
        (run,) = table(folder, "runs")
        self.assertGreater(float(run["best_fitness"]), 3)
        self.assertEqual(run["body"], keys["body"])
        series = table(folder, "series")
        self.assertEqual(len(series), 3)
        self.assertGreater(float(series[2]["training_score"]), float(series[0]["training_score"]))
        for name in FIGURES:
            means = [float(row[name]) for row in table(folder, "summary")]
            self.assertEqual(means, [float(row[name]) for row in series])

        again = program.run_json("evaluate", champion(folder))
        self.assertAlmostEqual(again["fitness"], float(run["best_fitness"]), 5)
        program.run("render", folder, "--out", self.scratch / "walker.gif")

    def test_generations_do_not_disturb_the_one_training(self):
        def last_policy(name, eval_steps, generations):
            keys = ONE_BODY | {"rules": {"steps": 48}, "generations": generations}
            keys |= {"ppo": SMALL | {"eval_steps": eval_steps}}
            folder = self.train(keys, name=name, record={"population": "last"})
            (file,) = (folder / "populations").iterdir()
            last = json.loads(file.read_text())
            return last.get("creatures", [last])[0]["brain"]["weights"]

        self.assertEqual(last_policy("cut", 256, 3), last_policy("whole", 1024, 0))

    def test_each_kind_extends_verifies_and_is_the_same_on_a_cluster(self):
        islands = {"islands": 2, "migration": {"interval": 1, "migrants": 1}, "crossover": 0.5}
        kinds = {
            "one body": ONE_BODY | {"task": "Catcher-v0", "ppo": SMALL | {"preset": "evogym"}},
            "ga": SEARCH | islands,
            "afpo": SEARCH | {"algorithm": "afpo", "noise": {"sensors": 0.1}},
            "map_elites": SEARCH | {"algorithm": "map_elites", "learning.inherit": False},
        }
        with (
            program.coordinating(self.scratch / "data") as cluster,
            program.background("worker", "--threads", "4", **cluster),
        ):
            for job, (name, keys) in enumerate(kinds.items(), 1):
                with self.subTest(name):
                    fresh = self.train(keys, "--threads", "1", name=f"fresh{job}")
                    self.train(keys | {"generations": 1}, name=f"extended{job}")
                    extended = self.train(keys, "--resume", "--threads", "8", name=f"extended{job}")
                    program.run("verify", extended)
                    program.run("submit", self.file({"evolution": keys}), **cluster)
                    program.run("wait", str(job), **cluster)
                    fetched = self.scratch / f"fetched{job}"
                    program.run("fetch", str(job), "--out", fetched, **cluster)
                    for other in (extended, fetched):
                        self.assertEqual(manifest(other)["digest"], manifest(fresh)["digest"])
                        self.assertEqual(table(other, "series"), table(fresh, "series"))

    def test_children_have_new_bodies_and_inherit_their_parents_training(self):
        def widenings(inherit):
            # The bonus widens the noise at every update, so a line's training adds up.
            keys = SEARCH | {"learning.inherit": inherit, "elites": 0, "body": "333|333"}
            keys |= {"ppo": SMALL | {"ent_coef": 5, "learning_rate": 0.02, "eval_steps": 512}}
            folder = self.train(keys, name=str(inherit), record={"population": "every"})
            members = {row["id"]: row for row in table(folder, "population")}
            for row in members.values():
                self.assertNotEqual(row["body"], members.get(row["parent"], {}).get("body"))
            # The entropy is a sum over the muscles, and each starts with that of a normal noise.
            at_first = 0.5 * math.log(2 * math.pi * math.e) - 0.3
            muscles = {}
            for row in table(folder, "population"):
                count = row["body"].count("3") + row["body"].count("4")
                muscles.setdefault(row["generation"], []).append(count)
            return [
                float(row["entropy"]) / statistics.fmean(muscles[row["generation"]]) - at_first
                for row in table(folder, "series")
            ]

        inherited, afresh = widenings(True), widenings(False)
        self.assertEqual(inherited[0], afresh[0])
        self.assertGreater(afresh[0], 0.1)
        self.assertAlmostEqual(afresh[2] / afresh[0], 1, delta=0.1)
        # It is a mean over a training, so that of half a training, against two and a half.
        self.assertAlmostEqual(inherited[2] / afresh[0], 5, delta=0.5)

    def test_measures_and_figures_keep_their_own_columns(self):
        rules = {"steps": 50, "measures": {"length": "last(step)"}}
        folder = self.train(SEARCH | {"rules": rules}, record={"population": "last"})
        self.assertEqual({row["length"] for row in table(folder, "population")}, {"50"})
        for row in table(folder, "series"):
            self.assertLess(abs(float(row["training_score"])), 1)

    def test_a_policy_trains_on_from_its_file(self):
        start = self.train(ONE_BODY, name="start")
        slow = {"learning_rate": 1e-9, "eval_steps": 1}
        keys = TASK | {"algorithm": "ppo", "start_from": str(champion(start)), "generations": 0}
        folder = self.train(keys | {"ppo": slow})
        pairs = zip(weights(start)[-100:], weights(folder)[-100:], strict=True)
        self.assertLess(statistics.fmean(abs(a - b) for a, b in pairs), 1e-7)
        program.run("check", folder / "manifest.json")
        self.refused("needs evolution.ppo.action_repeat to be 6", keys | {"ppo.preset": "evogym"})

        damaged = json.loads(champion(start).read_text())
        damaged["brain"]["weights"][1] = 0
        champion(start).write_text(json.dumps(damaged))
        self.assert_refused("not those of a policy", "evaluate", champion(start))

    def test_a_preset_leaves_the_keys_that_are_given(self):
        keys = ONE_BODY | {"generations": 0, "ppo": SMALL | {"preset": "evogym", "gamma": 0.98}}
        folder = self.train(keys)
        ppo = manifest(folder)["experiment"]["evolution"]["ppo"]
        self.assertEqual((ppo["action_repeat"], ppo["clip_range_vf"]), (1, 0.1))
        self.assertEqual((ppo["gamma"], ppo["n_envs"]), (0.98, 2))
        program.run("run", folder / "manifest.json", "--out", self.scratch / "again")
        self.assertEqual(manifest(self.scratch / "again")["digest"], manifest(folder)["digest"])

    def test_a_preset_can_be_swept(self):
        keys = ONE_BODY | {"generations": 0}
        swept = self.train(keys, sweep={"evolution.ppo.preset": ["deme", "evogym"]})
        plain = self.train(keys, name="plain")
        usual, paper = (row["hash"] for row in table(swept, "runs"))
        self.assertEqual(usual, table(plain, "runs")[0]["hash"])
        self.assertNotEqual(usual, paper)

    def test_what_cannot_work_is_refused_with_the_remedy(self):
        self.refused("needs evolution.task", {"algorithm": "ppo"})
        self.refused("needs `algorithm: ppo` or", TASK | {"brain": "policy"})
        self.refused("PPO trains a `policy`", ONE_BODY | {"brain": "central"})
        self.refused("ppo.hidden_units", ONE_BODY | {"hidden_units": 32})
        self.refused("use replicates", ONE_BODY | {"islands": 2})
        self.refused("use `algorithm: ppo` for a fixed body", SEARCH | {"evolve_body": False})
        self.refused("`cma_es` cannot", SEARCH | {"algorithm": "cma_es"})
        self.refused("only for `learning.method: ppo`", TASK | {"learning.steps": 5})
