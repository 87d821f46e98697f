"""A champion's score survives its checks, and is what its file gives again."""

import json
import statistics
from pathlib import Path
from typing import Any

import program
from study import Study, parsed, table

# Strong muscles, little damping and long steps take many gaits to the edge of validity.
COARSE = {
    "population": 16,
    "generations": 10,
    "trial_time": 2,
    "physics": {"physics_rate": 120, "damping": 1, "min_rest_length": 0.5, "max_rest_length": 1.6},
}
SMALL = {"width": 3, "height": 3, "population": 6, "generations": 3, "champion_trials": 4}


def stated(file: Path) -> Any:
    return json.loads(file.read_text())


def sloping_world() -> dict[str, Any]:
    cells = [*range(30), *range(36, 60)]
    ground = {"indices": cells, "types": [5] * len(cells)}
    return {"grid_width": 30, "grid_height": 2, "objects": {"ground": ground}}


class Scores(Study):
    def assert_given_again(self, file: Path, score: str) -> Any:
        again = program.run_json("evaluate", file)
        self.assertAlmostEqual(again["reached"], float(score), delta=1e-6 * abs(float(score)))
        self.assertEqual(stated(file)["fitness"], float(score))
        return again

    def test_the_champion_is_the_best_creature_that_passes(self):
        study = {"replicates": 40, "record": {"population": "last"}, "evolution": COARSE}
        folder = self.results(study)
        unchecked = self.results(study, "--set", "evolution.checks=false", name="unchecked")
        champions = program.run_json("evaluate", folder / "champions", "--examine")
        again = {Path(row["creature"]).name: row for row in champions}
        rivals = program.run_json("evaluate", folder, "--population", "--examine")
        rivals = [
            rival for rival in rivals if rival["fitness"] is not None and not rival["flagged"]
        ]
        replaced = 0
        for run, taken in zip(table(folder, "runs"), table(unchecked, "runs"), strict=True):
            self.assertEqual(run["hash"], taken["hash"])
            if not run["champion"]:
                continue
            own = again[Path(run["champion"]).name]
            self.assertEqual((own["fitness"], own["flagged"]), (float(run["best_fitness"]), 0))
            sound = [one["fitness"] for one in rivals if one["replicate"] == int(run["replicate"])]
            self.assertGreaterEqual(own["fitness"], max(sound, default=-100))
            was_sound = taken["step_sensitive"] == "0"
            self.assertEqual(run["best_fitness"] == taken["best_fitness"], was_sound)
            replaced += not was_sound
        self.assertGreater(replaced, 1)

    def test_where_none_passes_the_score_is_the_checked_one(self):
        few = COARSE | {"population": 3, "generations": 0}
        folder = self.results({"replicates": 60, "evolution": few})
        failing = [run for run in table(folder, "runs") if run["step_sensitive"] == "1"]
        self.assertTrue(failing)
        for run in failing[:3]:
            again = program.run_json("evaluate", folder / run["champion"])
            self.assertEqual(float(run["best_fitness"]), again["fine_reached"])
            self.assertEqual(float(run["selected_fitness"]), again["fitness"])

    def test_luck_is_scored_in_fresh_trials_that_the_file_repeats(self):
        for name, keys in {
            "noise": {"noise": {"muscles": 0.2}, "trial_time": 1, "terrain": "bumps"},
            "draws": {"task": "Catcher-v0", "rules": {"steps": 80}},
        }.items():
            with self.subTest(name):
                folder = self.results({"evolution": SMALL | keys}, name=name)
                [run] = table(folder, "runs")
                again = self.assert_given_again(folder / run["champion"], run["best_fitness"])
                self.assertEqual(again["trials"], 4)
                self.assertGreater(again["sd"], 0)
                self.assertEqual(program.run_json("evaluate", folder), again)
                # Both elites are tried again in each generation after the first.
                self.assertEqual(run["evaluations"], "24")
                self.assertTrue(program.run_json("verify", folder)["verified"])

    def test_the_best_episode_is_kept_with_its_draws(self):
        keys = {"task": "Catcher-v0", "rules": {"steps": 80}}
        folder = self.results({"replicates": 2, "evolution": SMALL | keys})
        for run in table(folder, "runs"):
            file = folder / run["champion"].replace("best", "episode")
            again = self.assert_given_again(file, run["best_episode"])
            self.assertEqual(again["draws"], stated(file)["draws"])
            self.assertEqual(again["episode_score"], again["fitness"])
            self.assertGreater(float(run["best_episode"]), float(run["best_fitness"]))

    def test_chaos_is_scored_by_a_mean(self):
        wild = {"task": "Jumper-v0", "width": 2, "height": 1, "champion_trials": 4}
        wild |= {"population": 8, "generations": 0, "mutation": {"initial_sd": 3}}
        wild |= {"rules": {"reward": "abs(delta(robot.y))"}}
        folder = self.results(
            {"replicates": 4, "evolution": wild, "record": {"population": "last"}}
        )
        chaotic = [run for run in table(folder, "runs") if run["fresh_sd"]]
        self.assertTrue(chaotic)
        for run in chaotic:
            self.assertNotEqual(run["best_fitness"], run["selected_fitness"])
            self.assert_given_again(folder / run["champion"], run["best_fitness"])

    def test_sinking_earns_nothing(self):
        # A long fall drives a corner deep into the floor.
        rules = {"start": [5, 95], "steps": 300, "reward": "abs(delta(robot.y))"}
        keys = {"task": "Walker-v0", "rules": rules, "generations": 0}
        folder = self.results({"evolution": SMALL | keys, "record": {"population": "last"}})
        trace = self.scratch / "trace.csv"
        for member in table(folder, "population"):
            one = ("--population", "--id", member["id"])
            again = program.run_json("evaluate", folder, *one)
            if again["deepest_penetration"] > 0.25:
                break
        else:
            self.fail("no creature sank")
        self.assertAlmostEqual(float(member["fitness"]), again["fitness"], places=5)
        program.run("evaluate", folder, *one, "--trace", trace)
        # Every reward is a gain, so what counts is the score at some step before the last.
        scores = [float(step["score"]) for step in parsed(trace.read_text())]
        self.assertLess(again["fitness"], scores[-1])
        self.assertAlmostEqual(min(abs(score - again["fitness"]) for score in scores), 0)
        asked = program.run_json("evaluate", folder, *one, "--set", "evolution.checks=false")
        self.assertEqual(asked["fitness"], scores[-1])


class OwnTasks(Study):
    RULES = {
        "steps": 60,
        "reward": "delta(robot.x) - 0.01 * effort",
        "measures": {"peak": "highest(robot.y)", "work": "total(effort)"},
    }

    def own(self, **keys: Any) -> dict[str, Any]:
        task = {"task": "Walker-v0", "world": sloping_world(), "rules": self.RULES}
        return {"record": {"population": "last"}, "evolution": SMALL | task | keys}

    def test_a_file_carries_its_world_and_rules(self):
        rules = self.RULES | {"senses": ["velocity", "floor"]}
        folder = self.results(self.own(brain="central", rules=rules))
        [run] = table(folder, "runs")
        champion = folder / run["champion"]
        again = program.run_json("evaluate", champion)
        self.assertAlmostEqual(again["fitness"], float(run["best_fitness"]), places=6)
        self.assertAlmostEqual(again["measures"]["work"], float(run["work"]), places=4)
        with program.viewing(folder) as address:
            tried = program.request(f"{address}/api/v1/evaluate", champion.read_bytes()).json()
        self.assertAlmostEqual(tried["fitness"], again["episode_score"], places=6)

        out = self.scratch / "exported"
        program.run("export", champion, "--out", out)
        files = {"world": "world.json", "rules": "rules.yaml"}
        self.assertEqual(
            {*files.values(), "robot.npz", "actions.npy"}, {f.name for f in out.iterdir()}
        )
        task = ("--set", "evolution.task=Walker-v0", "--actions", out / "actions.npy")
        task += ("--set", f"evolution.rules={json.dumps(self.RULES)}")
        task += ("--set", f"evolution.world={out / 'world.json'}")
        replayed = program.run_json("evaluate", out / "robot.npz", *task)
        self.assertEqual(replayed["fitness"], again["episode_score"])

        heir = {"start_from": str(champion), "population": 3, "generations": 0}
        [carried_on] = table(self.results({"evolution": heir}, name="heir"), "runs")
        self.assertGreaterEqual(
            float(carried_on["selected_fitness"]), float(run["selected_fitness"])
        )
        self.assertTrue(carried_on["work"])
        stock = self.file({"evolution": heir | {"task": "Walker-v0"}})
        self.assert_refused("under rules of its own, and here Walker-v0 has others", "check", stock)

    def test_one_trial_cannot_both_choose_and_score_a_champion(self):
        search = self.file({"evolution": {"task": "Catcher-v0", "champion_trials": 1}})
        self.assert_refused("champion_trials: must be at least 2", "check", search)

    def test_measures_are_columns_and_axes(self):
        axes = {"x_measure": "peak", "x_min": 0.2, "x_max": 0.4, "y_measure": "work", "y_max": 30}
        folder = self.results(self.own(algorithm="map_elites", map_elites=axes))
        members = table(folder, "population")
        self.assertGreater(len(members), 2)
        self.assertCountEqual(
            [(int(cell["x"]), int(cell["y"])) for cell in table(folder, "archive")],
            [
                (int((float(one["peak"]) - 0.2) / 0.02), int(float(one["work"]) / 3))
                for one in members
            ],
        )
        trace = self.scratch / "trace.csv"
        program.run("evaluate", folder, "--population", "--id", members[0]["id"], "--trace", trace)
        steps = parsed(trace.read_text())[1:]
        work = sum(
            statistics.fmean(abs(float(v) - 1) for k, v in step.items() if k.startswith("command"))
            for step in steps
        )
        self.assertAlmostEqual(float(members[0]["work"]), work, places=4)

    def test_a_formula_without_a_number_says_where(self):
        for algorithm in ("ga", "map_elites"):
            rules = {"reward": "1 / (step - 5)"}
            folder = self.results(self.own(algorithm=algorithm, rules=rules), name=algorithm)
            [run] = table(folder, "runs")
            self.assertEqual(run["best_fitness"], "")
            self.assertRegex(run["fault"], "rules.reward: column 3: division by zero at step 5")

    def test_what_cannot_work_is_refused(self):
        for message, keys in {
            "measures.steps: deme has a column": {"rules": {"measures": {"steps": "last(step)"}}},
            "x_max: missing": {"algorithm": "map_elites", "map_elites": {"x_measure": "peak"}},
            "has only peak, work": {"algorithm": "map_elites", "map_elites": {"y_measure": "w"}},
        }.items():
            self.assert_refused(message, "check", self.file(self.own(**keys)))
        folder = self.results(self.own())
        self.assert_refused("only a search", "evaluate", folder, "--set", "evolution.elites=3")
        noise = ("--set", "evolution.noise.muscles=0.1", "--out", self.scratch / "film.gif")
        self.assert_refused("without noise", "render", folder, *noise)
