"""Events that repeat and remove, as the tables show them."""

import json

import program
from study import HARVEST, Study, table


class Events(Study):
    def test_the_books_balance(self) -> None:
        folder = self.results(HARVEST)
        alive: dict[tuple[str, ...], int] = {}
        for row in table(folder, "series"):
            key, day = (row["condition"], row["replicate"], row["species"]), int(row["day"])
            added, removed, born, died = (int(row[c]) for c in ("added", "removed", "born", "died"))
            before = alive.get(key, 25)
            alive[key] = int(row["population"])
            self.assertEqual(alive[key], before - removed + added + born - died)
            harvested = day in range(2, 18, 3)
            self.assertEqual(added, 4 * (harvested and row["species"] == "raider"))
            if row["species"] == "seeker":
                self.assertEqual(removed, min(before, 6) * harvested)
            if row["species"] == "swift":
                self.assertLess(abs(removed - 0.3 * before * (day % 4 == 1)), 1)
        self.assertEqual(len(alive), 2 * 3 * 4)
        for run in table(folder, "runs"):
            for species in ("seeker", "raider", "swift", "titan"):
                columns = ("final", "added", "removed", "born", "died")
                final, added, removed, born, died = (int(run[f"{c}_{species}"]) for c in columns)
                self.assertEqual(final, 25 - removed + added + born - died)

    def test_longer_and_distributed_runs_are_the_same(self) -> None:
        digest = program.run_json("run", self.file(HARVEST), "--out", self.scratch / "a")["digest"]
        folder = self.results(HARVEST, "--set", "days=7")
        resumed = program.run_json("run", self.file(HARVEST), "--out", folder, "--resume")
        self.assertEqual(resumed["digest"], digest)
        program.run("verify", folder)
        with (
            program.coordinating(self.scratch / "data") as cluster,
            program.background("worker", "--threads", "2", **cluster),
        ):
            job = program.run("submit", self.file(HARVEST), "--set", "days=10", **cluster).strip()
            program.run("wait", job, **cluster)
            program.run("extend", job, "--days", "24", **cluster)
            self.assertEqual(program.run_json("wait", job, **cluster)["digest"], digest)

    def test_a_replay_removes_the_same(self) -> None:
        folder = self.results(HARVEST)
        wanted = {"condition": "0", "replicate": "1", "day": "5"}
        rows = [row for row in table(folder, "series") if wanted.items() <= row.items()]
        with program.viewing(folder) as address:
            day = program.request(f"{address}/api/v1/jobs/1/conditions/0/runs/1/days/5").json()
        self.assertEqual(day["removed"], sum(int(row["removed"]) for row in rows))
        self.assertEqual(day["history"][-1], [5, *(int(row["population"]) for row in rows)])

    def test_a_species_removed_before_it_foraged_is_extinct(self) -> None:
        events = [{"day": 1, "remove_share": {"titan": 1}}]
        folder = self.results({"ecosystem": {"days": 2, "events": events}})
        means = {row["measure"]: row["mean"] for row in table(folder, "outcomes")}
        self.assertEqual(means["extinct_titan"], "1")
        self.assertEqual(table(folder, "runs")[0]["extinct_day_titan"], "1")

    def test_the_columns_come_with_the_keys_wherever_they_are_set(self) -> None:
        plain = {"ecosystem": {"days": 2, "events": [{"day": 1, "add": {"titan": 2}}]}}
        removal = [{"day": 1, "remove": {"titan": 1}}]
        factors = {"ecosystem.events.0.remove_share.swift": [0, 1]}
        designs = [
            ({"sweep": {"ecosystem.events.0.day": [1, 2]}}, False),
            ({"sweep": {"ecosystem.events.0.every": [1, 2]}}, True),
            ({"sweep": {"ecosystem.events": [[], removal]}}, True),
            ({"conditions": [{"name": "a"}, {"name": "b", "ecosystem.events": removal}]}, True),
            ({"sample": {"size": 2, "factors": factors}}, True),
        ]
        for index, (design, has_columns) in enumerate(designs):
            with self.subTest(json.dumps(design)):
                folder = self.results(plain | design, name=str(index))
                self.assertEqual("removed" in table(folder, "series")[0], has_columns)
                self.assertEqual("added_titan" in table(folder, "runs")[0], has_columns)

    def test_errors_name_the_line_and_the_cause(self) -> None:
        file = self.scratch / "bad.yaml"
        for line, message in {
            "until: 9": "until: .*add `every`",
            "until: 4\n      every: 1": "until: 4 is before the event's first day, 5",
            "remove: {seekr: 1}": "remove.seekr: .*seeker",
            "remove_share: {swift: 2}": "remove_share.swift: .*1",
            "every: 0": "every: .*1",
        }.items():
            file.write_text(f"ecosystem:\n  events:\n    - day: 5\n      {line}\n")
            self.assert_refused(f"bad.yaml:4: ecosystem.events.0.{message}", "check", file)
