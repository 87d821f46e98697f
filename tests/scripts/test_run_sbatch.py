"""When deploy/slurm/run.sbatch requeues and when it gives up, with stand-ins for Slurm's tools."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEME = Path(os.environ.get("DEME", ROOT / "build/deme"))
# Drops srun's own options, and runs the rest as one node would.
ONE_NODE = 'shift 5; export DEME_COORDINATOR=127.0.0.1:${DEME_COORDINATOR##*:}; touch started; "$@"'


class RunSbatch(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(
        self, srun: str, replicates: int, model: str = "ecosystem: {}"
    ) -> subprocess.Popen[str]:
        for tool, body in {"srun": srun, "scontrol": 'echo "scontrol $*" >&2'}.items():
            (self.folder / tool).write_text(f"#!/bin/bash\n{body}\n")
            (self.folder / tool).chmod(0o755)
        (self.folder / "started").unlink(missing_ok=True)
        (self.folder / "study.yaml").write_text(
            f"replicates: {replicates}\nrecord: {{series: false}}\n{model}"
        )
        variables = {
            "PATH": f"{self.folder}:{DEME.parent}:{os.environ['PATH']}",
            "SLURM_JOB_ID": "7",
            "SLURM_CPUS_PER_TASK": "1",
            "DEME_PATIENCE": "1s",
        }
        script = ["bash", str(ROOT / "deploy/slurm/run.sbatch"), "study.yaml", "out"]
        with (self.folder / "log").open("w") as log:
            job = subprocess.Popen(
                script,
                cwd=self.folder,
                env=variables,
                stderr=log,
                stdout=log,
                text=True,
                process_group=0,
            )
        self.addCleanup(self.end_step, job)
        return job

    def end_step(self, job: subprocess.Popen[str]) -> None:
        """Slurm ends all that a job has started."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(job.pid, signal.SIGKILL)
        job.wait()

    def await_that(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.log())
            time.sleep(0.05)

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def has_results(self) -> bool:
        keys = next(self.folder.glob("out.keys.*"))
        port = (keys / "address").read_text().strip("'\n").rpartition(":")[2]
        access = [
            "--coordinator",
            f"127.0.0.1:{port}",
            "--credentials",
            f"{keys}/client.credentials",
        ]
        status = subprocess.check_output([str(DEME), "status", "1", "--json", *access])
        return bool(json.loads(status)["done"])

    def test_a_finished_run_ends_the_job(self) -> None:
        self.assertEqual(self.start(ONE_NODE, 3).wait(120), 0, self.log())
        self.assertNotIn("Giving up", self.log())

    def test_its_workers_run_the_experiments_program(self) -> None:
        model = """program: {command: [echo, '{"measures": {"x": 1}}']}"""
        self.assertEqual(self.start(ONE_NODE, 3, model).wait(120), 0, self.log())

    def test_it_gives_up_if_no_node_reaches_the_run(self) -> None:
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            srun = f'shift 5; DEME_COORDINATOR=127.0.0.1:{deaf.getsockname()[1]} "$@"'
            self.assertEqual(self.start(srun, 3).wait(120), 1)
        self.assertRegex(self.log(), r"(?s)nothing listens there.*Giving up: no node")
        self.assertNotIn("scontrol", self.log())

    def test_it_requeues_only_after_progress(self) -> None:
        idle = "touch started; exec sleep 600"
        for srun, requeues in [(idle, False), (ONE_NODE, True), (idle, False)]:
            job = self.start(srun, 1_000_000)
            self.await_that((self.folder / "started").exists)
            if requeues:
                self.await_that(self.has_results)
            job.send_signal(signal.SIGUSR1)
            self.assertEqual(job.wait(120), 1)
            self.assertEqual("scontrol requeue 7" in self.log(), requeues, self.log())
            self.assertEqual("no run has advanced" in self.log(), not requeues)
