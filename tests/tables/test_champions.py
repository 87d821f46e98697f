"""The robots in examples/champions, and the table of docs/benchmark.md."""

import json
import re
from pathlib import Path

import program
from study import Study, parsed, table

ROOT = Path(__file__).parents[2]
CHAMPIONS = {file.stem: file for file in (ROOT / "examples/champions").glob("*.json")}


def stated(task):
    return json.loads(CHAMPIONS[task].read_text())


class Champions(Study):
    def test_each_task_has_a_champion_a_record_and_a_row_that_agrees_with_them(self):
        tasks = sorted(task["name"] for task in program.run_json("tasks"))
        experiment = (ROOT / "examples/benchmark/records.yaml").read_text()
        records = parsed((ROOT / "examples/benchmark/records.csv").read_text())
        self.assertEqual(sorted(CHAMPIONS), tasks)
        self.assertEqual(sorted(re.findall(r"task: ([\w-]+), max_steps", experiment)), tasks)
        self.assertEqual(sorted(row["task"] for row in records), tasks)
        self.assertLess(sum(file.stat().st_size for file in CHAMPIONS.values()), 10e6)
        page = (ROOT / "docs/benchmark.md").read_text().replace("\N{MINUS SIGN}", "-")
        for row in records:
            record, mean = re.search(rf"\| {row['task']} \| (\S+) \| (\S+) ±", page).groups()
            self.assertAlmostEqual(float(record), float(row["record"]), delta=0.0051)
            self.assertAlmostEqual(float(mean), stated(row["task"])["fitness"], delta=0.0051)

    def test_those_of_built_in_tasks_give_their_scores(self):
        tasks = [task["name"] for task in program.run_json("tasks") if task["built_in"]]
        self.assertEqual(len(tasks), 15)
        for task in tasks:
            with self.subTest(task):
                row = program.run_json("evaluate", CHAMPIONS[task])
                self.assertEqual(row["trials"], 100)
                self.assertAlmostEqual(row["fitness"], stated(task)["fitness"], places=5)

    def test_one_starts_a_search(self):
        keys = {"task": "Walker-v0", "algorithm": "codesign", "generations": 0}
        keys |= {"start_from": str(CHAMPIONS["Walker-v0"]), "finalists": 1, "champion_trials": 4}
        (run,) = table(self.results({"evolution": keys}), "runs")
        self.assertGreater(float(run["best_fitness"]), 0.95 * stated("Walker-v0")["fitness"])
