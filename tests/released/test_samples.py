"""Result folders and stores that each release wrote still work, and give the same bits."""

import csv
import json
import re
import statistics
import struct
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from program import (
    ARCHIVES,
    background,
    coordinating,
    request,
    run,
    run_json,
    unpacked,
    viewing,
)

LATER_MEASURES = re.compile(rb",(steps|distinct_bodies|diversity),")


def digests(release: Path) -> Any:
    return json.loads((release / "digests.json").read_text())


def consent(folder: Path) -> list[str]:
    experiment = json.loads((folder / "manifest.json").read_text())["experiment"]
    return ["--allow-programs"] if "program" in experiment else []


def rows(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class SampleTest(unittest.TestCase):
    def assert_same_files(self, released: Path, made: Path) -> None:
        """Each released table and creature file is in `made` too."""
        files = [*released.glob("*.csv"), *released.glob("*/*.json")]
        self.assertTrue(files)
        for file in files:
            name = file.relative_to(released)
            self.assert_kept(file, (made / name).read_bytes())

    def assert_kept(self, released: Path, made: bytes) -> None:
        """Byte for byte, but a table may gain measures and columns, and a creature settings."""
        if released.suffix != ".csv":
            if made != released.read_bytes():
                self.assertEqual(json.loads(made)["format_version"], 3, released.name)
                for key, value in json.loads(released.read_bytes()).items():
                    self.assertIn(key, json.loads(made))
                    if key != "format_version":
                        self.assertEqual(json.loads(made)[key], value, released.name)
            return
        old, new = released.read_bytes().split(b"\n"), made.split(b"\n")
        if released.name == "outcomes.csv" and not LATER_MEASURES.search(released.read_bytes()):
            new = [line for line in new if not LATER_MEASURES.search(line)]
        added = new[0].count(b",") - old[0].count(b",")
        self.assertEqual(old, [line.rsplit(b",", added)[0] for line in new], released.name)


class Folders(SampleTest):
    def for_each_folder(self, check: Callable[[Path, Path, dict[str, str]], None]) -> None:
        """Calls `check` with a fresh copy of each folder, its experiment and its digests."""
        self.assertTrue(ARCHIVES)
        for archive in ARCHIVES:
            with unpacked(archive) as release:
                for folder in sorted((release / "folders").iterdir()):
                    experiment = release / "experiments" / f"{folder.name}.yaml"
                    with self.subTest(release=release.name, folder=folder.name):
                        check(folder, experiment, digests(release)["folders"][folder.name])

    def test_verify(self) -> None:
        def check(folder: Path, _: Path, listed: dict[str, str]) -> None:
            answer = run_json("verify", folder, *consent(folder))
            self.assertEqual(answer["differences"], [])
            self.assertEqual(answer["digest"], listed["digest"])
            self.assertEqual(answer["runs_computed"], len(rows(folder / "runs.csv")))
            self.assertGreaterEqual(answer["files_compared"], len(list(folder.glob("*.csv"))))

        self.for_each_folder(check)

    def test_run_again(self) -> None:
        def check(folder: Path, _: Path, listed: dict[str, str]) -> None:
            again = folder.parents[1] / f"{folder.name}-again"
            answer = run_json("run", folder / "manifest.json", "--out", again)
            self.assertEqual(answer["digest"], listed["digest"])
            self.assert_same_files(folder, again)

        self.for_each_folder(check)

    def test_view(self) -> None:
        def check(folder: Path, _: Path, __: dict[str, str]) -> None:
            with viewing(folder) as address:
                job = f"{address}/api/v1/jobs/1"
                self.assertEqual(request(job).json()["state"], "done")
                self.assertEqual(request(f"{job}/report.html").status, 200)
                counts = request(f"{job}/conditions/0").json()["runs"]
                self.assertEqual(counts["done"], int(rows(folder / "conditions.csv")[0]["done"]))
                for table in folder.glob("*.csv"):
                    self.assert_kept(table, request(f"{job}/tables/{table.name}").body)

        self.for_each_folder(check)

    def test_compare(self) -> None:
        def check(folder: Path, _: Path, __: dict[str, str]) -> None:
            runs = rows(folder / "runs.csv")
            others = [folder] if runs[-1]["condition"] == "0" else []
            comparisons = run_json("compare", folder, *others)["comparisons"]
            self.assertTrue(comparisons)
            for comparison in comparisons:
                baseline, other = (
                    statistics.fmean(
                        float(row[comparison["measure"]])
                        for row in runs
                        if int(row["condition"]) == comparison[side]["condition"]
                    )
                    for side in ("baseline", "other")
                )
                self.assertAlmostEqual(comparison["baseline"]["mean"], baseline, places=5)
                self.assertAlmostEqual(comparison["difference"], other - baseline, places=5)

        self.for_each_folder(check)

    def test_extend(self) -> None:
        def check(folder: Path, experiment: Path, listed: dict[str, str]) -> None:
            more = ("--resume", "--set", listed["extended_by"])
            answer = run_json("run", experiment, "--out", folder, *more)
            self.assertEqual(answer["digest"], listed["extended_digest"])
            self.assertTrue(run_json("verify", folder, *consent(folder))["verified"])

        self.for_each_folder(check)

    def test_creatures_keep_their_fitness(self) -> None:
        def check(folder: Path, experiment: Path, _: dict[str, str]) -> None:
            keys = json.loads((folder / "manifest.json").read_text())["experiment"]
            # With noise, a champion's fitness is the mean of its fresh trials.
            is_mean = any(run.get("fresh_sd") for run in rows(folder / "runs.csv"))
            trials = keys["evolution"]["champion_trials"] if is_mean else 1
            for creature in [*folder.glob("champions/*.json"), *folder.glob("archive/*.json")]:
                flags = ("--experiment", experiment, "--set", f"evolution.trials={trials}")
                answer = run_json("evaluate", creature, *flags)
                stated = json.loads(creature.read_text())["fitness"]
                self.assertEqual(struct.pack("f", answer["reached"]), struct.pack("f", stated))

        self.for_each_folder(check)


class Stores(SampleTest):
    def test_finished_jobs_fetch(self) -> None:
        for archive in ARCHIVES:
            with unpacked(archive) as release, coordinating(release / "store") as address:
                listed = digests(release)
                jobs = run_json("jobs", **address)
                self.assertCountEqual([str(job["id"]) for job in jobs], listed["store"])
                finished = [str(job["id"]) for job in jobs if job["state"] == "done"]
                self.assertTrue(finished)
                for job in finished:
                    answer = run_json("fetch", job, "--out", release / job, **address)
                    self.assertEqual(answer["digest"], listed["store"][job])
                    self.assert_same_files(release / "folders" / answer["name"], release / job)

    def test_paused_jobs_resume(self) -> None:
        for archive in ARCHIVES:
            with (
                unpacked(archive) as release,
                coordinating(release / "store") as address,
                background("worker", **address),
            ):
                jobs = run_json("jobs", **address)
                paused = [job for job in jobs if job["state"] == "paused"]
                self.assertTrue(paused)
                for status in paused:
                    self.assertTrue(0 < status["done"] < status["total"])
                    job = str(status["id"])
                    run("resume", job, **address)
                    digest = run_json("wait", job, **address)["digest"]
                    self.assertEqual(digest, digests(release)["store"][job])


if __name__ == "__main__":
    unittest.main()
