"""A secured coordinator that two people share."""

import contextlib
import json
import re
import ssl
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

import program as deme

SMALL = "{name: Small, replicates: 40, ecosystem: {days: 50}}"
ENDLESS = "{name: Endless, replicates: 100000000, ecosystem: {}, record: {series: false}}"


class SharedLab(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        deme.run("credentials", "--out", self.folder)
        self.server = self.enterContext(contextlib.ExitStack())
        self.start()
        for name in ("alice", "bob"):
            self.run_as("client", "grant", name, "--out", self.file_of(name))

    def start(self):
        (self.folder / "address").unlink(missing_ok=True)
        self.coordinator, self.address = self.server.enter_context(
            deme.coordinator(self.folder / "data", DEME_CREDENTIALS=self.file_of("coordinator"))
        )

    def restart(self):
        self.coordinator.terminate()
        self.coordinator.wait()
        self.start()

    def file_of(self, name):
        return str(self.folder / f"{name}.credentials")

    def variables(self, name):
        return self.address | {"DEME_CREDENTIALS": self.file_of(name), "USER": "carol"}

    def attempt_as(self, name, *arguments):
        return deme.attempt(*arguments, **self.variables(name))

    def run_as(self, name, *arguments):
        return deme.run(*arguments, **self.variables(name))

    def json_as(self, name, *arguments):
        return deme.run_json(*arguments, **self.variables(name))

    def write(self, experiment):
        file = self.folder / "study.yaml"
        file.write_text(experiment)
        return file

    def submit(self, name, experiment=SMALL, *flags):
        return self.run_as(name, "submit", self.write(experiment), *flags).strip()

    def worker(self, name, *flags):
        arguments = ("worker", "--name", name, "--threads", "1", *flags)
        return self.enterContext(deme.background(*arguments, **self.variables("worker")))

    def http(self, name, path, body=None):
        """The status and the answer of a GET or, with a body, a POST."""
        secret = re.search(r"client_secret: (\w+)", Path(self.file_of(name)).read_text())[1]
        trust = ssl.create_default_context(cafile=self.folder / "authority.crt")
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust)
        )
        asked = urllib.request.Request(
            f"{self.address['DEME_DASHBOARD']}/api/v1/{path}",
            None if body is None else json.dumps(body).encode(),
            {"Authorization": f"Bearer {secret}"},
        )
        try:
            response = opener.open(asked, timeout=deme.PATIENCE_SECONDS)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, json.load(response)

    def await_that(self, condition):
        deadline = time.monotonic() + deme.PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
