"""Processor time, the history and `deme scale`, with real processes."""

import csv
import os
import sqlite3
import sys
import xml.etree.ElementTree as xml
from contextlib import closing
from pathlib import Path

import program as deme
from shared_lab import ENDLESS, SMALL, SharedLab

LONGER = "{replicates: 300, ecosystem: {}, record: {series: false}}"
MODEL = """
import time
def f(p, seed):
    end = time.process_time() + p["work"]
    while time.process_time() < end:
        pass
    time.sleep(p["sleep"])
    return {"x": time.time() if p["varies"] else 1}
"""


def kernel_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(") ")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Accounts(SharedLab):
    def program(self, reuse, **parameters):
        (self.folder / "model.py").write_text(MODEL)
        parameters = {"work": 0, "sleep": 0, "varies": 0} | parameters
        keys = {"function": "model.py:f", "python": sys.executable, "reuse": reuse}
        return str({"replicates": 4, "program": keys | {"parameters": parameters}})

    def test_a_jobs_time_is_the_kernels_and_outlasts_restarts(self):
        workers = {name: self.worker(name) for name in ("a", "b")}
        self.await_that(lambda: len(self.json_as("bob", "workers")) == 2)
        before = {name: kernel_seconds(process) for name, process in workers.items()}
        job = self.json_as("alice", "wait", self.submit("alice", LONGER))
        self.assertGreaterEqual(job["finished"], job["submitted"])
        self.assertAlmostEqual(sum(one["share"] for one in job["workers"]), 1)
        shares = {one["name"]: one["cpu_seconds"] for one in job["workers"]}
        for name, process in workers.items():
            spent = kernel_seconds(process) - before[name]
            # A task that loses a race reports no more.
            self.assertAlmostEqual(shares[name], spent, delta=0.25 + 0.1 * spent)
            process.terminate()
            process.wait()
        local = deme.run_json("run", self.write(LONGER), "--out", self.folder / "out")
        self.assertEqual(job["digest"], local["digest"])
        self.assertEqual(self.report_of(job["id"]).count('"alice"'), 0)

        self.restart()
        self.assertEqual(self.json_as("bob", "status", "1")["workers"], job["workers"])
        self.assertEqual(self.json_as("bob", "workers"), [])
        self.worker("a")
        self.await_that(lambda: self.json_as("bob", "workers"))
        listed = self.json_as("bob", "workers", "--all")
        self.assertEqual([(w["name"], w["departed"]) for w in listed], [("a", False), ("b", True)])
        for worker in listed:
            self.assertAlmostEqual(worker["cpu_seconds"], shares[worker["name"]])

    def report_of(self, job):
        self.run_as("bob", "fetch", str(job), "--out", self.folder / "fetched")
        return (self.folder / "fetched/report.html").read_text()

    def test_a_programs_work_counts_and_its_sleep_does_not(self):
        self.worker("a", "--allow-programs")
        for reuse in (True, False):
            job = self.submit("alice", self.program(reuse, work=0.25, sleep=0.5))
            (share,) = self.json_as("alice", "wait", job)["workers"]
            self.assertTrue(0.9 < share["cpu_seconds"] < 1.9, share)
            self.assertGreater(share["busy_seconds"], share["cpu_seconds"] + 1.9)

    def test_the_history_tells_what_happened(self):
        worker = self.worker("a")
        self.run_as("alice", "wait", self.submit("alice"))
        job = self.submit("bob", ENDLESS)
        self.await_that(lambda: self.json_as("bob", "status", job)["done"])
        worker.kill()
        self.await_that(lambda: not self.json_as("bob", "workers"))
        self.run_as("client", "cancel", job)
        self.run_as("bob", "delete", job)
        self.restart()

        def told(*flags):
            events = self.json_as("alice", "events", *flags)
            return [(e["kind"], e["user"]) for e in events if e["kind"] != "retry"]

        self.assertEqual(told("--job", "1"), [("submitted", "alice"), ("done", None)])
        self.assertEqual(
            told("--job", job, "--since", "1d12h"),
            [("submitted", "bob"), ("cancelled", "carol"), ("deleted", "bob")],
        )
        self.assertEqual(told("--worker", "a"), [("worker_joined", None), ("worker_lost", None)])
        self.assertEqual(told("--limit", "1"), [("started", None)])
        self.assertEqual(told("--since", "0"), [])
        _, answer = self.http("bob", "events?job=1&limit=1")
        self.assertEqual(([e["kind"] for e in answer["events"]], answer["more"]), (["done"], True))

    def test_a_released_store_is_migrated(self):
        for archive in deme.ARCHIVES:
            # The first release kept no owners, times or history.
            is_first = archive.name.startswith("283dad2")
            with deme.unpacked(archive) as release:
                with deme.coordinating(release / "store") as address:
                    jobs = deme.run_json("jobs", **address)
                    accounts = {(job["owner"], job["cpu_seconds"] > 0) for job in jobs}
                    self.assertEqual(accounts, {(None, False) if is_first else ("root", True)})
                    deme.run("priority", "1", "4", **address)
                    kinds = [event["kind"] for event in deme.run_json("events", **address)]
                    self.assertEqual(kinds[-2:], ["started", "priority"])
                    self.assertEqual(kinds.count("submitted"), 0 if is_first else len(jobs))
                with closing(sqlite3.connect(release / "store/store.db")) as store:
                    self.assertEqual(store.execute("PRAGMA user_version").fetchone(), (4,))

    def test_scale_here_and_on_the_cluster(self):
        study = self.write(SMALL)
        digest = deme.run_json("run", study, "--out", self.folder / "plain")["digest"]
        words = ("scale", study, "--threads", "2,1", "--repeats", "2", "--out")
        self.assertIn("0 threads", self.attempt_as("bob", *words, self.folder / "there").stderr)
        self.worker("a")
        self.worker("b")
        self.await_that(lambda: len(self.json_as("bob", "workers")) == 2)
        self.run_as("bob", *words, self.folder / "there")
        deme.run(*words, self.folder / "here")
        self.assertEqual(self.json_as("bob", "jobs"), [])
        for out in (self.folder / "there", self.folder / "here"):
            self.assertCountEqual([f.name for f in out.iterdir()], ["scaling.csv", "scaling.svg"])
            one, two = csv.DictReader((out / "scaling.csv").read_text().splitlines())
            self.assertEqual(list(one)[:4], ["threads", "seconds", "speedup", "efficiency"])
            self.assertEqual((one["threads"], one["speedup"], two["digest"]), ("1", "1", digest))
            speedup = float(one["seconds"]) / float(two["seconds"])
            self.assertAlmostEqual(float(two["speedup"]), speedup)
            self.assertAlmostEqual(float(two["efficiency"]), speedup / 2)
            self.assertEqual(len(xml.parse(out / "scaling.svg").findall(".//{*}circle")), 4)

    def test_scale_notices_digests_that_differ(self):
        study = self.write(self.program(True, varies=1))
        words = ("scale", study, "--threads", "1,2", "--out", self.folder / "out")
        self.assertIn("--allow-programs", deme.attempt(*words).stderr)
        done = deme.attempt(*words, "--allow-programs")
        self.assertEqual(done.returncode, 1)
        self.assertIn("2 different digests", done.stderr)
        self.assertTrue((self.folder / "out/scaling.csv").exists())
