"""A program's run is made once, whatever stops its job, and a failure is blamed on its cause."""

import os
import shutil
import signal
import subprocess
import unittest
from collections import Counter
from pathlib import Path

from cluster_lab import ClusterLab
from lab import deme, is_alive, rows

SEARCH = {"minimize": "y", "factors": {"parameters.a": [0.0, 5]}, "population": 6}


class Once(ClusterLab):
    def gated(self, number, **keys):
        """Notes each start, and waits in start number `number`, from 0, until `open_gate`."""
        self.starts, self.gate = self.folder / "starts", self.folder / "gate"
        self.starts.write_text("")
        self.gate.unlink(missing_ok=True)
        body = f"""
            with open({str(self.starts)!r}, 'a') as log: print(p['a'], seed, file=log)
            if len(open({str(self.starts)!r}).readlines()) == {number + 1}:
                while not os.path.exists({str(self.gate)!r}): time.sleep(0.01)
            return {{'y': p['a'] + seed % 7}}
        """
        return self.study(self.function(body, parameters={"a": 0}), **keys)

    def started(self):
        return self.starts.read_text().splitlines()

    def assert_only_repeat_is(self, number):
        """That start was broken off."""
        repeats = [run for run, count in Counter(self.started()).items() if count > 1]
        self.assertEqual(repeats, [self.started()[number]])

    def test_a_stop_keeps_every_finished_run(self):
        coordinator = self.coordinator()
        worker = self.worker("a")
        search = SEARCH | {"generations": 5, "runs_per_candidate": 4}
        for stop in ("cancel", "pause", "worker", "coordinator"):
            for keys in ({"replicates": 100}, {"optimize": search}):
                with self.subTest(stop=stop, keys=keys):
                    study = self.gated(62, **keys)
                    job = self.tell("submit", study)
                    self.await_that(lambda: len(self.started()) == 63)
                    if stop == "worker":
                        worker.terminate()
                        self.assertEqual(worker.wait(), 0)
                        worker = self.worker("a")
                    elif stop == "coordinator":
                        coordinator.terminate()
                        self.assertEqual(coordinator.wait(), 0)
                        coordinator = self.coordinator(self.addresses["DEME_COORDINATOR"])
                    else:
                        self.tell(stop, job)
                        if "replicates" in keys:
                            self.assertEqual(self.ask("jobs")[-1]["done"], 62)
                        self.tell("resume", job)
                    out = self.fetched(job)
                    self.assert_only_repeat_is(62)
                    self.assertEqual(self.digest(out), self.digest(self.results(study)))

    def test_ctrl_c_keeps_every_finished_run(self):
        study, out = self.gated(60, replicates=100), self.folder / "out"
        command = ("run", study, "--out", out, "--threads", "1")
        with deme.background(*command) as run:
            self.await_that(lambda: len(self.started()) == 61)
            run.send_signal(signal.SIGINT)
            run.communicate()
        self.assertEqual(len(rows(out, "runs", status="done")), 60)
        deme.run(*command, "--resume")
        self.assert_only_repeat_is(60)

    def test_an_extension_breaks_off_no_run(self):
        self.coordinator()
        self.worker("a")
        search = SEARCH | {"generations": 3}
        for keys, more, runs in (
            ({"replicates": 30}, ("--replicates", "40"), 40),
            ({"optimize": search}, ("--generations", "5"), 36),
        ):
            job = self.tell("submit", self.gated(15, **keys))
            self.await_that(lambda: len(self.started()) == 16)
            self.tell("extend", job, *more)
            self.gate.touch()
            self.tell("wait", job)
            self.assertEqual((len(self.started()), len(set(self.started()))), (runs, runs))

    def test_runs_that_queue_behind_slow_ones_move_without_being_repeated(self):
        self.coordinator()
        for name in "abc":
            self.worker(name)
        log = self.folder / "starts"
        body = (
            f"""echo $1 >>{log}; [ $(($1 % 37)) = 20 ] && sleep 1.5; echo '{{"measures": {{}}}}'"""
        )
        self.tell(
            "wait", self.tell("submit", self.study(self.shell(body, "{replicate}"), replicates=110))
        )
        self.assertEqual(sorted(map(int, log.read_text().split())), list(range(110)))

    def test_a_bad_worker_changes_no_search_and_is_named(self):
        body = "assert os.environ.get('WHO') != 'bad', 'no space left'\nreturn {'y': p['a']}"
        study = self.study(self.function(body), optimize=SEARCH | {"generations": 4})
        self.coordinator()
        self.worker("bad")
        self.worker("good")
        out = self.fetched(self.tell("submit", study))
        self.assertEqual(self.digest(out), self.digest(self.results(study)))
        self.assertRegex(self.tell("events"), "worker bad reported: .*no space left")

    def test_a_candidate_that_ends_its_workers_fails_alone(self):
        victim = self.folder / "victim"
        body = f"""
            if p['a'] > 4:
                while not os.path.exists({str(victim)!r}): time.sleep(0.01)
                worker = int(open({str(victim)!r}).read())
                os.remove({str(victim)!r})
                os.kill(worker, 9)
                time.sleep(100)
            return {{'y': p['a']}}
        """
        search = SEARCH | {"algorithm": "ga", "generations": 1}
        self.coordinator()
        job = self.tell("submit", self.study(self.function(body), optimize=search, max_attempts=2))
        while self.ask("jobs")[0]["state"] in ("queued", "running"):
            flags = ("--threads", "1", "--allow-programs", *self.credentials("worker"))
            with deme.background("worker", *flags, **self.addresses) as worker:
                self.write("victim.new", str(worker.pid)).rename(victim)
                self.await_that(lambda: worker.poll() or self.ask("jobs")[0]["state"] == "done")
        candidates = rows(self.fetched(job), "candidates")
        greedy = [float(row["program.parameters.a"]) > 4 for row in candidates]
        self.assertIn(True, greedy)
        self.assertEqual(["using up its memory" in row["failure"] for row in candidates], greedy)

    def test_a_candidate_that_needs_a_missing_command_fails_alone(self):
        body = """
            case $1 in 0.*|1.*|2.*) exec no-such-solver;; esac
            echo '{"measures": {"y": 1}}'
        """
        search = SEARCH | {"algorithm": "ga", "generations": 1}
        for seed in (1, 2, 3):
            study = self.study(self.shell(body, "{a}"), optimize=search, seed=seed)
            candidates = rows(self.results(study, "--threads", "1"), "candidates")
            self.assertEqual(
                ["status 127" in row["failure"] for row in candidates],
                [float(row["program.parameters.a"]) < 3 for row in candidates],
            )

    def test_a_request_id_belongs_to_one_experiment(self):
        self.coordinator()
        submit = ("submit", self.write("e.yaml", "ecosystem: {days: 2}"), "--request-id", "x")
        self.assertEqual(self.tell(*submit), self.tell(*submit))
        with self.assertRaisesRegex(AssertionError, "belongs to job 1, which has another"):
            self.tell(*submit, "--set", "seed=2")

    def test_what_a_killed_keeper_left_is_cleared_by_the_next_worker(self):
        self.coordinator()
        worker = self.worker("a")
        job = self.tell("submit", self.study(self.family()))
        family = self.await_family()
        keeper = int(Path(f"/proc/{family[0]}/stat").read_text().rpartition(") ")[2].split()[1])
        worker.send_signal(signal.SIGSTOP)
        os.kill(keeper, signal.SIGKILL)
        worker.kill()
        self.tell("cancel", job)
        self.assertTrue(is_alive(family[2]) and list(self.scratch.iterdir()))
        self.worker("b")
        self.assert_ended(family)

    def test_a_worker_leaves_the_folders_of_a_living_one(self):
        self.coordinator()
        self.worker("a")
        self.tell("submit", self.study(self.family()))
        family = self.await_family()
        self.worker("b")
        self.assertTrue(all(map(is_alive, family)) and list(self.scratch.iterdir()))

    def test_a_folder_of_any_depth_is_removed(self):
        body = "for _ in range(3000): os.mkdir('deep'); os.chdir('deep')\nreturn {'y': 1}"
        self.results(self.study(self.function(body, reuse=False)))
        self.await_that(lambda: not list(self.scratch.iterdir()))

    @unittest.skipUnless(os.geteuid() == 0 and shutil.which("unshare"), "it mounts a file system")
    def test_a_file_that_cannot_be_run_is_not_looked_for_on_the_path(self):
        if subprocess.run(["unshare", "-m", "true"], check=False).returncode != 0:
            self.skipTest("no mount namespace can be made")
        answer = """#!/bin/sh\necho '{"measures": {"x": 1}}'\n"""
        self.write("sim", answer)
        self.write("bin/sim", answer).chmod(0o755)
        study = self.study({"command": ["sim"], "files": ["sim"]})
        script = 'mount -t tmpfs -o noexec none "$TMPDIR" && exec "$@"'
        command = [deme.DEME, "run", study, "--out", self.folder / "out"]
        variables = {"TMPDIR": str(self.scratch), "PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        done = subprocess.run(
            ["unshare", "-m", "sh", "-c", script, "sh", *command],
            env=deme.environment(variables),
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("mounted `noexec`", done.stdout + done.stderr)
