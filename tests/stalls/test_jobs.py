"""Jobs that wait, share a worker with a task that cannot be divided, or are stopped half-way."""

import csv
import tempfile
import time
import unittest
from pathlib import Path

import program

# Its first generation takes hours.
LONG_GENERATIONS = """
evolution: {population: 8192, trial_time: 600, width: 10, height: 10, mutation: {initial_sd: 0.01}}
"""
# With less food the crowd starves, and the job is over in seconds.
CROWDED_DAY = """
ecosystem: {world_size: 1, start_margin: 0, food_margin: 0, child_margin: 0, food: 1000000,
            population: {seeker: 500000, raider: 500000}}
"""
TINY = "{timeout: 60s, ecosystem: {days: 5}}"
ENDLESS_SWEEP = """
replicates: 2000000
record: {series: false}
ecosystem: {days: 20}
sweep: {ecosystem.food: [50, 100, 150, 200]}
"""


class Jobs(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.cluster = self.enterContext(program.coordinating(self.scratch / "data"))

    def deme(self, *arguments):
        return program.run(*arguments, **self.cluster).strip()

    def start_worker(self):
        self.enterContext(program.background("worker", "--threads", "1", **self.cluster))

    def submit(self, text, *flags):
        (self.scratch / "job.yaml").write_text(text)
        return self.deme("submit", self.scratch / "job.yaml", *flags)

    def status(self, job):
        return program.run_json("status", job, **self.cluster)

    def status_once(self, job, holds):
        deadline = time.monotonic() + program.PATIENCE_SECONDS
        while not holds(status := self.status(job)):
            self.assertLess(time.monotonic(), deadline, status)
            time.sleep(0.1)
        return status

    def test_a_tiny_job_passes_a_task_that_cannot_be_divided(self):
        self.start_worker()
        for experiment in (LONG_GENERATIONS, CROWDED_DAY):
            with self.subTest(experiment):
                long = self.submit(experiment)
                self.status_once(long, lambda status: status["state"] == "running")
                self.deme("wait", self.submit(TINY))
                self.assertIn(self.status(long)["state"], ("running", "queued"))
                self.deme("cancel", long)

    def test_waiting_is_explained_and_is_not_running(self):
        job = self.submit(TINY, "--set", "timeout=100ms")
        time.sleep(0.5)
        self.assertIn("waiting for workers", self.deme("status", job))
        self.assertEqual(self.status(job)["state"], "queued")
        self.assertEqual(self.status(job)["running_seconds"], 0)

    def test_a_tiny_job_has_a_running_time(self):
        self.start_worker()
        job = self.submit(TINY)
        self.deme("wait", job)
        self.assertGreater(self.status(job)["running_seconds"], 0)

    def test_a_stopped_sweep_has_every_condition_and_keeps_its_running_time(self):
        self.start_worker()
        job = self.submit(ENDLESS_SWEEP)
        self.status_once(job, lambda status: status["done"] > 0 and status["running_seconds"] > 2)
        self.deme("cancel", job)
        self.deme("fetch", job, "--out", self.scratch / "partial")
        with (self.scratch / "partial/runs.csv").open() as runs:
            foods = {row["ecosystem.food"] for row in csv.DictReader(runs)}
        self.assertEqual(foods, {"50", "100", "150", "200"})

        before = self.status(job)["running_seconds"]
        self.deme("resume", job)
        self.assertGreaterEqual(self.status(job)["running_seconds"], before)
