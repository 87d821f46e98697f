"""The searches that design a body and train its brain: `codesign`, and the paper's."""

import json
from collections import Counter
from pathlib import Path

import program
from study import Study, table

SMALL = {"hidden_units": 4, "n_steps": 12, "batch_size": 12, "action_repeat": 2}
TINY = {"task": "Walker-v0", "width": 2, "height": 2, "champion_trials": 2, "ppo": SMALL}
CODESIGN = TINY | {"algorithm": "codesign", "rules": {"steps": 8}}
PAPER = TINY | {"algorithm": "evogym_ga", "rules": {"steps": 20}, "width": 4, "population": 10}
PAPER |= {"learning.steps": 48, "evogym_ga.bodies": 30, "generations": 6}


def digest(folder):
    return json.loads((folder / "manifest.json").read_text())["digest"]


def champion(folder):
    return folder / "champions/c0-r0-best.json"


class Search(Study):
    def search(self, keys, *flags, name="results", **experiment):
        return self.results({"evolution": keys, **experiment}, *flags, name=name)

    def refused(self, message, keys):
        self.assert_refused(message, "check", self.file({"evolution": keys}))

    def assert_same_everywhere(self, keys, stops):
        fresh = self.search(keys, "--threads", "1", name="fresh")
        for stop in stops:
            self.search(keys | {"generations": stop}, "--resume", name="extended")
        extended = self.search(keys, "--resume", "--threads", "8", name="extended")
        program.run("verify", extended)
        fetched = self.scratch / "fetched"
        with (
            program.coordinating(self.scratch / "data") as cluster,
            program.background("worker", "--threads", "4", **cluster),
        ):
            program.run("submit", self.file({"evolution": keys}), **cluster)
            program.run("wait", "1", **cluster)
            program.run("fetch", "1", "--out", fetched, **cluster)
        for other in (extended, fetched):
            self.assertEqual(digest(other), digest(fresh))
        return fresh


class Codesign(Search):
    def test_it_is_the_same_extended_and_on_a_cluster_through_a_whole_race(self):
        folder = self.assert_same_everywhere(CODESIGN | {"generations": 56}, (0, 6, 17, 28, 53))
        self.assertEqual(table(folder, "runs")[0]["hash"], "597d061f0e86a91af283abaca0d0e199")
        trains = [row["kl"] != "" for row in table(folder, "series")]
        self.assertEqual(trains, [False] * 18 + [True] * 39)

    def test_it_needs_only_a_task_and_steps_and_times_a_jump_for_the_last_step(self):
        keys = {"task": "Jumper-v0", "algorithm": "codesign", "max_steps": 100000}
        folder = self.search(keys | {"width": 2, "height": 3, "rules": {"steps": 200}})
        (run,) = table(folder, "runs")
        # Its centre starts at 0.25, so by stretching alone it could gain less than 1.
        self.assertGreater(float(run["best_fitness"]), 2)
        self.assertGreater(json.loads(champion(folder).read_text())["brain"]["weights"][3], 0)
        self.assertNotEqual(run["fresh_sd"], "")
        program.run("render", folder, "--out", self.scratch / "jumper.gif")

    def test_a_task_with_draws_and_noise_and_a_fixed_body(self):
        keys = CODESIGN | {"task": "Catcher-v0", "noise.muscles": 0.1, "generations": 24}
        del keys["width"], keys["height"]
        keys |= {"body": "34|43", "evolve_body": False}
        folder = self.search(keys, record={"population": "every"})
        self.assertEqual({row["body"] for row in table(folder, "population")}, {"34|43"})

    def test_a_champion_of_either_kind_starts_a_search(self):
        trained = TINY | {"algorithm": "ppo", "rules": {"steps": 8}, "ppo.eval_steps": 48}
        for name, keys in {"routine": CODESIGN, "network": trained}.items():
            with self.subTest(name):
                start = self.search(keys | {"generations": 2}, name=name)
                again = {key: CODESIGN[key] for key in ("task", "algorithm", "rules")}
                again |= {"start_from": str(champion(start)), "generations": 19}
                again |= {"ppo": {key: SMALL[key] for key in SMALL if key != "hidden_units"}}
                (run,) = table(self.search(again, name=f"from {name}"), "runs")
                (before,) = table(start, "runs")
                played = float(before["noiseless_fitness"] or before["best_fitness"])
                self.assertGreaterEqual(float(run["best_episode"]), played)

    def test_what_cannot_work_is_refused(self):
        self.refused("`codesign` learns from a task's rewards", {"algorithm": "codesign"})
        self.refused("use replicates", CODESIGN | {"islands": 2})
        self.refused("in its own way", CODESIGN | {"population": 8})


class PapersGa(Search):
    def test_it_is_the_same_extended_and_on_a_cluster(self):
        self.assert_same_everywhere(PAPER, (0, 3))

    def test_a_falling_share_survives_untrained_and_no_body_is_tried_twice(self):
        folder = self.search(PAPER, record={"population": "every"})
        generations = {}
        for row in table(folder, "population"):
            generations.setdefault(int(row["generation"]), {})[row["body"]] = float(row["fitness"])
        tried = Counter(generations[0].keys())
        survivors = []
        for generation in range(1, 7):
            before, now = generations[generation - 1], generations[generation]
            kept = now.keys() & before.keys()
            self.assertEqual(len(now), 10)
            self.assertEqual(
                sorted(now[body] for body in kept), sorted(before.values())[-len(kept) :]
            )
            survivors.append(len(kept))
            tried.update(now.keys() - kept)
        # Ten times 0.6 times what is left of 30 bodies, after 10, 16, 23 and so on.
        self.assertEqual(survivors, [4, 3, 2, 2, 2, 2])
        self.assertEqual(set(tried.values()), {1})

    def test_the_example_is_the_papers_method(self):
        example = Path(__file__).parents[2] / "examples/benchmark/paper.yaml"
        small = ["generations=0", "population=3", "learning.steps=512", "rules.steps=10"]
        flags = [word for key in small for word in ("--set", f"evolution.{key}")]
        program.run("run", example, "--out", self.scratch / "paper", *flags)
        manifest = json.loads((self.scratch / "paper/manifest.json").read_text())
        ppo = manifest["experiment"]["evolution"]["ppo"]
        self.assertEqual(ppo["eval_steps"], 50 * ppo["n_envs"] * ppo["n_steps"])
