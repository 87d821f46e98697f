"""Without credentials, a real second account can neither read nor change anything."""

import contextlib
import http.client
import os
import shlex
import shutil
import socket
import subprocess
import time
import urllib.parse

import program as deme
from workplace import SMALL, Workplace

STRANGER = 54321
NOT_SERVED = "serves only the account that started it"
NOT_DIALLED = "belongs to another account"


def strangers_socket(family=socket.AF_INET):
    os.seteuid(STRANGER)
    try:
        return socket.socket(family)
    finally:
        os.seteuid(0)


class Accounts(Workplace):
    def setUp(self):
        super().setUp()
        try:
            strangers_socket().close()
        except OSError:
            self.skipTest("only root can act as a second account")
        self.study = self.write("study.yaml", SMALL)
        # The build may be in a folder that the stranger cannot enter.
        self.program = self.enterContext(deme.DEME.open("rb")).fileno()

    def as_stranger(self, *arguments, **variables):
        return subprocess.run(
            [f"/proc/self/fd/{self.program}", *arguments],
            pass_fds=[self.program],
            user=STRANGER,
            group=STRANGER,
            extra_groups=[],
            cwd=self.folder,
            env=deme.environment(variables),
            capture_output=True,
            text=True,
            timeout=deme.PATIENCE_SECONDS,
            check=False,
        )

    def strangers_status(self, url, body=None):
        parts = urllib.parse.urlsplit(url)
        with contextlib.closing(http.client.HTTPConnection(parts.netloc)) as link:
            link.sock = strangers_socket(socket.AF_INET6 if "[" in url else socket.AF_INET)
            link.sock.connect((parts.hostname, parts.port))
            link.request("GET" if body is None else "POST", parts.path, body)
            return link.getresponse().status

    def start(self, *arguments):
        file = self.folder / "address"
        file.unlink(missing_ok=True)
        process = self.enterContext(deme.background(*arguments, "--address-file", file))
        while not file.exists():
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        return dict(word.split("=", 1) for word in shlex.split(file.read_text()))

    def coordinator(self, *flags, port=deme.ANY_PORT):
        data = self.folder / f"data-{port}"
        return self.start("coordinator", "--data", data, "--listen", port, "--http", port, *flags)

    def test_a_coordinator_serves_only_its_own_account(self):
        address = self.coordinator()
        deme.run("submit", self.study, **address)
        (self.folder / "theirs").mkdir()
        os.chown(self.folder / "theirs", STRANGER, STRANGER)
        for command in (
            ["jobs"],
            ["workers"],
            ["events"],
            ["status", "1"],
            ["submit", self.study],
            ["cancel", "1"],
            ["delete", "1"],
            ["fetch", "1", "--out", "theirs/results"],
            ["backup", "--out", "theirs/backup"],
            ["worker", "--threads", "1"],
        ):
            # The flag takes the client past its own check, to the coordinator's.
            self.assert_refused(self.as_stranger(*command, "--insecure", **address), 3, NOT_SERVED)
        page = address["DEME_DASHBOARD"]
        for path in ("/", "/metrics", "/api/v1/jobs", "/api/v1/jobs/1/report.html"):
            self.assertEqual(self.strangers_status(page + path), 403)
            self.assertEqual(deme.request(page + path).status, 200)
        self.assertEqual(self.strangers_status(page + "/api/v1/jobs/1/delete", b""), 403)
        for probe in ("/healthz", "/readyz"):
            self.assertEqual(self.strangers_status(page + probe), 200)

        self.assertEqual([job["state"] for job in deme.run_json("jobs", **address)], ["queued"])
        self.assertEqual(deme.run_json("workers", "--all", **address), [])
        self.assertEqual(list((self.folder / "theirs").iterdir()), [])
        with deme.background("worker", "--threads", "1", **address):
            self.assertEqual(deme.run_json("wait", "1", **address)["state"], "done")

    def test_every_spelling_of_loopback_is_guarded(self):
        ports = ["127.0.0.7:0", "localhost:0"]
        with contextlib.suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
            ports.append("[::1]:0")
        for port in ports:
            with self.subTest(port):
                address = self.coordinator(port=port)
                self.assertEqual(deme.run_json("jobs", **address), [])
                self.assert_refused(
                    self.as_stranger("jobs", "--insecure", **address), 3, NOT_SERVED
                )
                metrics = address["DEME_DASHBOARD"] + "/metrics"
                self.assertEqual(deme.request(metrics).status, 200)
                if "localhost" not in port:
                    self.assertEqual(self.strangers_status(metrics), 403)

    def test_a_run_and_a_view_do_too(self):
        listening = ("--threads", "0", "--listen", deme.ANY_PORT)
        address = self.start("run", self.study, "--out", self.folder / "waiting", *listening)
        for command in (["cancel", "1"], ["worker", "--threads", "1"]):
            self.assert_refused(self.as_stranger(*command, "--insecure", **address), 3, NOT_SERVED)
        deme.run("worker", "--threads", "1", "--exit-with-run", **address)

        deme.run("run", self.study, "--out", self.folder / "results")
        with deme.viewing(self.folder / "results") as page:
            self.assertEqual(self.strangers_status(page + "/api/v1/jobs/1"), 403)
            self.assertEqual(deme.request(page + "/api/v1/jobs/1").status, 200)

    def test_insecure_lets_others_in(self):
        address = self.coordinator("--insecure")
        self.assertEqual(self.as_stranger("jobs", "--insecure", **address).returncode, 0)
        self.assertEqual(self.strangers_status(address["DEME_DASHBOARD"] + "/metrics"), 200)
        self.assert_refused(self.as_stranger("submit", self.study, **address), 3, NOT_DIALLED)
        self.assertEqual(deme.run_json("jobs", **address), [])

    def assert_heard_nothing(self, listener):
        listener.setblocking(False)
        heard = []
        with contextlib.suppress(BlockingIOError):
            while True:
                with listener.accept()[0] as link:
                    heard.append(link.recv(1))
        self.assertEqual(set(heard), {b""})

    def test_nothing_is_sent_to_another_accounts_port(self):
        with strangers_socket() as listener:
            listener.bind(("127.0.0.1", 0))
            listener.listen()
            port = f"127.0.0.1:{listener.getsockname()[1]}"
            for command in (["submit", self.study], ["worker", "--threads", "1"]):
                self.assert_refused(deme.attempt(*command, "--coordinator", port), 3, NOT_DIALLED)
            self.assert_heard_nothing(listener)

    def test_nor_once_it_has_taken_the_port_over(self):
        with deme.coordinator(self.folder / "data") as (coordinator, address):
            worker = self.enterContext(deme.background("worker", "--threads", "1", **address))
            while not deme.run_json("workers", **address):
                time.sleep(0.02)
            coordinator.kill()
        with strangers_socket() as listener:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(("127.0.0.1", int(address["DEME_COORDINATOR"].split(":")[1])))
            listener.listen()
            self.assertIn(NOT_DIALLED, worker.communicate(timeout=deme.PATIENCE_SECONDS)[0])
            self.assert_heard_nothing(listener)

    def test_a_user_namespace_that_hides_accounts_is_refused(self):
        if not shutil.which("unshare") or subprocess.call(["unshare", "--user", "true"]) != 0:
            self.skipTest("there are no user namespaces here")
        port = ("--listen", deme.ANY_PORT, "--http", deme.ANY_PORT)
        done = subprocess.run(
            ["unshare", "--user", deme.DEME, "coordinator", "--data", self.folder / "data", *port],
            env=deme.environment({}),
            capture_output=True,
            text=True,
            timeout=deme.PATIENCE_SECONDS,
            check=False,
        )
        self.assert_refused(done, 3, "cannot tell this machine's accounts apart")

    def test_another_accounts_folder_is_no_data_folder(self):
        (self.folder / "open").mkdir()
        (self.folder / "open").chmod(0o777)
        port = ("--listen", deme.ANY_PORT, "--http", deme.ANY_PORT)
        done = self.as_stranger("coordinator", "--data", "open", *port)
        self.assert_refused(done, 2, "cannot be kept from other accounts")
        self.assertEqual(list((self.folder / "open").iterdir()), [])
