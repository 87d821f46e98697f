"""`deme evaluate` on many creatures, and its traces."""

import itertools
import json
import statistics

import program
from study import Study, parsed, table

SEARCH = {
    "replicates": 2,
    "record": {"population": "last"},
    "evolution": {"population": 10, "generations": 8, "trial_time": 2},
    "sweep": {"evolution.physics.friction": [0.4, 0.8]},
}


def columns(row, prefix):
    return [float(value) for name, value in row.items() if name.startswith(prefix)]


class Evaluate(Study):
    def written(self, flag, *arguments):
        file = self.scratch / "written.csv"
        program.run("evaluate", *arguments, flag, file)
        rows = parsed(file.read_text())
        self.assert_refused("written.csv", "evaluate", *arguments, flag, file)
        file.unlink()
        return rows

    def test_creatures_score_what_their_search_recorded(self):
        folder = self.results(SEARCH)
        keys = ("condition", "evolution.physics.friction", "replicate", "id", "fitness", "body")
        scores = self.written("--out", folder, "--population", "--threads", "2")
        self.assertCountEqual(
            [[row[key] for key in keys] for row in scores],
            [[row[key] for key in keys] for row in table(folder, "population")],
        )
        champions = self.written("--out", folder, "--examine")
        self.assertEqual(
            [(row["fitness"], row["second_fitness"]) for row in champions],
            [(row["best_fitness"], row["fine_fitness"]) for row in table(folder, "runs")],
        )

    def test_there_is_a_row_for_each_creature_condition_and_terrain(self):
        champions = self.results(SEARCH) / "champions"
        design = {
            "evolution": {"terrain": ["flat", "bumps"], "trial_time": 1},
            "sweep": {"evolution.physics.gravity": [5, 10, 20]},
        }
        file = self.file(design)
        rows = self.written("--out", champions, "--experiment", file)
        files = sorted(map(str, champions.iterdir()))
        self.assertEqual(
            [(row["creature"], row["evolution.physics.gravity"], row["terrain"]) for row in rows],
            list(itertools.product(files, ("5", "10", "20"), "01")),
        )
        alone = program.run_json("evaluate", files[-1], "--experiment", file, "--condition", "2")
        reached = [terrain["reached"] for terrain in alone["terrains"]]
        self.assertEqual([float(row["reached"]) for row in rows[-2:]], reached)

    def test_an_invalid_trial_says_how_far_it_got(self):
        file = self.results(SEARCH) / "populations/c1-r0-last.json"
        harsh = ("--set", "evolution.noise.muscles=1", "--set", "evolution.terrain=hurdles")
        harsh += ("--set", "evolution.physics.min_rest_length=0.5")
        failed = [row for row in self.written("--out", file, *harsh) if float(row["reached"])]
        row = next(row for row in failed if row["invalid"] == "1")
        self.assertEqual(row["fitness"], "")
        trace = self.written("--trace", file, "--id", row["id"], *harsh)
        self.assertEqual(trace[-1]["step"], row["steps"])
        self.assertAlmostEqual(float(trace[-2]["score"]), float(row["reached"]), 5)

    def test_a_trace_without_gravity_keeps_the_laws_of_motion(self):
        creature = self.results(SEARCH) / "champions/c1-r0-best.json"
        rows = self.written("--trace", creature, "--set", "evolution.physics.gravity=0")
        self.assertEqual(len(rows), 1 + 3 * 30)
        for row in rows:
            touching = [float(y < 0.01) for y in columns(row, "y_")]
            self.assertEqual(columns(row, "contact_"), touching)
        last = rows[-1]
        self.assertAlmostEqual(sum(float(row["reward"]) for row in rows), float(last["score"]))
        self.assertAlmostEqual(
            float(last["centre_x"]) - float(rows[30]["centre_x"]), float(last["score"]), 3
        )
        # With nothing to touch, the centre keeps its speed.
        flights = [pair for pair in itertools.pairwise(rows) if min(columns(pair[0], "y_")) > 1]
        self.assertTrue(flights)
        for row, after in flights:
            rise = float(after["centre_y"]) - float(row["centre_y"])
            self.assertAlmostEqual(30 * rise, statistics.fmean(columns(row, "vy_")), 2)

    def test_a_tasks_trace_replays_exactly_and_has_the_noise_asked_for(self):
        weights = [0] * (1 + 3 * 6)
        creature = {
            "physics_version": 1,
            "task": "Pusher-v0",
            "body": "343|303",
            "brain": {"weights": weights},
        }
        file = self.scratch / "still.json"
        file.write_text(json.dumps(creature))
        rows = self.written("--trace", file, "--set", "evolution.noise.muscles=0.1")
        actions = [columns(row, "command_") for row in rows[1:]]
        every = list(itertools.chain(*actions))
        self.assertAlmostEqual(statistics.fmean(every), 1.1, delta=0.003)
        self.assertAlmostEqual(statistics.stdev(every), 0.05, delta=0.003)
        (self.scratch / "actions.csv").write_text(
            "\n".join(",".join(map(repr, row)) for row in actions)
        )
        again = program.run_json("evaluate", file, "--actions", self.scratch / "actions.csv")
        self.assertEqual(again["fitness"], float(rows[-1]["score"]))
        # Only what is at the floor, whose top is at 0.1, can touch it.
        touches = [
            y
            for row in rows
            for y, contact in zip(columns(row, "y_"), columns(row, "contact_"), strict=True)
            if contact
        ]
        self.assertGreater(len(touches), 20)
        self.assertLess(max(touches), 0.11)
        self.assertEqual(len(columns(rows[0], "load_x_")), 12)

    def test_an_experiment_gives_its_seed_but_not_the_brain(self):
        small = {"task": "Walker-v0", "width": 2, "height": 1, "population": 3, "generations": 0}
        file = self.results({"evolution": small}) / "champions/c0-r0-best.json"
        scores = set()
        for seed in (1, 2):
            noisy = {"seed": seed, "evolution": small | {"noise": {"muscles": 0.5}}}
            design = self.file(noisy | {"sweep": {"evolution.brain": ["central"]}})
            (row,) = self.written("--out", file, "--experiment", design)
            self.assertNotIn("evolution.brain", row)
            scores.add(row["fitness"])
        self.assertEqual(len(scores), 2)

    def test_what_is_ambiguous_is_refused(self):
        folder = self.results(SEARCH)
        trace = ("--trace", self.scratch / "gait.csv")
        self.assert_refused("there are 4 creatures; name", "evaluate", folder, *trace)
        self.assert_refused("no creature with the id 999", "evaluate", folder, "--id", "999")
        self.assert_refused(
            "--population needs a result folder", "evaluate", folder / "champions", "--population"
        )
        (folder / "champions/notes.json").write_text("{}")
        self.assert_refused("notes.json", "evaluate", folder / "champions")
