"""Programs on a real coordinator and workers: consent, files, faults and stopping."""

import contextlib
import json
import random
import socket
import ssl
import threading
import urllib.request
from typing import Any

from cluster_lab import ClusterLab
from lab import deme, is_alive, rows

ANSWER = """echo '{"measures": {"x": 1}}'"""


class CountingRelay:
    """Passes connections on to a loopback port, and counts the bytes that come back."""

    def __init__(self, port: int) -> None:
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.received = 0
        threading.Thread(target=self.serve, args=[port], daemon=True).start()

    def serve(self, port: int) -> None:
        with contextlib.suppress(OSError), contextlib.ExitStack() as sockets:
            while True:
                near = sockets.enter_context(self.listener.accept()[0])
                far = sockets.enter_context(socket.create_connection(("127.0.0.1", port)))
                for ends in ((near, far, 0), (far, near, 1)):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source: socket.socket, sink: socket.socket, weight: int) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                self.received += weight * len(data)
                sink.sendall(data)

    def close(self) -> None:
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


class Cluster(ClusterLab):
    def witness(self, value: str) -> dict[str, Any]:
        """A program that notes who ran it."""
        log = str(self.folder / "who")
        note = f"with open({log!r}, 'a') as log: print(os.environ.get('WHO'), file=log)"
        return self.function(f"{note}\ntime.sleep(0.002)\nreturn {{'y': {value}}}")

    def witnessed(self) -> list[str]:
        return (self.folder / "who").read_text().split()

    def test_consent_needs_credentials_on_loopback_too(self) -> None:
        study = self.study(self.shell(ANSWER))
        with deme.coordinating(self.folder / "data") as addresses:
            for flags in ([], ["--insecure"]):
                refused = deme.attempt("worker", "--allow-programs", *flags, **addresses)
                self.assertEqual(refused.returncode, 2)
                self.assertIn("--allow-programs needs --credentials", refused.stderr)
            flags = ["--allow-programs", "--idle-exit", "2s"]
            refused = deme.attempt("worker", *flags, *self.credentials("worker"), **addresses)
            self.assertEqual(refused.returncode, 3)
        _, refused = self.attempt(study, "--threads", "0", "--listen", deme.ANY_PORT)
        self.assertEqual(refused.returncode, 2)
        self.assertIn("--credentials", refused.stderr)

    def test_a_job_waits_for_a_worker_that_consents(self) -> None:
        self.coordinator()
        program = self.witness("(p['a'] - 1) ** 2") | {"parameters": {"a": 0}}
        search = {"minimize": "y", "factors": {"parameters.a": [-2.0, 2]}, "generations": 2}
        jobs = [
            self.tell("submit", self.study(program, **keys)) for keys in ({}, {"optimize": search})
        ]
        self.assertIn("--allow-programs", self.ask("status", jobs[0])["reason"])
        self.worker("wary", allowed=False)
        self.tell("wait", self.tell("submit", self.write("built-in.yaml", "ecosystem: {days: 2}")))
        for job in jobs:
            status = self.ask("status", job)
            self.assertEqual((status["state"], status["done"]), ("queued", 0))
            self.assertIn("--allow-programs", status["reason"])
        self.worker("willing")
        for job in jobs:
            self.fetched(job)
        self.assertEqual(set(self.witnessed()), {"willing"})

    def test_a_program_that_does_not_repeat_runs_once_and_shuts_nobody_out(self) -> None:
        self.coordinator()
        for name in "ab":
            self.worker(name)
        self.fetched(
            self.tell("submit", self.study(self.witness("random.random()"), replicates=300))
        )
        self.assertEqual((len(self.witnessed()), set(self.witnessed())), (300, {"a", "b"}))
        self.assertEqual([worker["shut_out"] for worker in self.ask("workers")], [None, None])

    def test_the_digest_is_the_same_through_faults_and_extension(self) -> None:
        study = self.study(self.witness("random.Random(seed).random()"), replicates=600)
        expected = self.digest(self.results(study))
        (self.folder / "who").write_text("")
        coordinator = self.coordinator()
        doomed = self.worker("a")
        job = self.tell("submit", study, "--set", "replicates=500")
        (self.folder / "model.py").unlink()
        self.await_that(lambda: len(self.witnessed()) > 20)
        doomed.kill()
        self.worker("b")
        self.await_that(lambda: "b" in self.witnessed())
        coordinator.kill()
        coordinator.wait()
        self.coordinator(self.addresses["DEME_COORDINATOR"])
        self.tell("wait", job)
        self.tell("extend", job, "--replicates", "600")
        out = self.fetched(job)
        self.assertEqual(self.digest(out), expected)
        self.assertTrue((out / "files/model.py").exists())
        self.assertTrue(
            deme.run_json("verify", out, "--allow-programs", "--sample", "20")["verified"]
        )

    def test_a_search_is_spread_over_the_workers_of_a_run(self) -> None:
        search = {"minimize": "y", "factors": {"parameters.a": [-2.0, 2]}}
        size = {"population": 16, "generations": 12}
        study = self.study(self.witness("(p['a'] - 1) ** 2"), optimize=search | size)
        expected = self.digest(self.results(study, "--threads", "1"))
        (self.folder / "who").unlink()
        out = self.folder / "spread"
        run = self.serve("run", study, "--out", out, "--threads", "0", "--listen", deme.ANY_PORT)
        self.tell("pause", "1")
        for name in "ab":
            self.worker(name)
        self.tell("resume", "1")
        self.assertEqual(run.wait(deme.PATIENCE_SECONDS), 0)
        self.assertEqual(self.digest(out), expected)
        self.assertEqual(set(self.witnessed()), {"a", "b"})

    def test_a_worker_gets_the_files_once(self) -> None:
        data = random.Random(1).randbytes(2 << 20)
        (self.folder / "data.bin").write_bytes(data)
        body = "return {'byte': open('data.bin', 'rb').read()[p['at']]}"
        places = list(range(0, len(data), len(data) // 40))
        study = self.study(self.function(body, files=["data.bin"]), sweep={"parameters.at": places})
        self.coordinator()
        relay = CountingRelay(int(self.addresses["DEME_COORDINATOR"].rpartition(":")[2]))
        self.addCleanup(relay.close)
        job = self.tell("submit", study)
        (self.folder / "data.bin").unlink()
        self.worker("a", DEME_COORDINATOR=relay.address)
        runs = rows(self.fetched(job), "runs")
        self.assertEqual([int(run["byte"]) for run in runs], [data[at] for at in places])
        self.assertAlmostEqual(relay.received / len(data), 1.05, delta=0.05)

    def test_workers_that_lack_the_interpreter_fail_no_run(self) -> None:
        self.coordinator()
        self.worker("bare1", PATH="/nowhere")
        self.worker("bare2", PATH="/nowhere")
        self.worker("equipped")
        program = self.shell(ANSWER) | {"command": ["sh", "model.sh"], "parameters": {"a": 0}}
        self.fetched(self.tell("submit", self.study(program, replicates=60, max_attempts=3)))
        search = {"minimize": "x", "factors": {"parameters.a": [-2.0, 2]}, "generations": 4}
        out = self.fetched(self.tell("submit", self.study(program, optimize=search)))
        self.assertEqual({row["failure"] for row in rows(out, "candidates")}, {""})
        self.assertTrue(
            all(one["tasks_failed"] for one in self.ask("workers") if "bare" in one["name"])
        )

    def test_cancel_timeout_and_a_killed_worker_end_the_whole_family(self) -> None:
        self.coordinator()
        worker = self.worker("a")
        for ending in ("cancel", "timeout", "kill"):
            (self.folder / "family").unlink(missing_ok=True)
            study = self.study(self.family(), timeout=2 if ending == "timeout" else 300)
            job = self.tell("submit", study)
            family = self.await_family()
            if ending == "cancel":
                self.tell("cancel", job)
            elif ending == "timeout":
                self.await_that(lambda: self.ask("jobs")[-1]["state"] == "timed_out")
            else:
                worker.kill()
            self.assert_ended(family)

    def test_a_reused_program_ends_with_its_job_while_another_goes_on(self) -> None:
        self.coordinator()
        self.worker("a")
        self.tell("submit", self.study({"command": ["sleep", "100"]}))
        script = """while read -r _; do echo "{\\"measures\\": {\\"id\\": $$}}"; done"""
        study = self.study({"command": ["sh", "-c", script], "reuse": True}, replicates=3)
        (process,) = {
            int(run["id"]) for run in rows(self.fetched(self.tell("submit", study)), "runs")
        }
        self.await_that(lambda: not is_alive(process), seconds=2)

    def test_the_dashboard_takes_a_program_with_its_files(self) -> None:
        self.coordinator()
        secret = self.credentials("client")[1].read_text().split("client_secret: ")[1].split()[0]
        context = ssl.create_default_context(cafile=self.keys / "authority.crt")
        context.check_hostname = False
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
        )

        def request(path: str, body: object = None) -> bytes:
            headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
            url = f"{self.addresses['DEME_DASHBOARD'].rstrip('/')}/api/v1/{path}"
            data = None if body is None else json.dumps(body).encode()
            with opener.open(urllib.request.Request(url, data, headers)) as answer:
                return bytes(answer.read())

        study = self.study(self.witness("7"), replicates=2)
        files = {"model.py": (self.folder / "model.py").read_text()}
        for path in ("check", "jobs"):
            request(path, {"experiment": study.read_text(), "files": files})
        self.worker("a")
        self.tell("wait", "1")
        self.assertIn(b"done,7,", request("jobs/1/tables/runs.csv"))
        self.assertIn(b"model.py", request("jobs/1/report.html"))
        self.assertEqual(self.witnessed(), ["a", "a"])
