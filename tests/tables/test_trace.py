"""`deme trace`, against the series that a run recorded by other code."""

import collections
import contextlib
import math
import resource
import signal
import sqlite3
import statistics
import subprocess
import time

import program
from study import HARVEST, Rows, Study, parsed, table

ENDLESS = {"ecosystem": {"days": 10_000_000, "population": {"seeker": 100}}}
LIVING = ("placed", "survived", "born")
FORAGING = ("survived", "died")


def column(rows: Rows, name: str, fates: tuple[str, ...]) -> list[float]:
    return [float(row[name]) for row in rows if row["fate"] in fates]


class Trace(Study):
    def test_adds_up_to_the_series(self) -> None:
        folder = self.results(HARVEST)
        groups = collections.defaultdict(list)
        key_columns = ("condition", "replicate", "day", "species")
        for condition in ("mixing=spatial", "1"):
            for replicate in "012":
                flags = ("--condition", condition, "--replicate", replicate)
                for row in parsed(program.run("trace", folder, *flags)):
                    groups[tuple(row[c] for c in key_columns)].append(row)
        for stored in table(folder, "series"):
            rows = groups.pop(tuple(stored[c] for c in key_columns), [])
            fates = collections.Counter(row["fate"] for row in rows)
            for fate in ("born", "died", "removed"):
                self.assertEqual(fates[fate], int(stored[fate]))
            first_days = column(rows, "first_day", FORAGING)
            self.assertEqual(first_days.count(float(stored["day"])), int(stored["added"]))
            speeds, scores = column(rows, "speed", LIVING), column(rows, "feed_score", FORAGING)
            self.assertEqual(len(speeds), int(stored["population"]))
            for values, name in ((speeds, "mean_speed"), (scores, "mean_feed_score")):
                self.assertEqual(bool(values), bool(stored[name]))
                if values:
                    self.assertAlmostEqual(statistics.mean(values), float(stored[name]), 5)
        self.assertEqual(groups, {})

    def test_each_creature_has_one_unbroken_life(self) -> None:
        rows = parsed(program.run("trace", self.file(HARVEST), "--condition", "0"))
        by_day_and_id = {(int(row["day"]), row["id"]): row for row in rows}
        self.assertEqual(len(by_day_and_id), len(rows))
        for (day, name), row in by_day_and_id.items():
            after = by_day_and_id.get((day + 1, name))
            self.assertEqual(after is not None, row["fate"] in LIVING and day < 24)
            if after:
                for lasting in ("parent", "first_day", "species", "speed"):
                    self.assertEqual(after[lasting], row[lasting])
                self.assertEqual(after["x"], row["end_x"] or row["x"])
            if row["fate"] == "born":
                self.assertEqual(by_day_and_id[day, row["parent"]]["fate"], "survived")
            if row["partner"]:
                partner = by_day_and_id[day, row["partner"]]
                self.assertEqual((partner["partner"], partner["food"]), (name, row["food"]))
                self.assertEqual(partner["species"], row["partner_species"])
            if row["food"]:
                value = {c: float(row[c]) for c in ("x", "y", "end_x", "end_y", "speed", "eaten")}
                distance = float(row["distance"])
                direct = math.hypot(value["end_x"] - value["x"], value["end_y"] - value["y"])
                self.assertGreater(distance + 1e-3, direct)
                self.assertAlmostEqual(distance, float(row["sat_time"]) * value["speed"], delta=0.2)
                score = max(0, value["eaten"] - 0.0005 * distance * value["speed"])
                self.assertAlmostEqual(float(row["feed_score"]), score, delta=1e-3)

    def test_a_range_and_a_file_give_the_rows_of_the_folder(self) -> None:
        whole = parsed(program.run("trace", self.results(HARVEST), "--condition", "0"))
        out = self.scratch / "new/part.csv"
        flags = ("--set", "mixing=spatial", "--from", "9", "--to", "11", "--out", out)
        self.assertEqual(program.run("trace", self.file(HARVEST), *flags), "")
        part = table(out.parent, "part")
        self.assertEqual(part, [row for row in whole if 9 <= int(row["day"]) <= 11])
        self.assert_refused("never overwritten", "trace", self.file(HARVEST), *flags)
        self.assertEqual(list(out.parent.iterdir()), [out])
        self.assertEqual(table(out.parent, "part"), part)

    def test_passes_over_empty_days(self) -> None:
        events = [{"day": 7, "every": 4_000_000, "add": {"swift": 1}}]
        barren = {"days": 10_000_000, "food": 0, "events": events}
        rows = parsed(program.run("trace", self.file({"ecosystem": barren}), "--from", "2"))
        self.assertEqual([row["day"] for row in rows], ["7", "4000007", "8000007"])

    def test_refuses_a_stored_run_that_differs(self) -> None:
        folder = self.results({"ecosystem": {"days": 3}})
        other = self.results({"seed": 99, "ecosystem": {"days": 3}}, name="other")
        with contextlib.closing(sqlite3.connect(folder / "checkpoint.db")) as store:
            store.execute("ATTACH ? AS other", [str(other / "checkpoint.db")])
            store.executescript(
                "DELETE FROM stretches; INSERT INTO stretches SELECT * FROM other.stretches"
            )
        done = program.attempt("trace", folder, "--to", "1")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("the stored run differs", done.stderr)

    def test_an_interrupted_or_failed_write_leaves_nothing(self) -> None:
        file = self.file(ENDLESS)
        arguments = ("trace", file, "--out", self.scratch / "trace.csv")
        with program.background(*arguments) as process:
            while process.poll() is None and not list(self.scratch.glob(".*/*/.*/trace.csv")):
                time.sleep(0.01)
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(program.PATIENCE_SECONDS), 1)
        self.assertEqual(list(self.scratch.iterdir()), [file])

        full = subprocess.run(
            [program.DEME, *arguments],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
            capture_output=True,
            check=False,
        )
        self.assertEqual(full.returncode, 1)
        self.assertEqual(list(self.scratch.iterdir()), [file])

    def test_stops_when_its_reader_does(self) -> None:
        with program.background("trace", self.file(ENDLESS)) as process:
            assert process.stdout is not None
            self.assertTrue(process.stdout.readline().startswith("condition,"))
            process.stdout.close()
            self.assertEqual(process.wait(20), 0)

    def test_says_what_to_do_instead(self) -> None:
        folder = self.results(HARVEST)
        self.assert_refused("give --condition, from 0 to 1", "trace", folder)
        for message, flags in {
            "--replicate must be from 0 to 2": ("--replicate", "3"),
            "--from must be .* to 24": ("--from", "25"),
            "--to must be a day from 5 to 24": ("--from", "5", "--to", "4"),
            "--set needs an experiment file": ("--set", "food=1"),
            "is a folder": ("--out", folder),
        }.items():
            self.assert_refused(message, "trace", folder, "--condition", "0", *flags)
        self.assert_refused("deme evaluate FILE --trace", "trace", self.file({"evolution": {}}))
