"""A real coordinator and workers that run programs."""

import json
import shlex
import subprocess
from pathlib import Path
from typing import Any

from lab import Lab, deme


class ClusterLab(Lab):
    def setUp(self) -> None:
        super().setUp()
        self.keys = self.folder / "keys"
        deme.run("credentials", "--out", self.keys)

    def credentials(self, role: str) -> tuple[str, Path]:
        return "--credentials", self.keys / f"{role}.credentials"

    def serve(self, *arguments: deme.Argument) -> subprocess.Popen[str]:
        """Starts a command that listens. Every result would be audited, if a program's could be."""
        file = self.folder / "address"
        file.unlink(missing_ok=True)
        flags = ("--address-file", file, "--audit-share", "1", *self.credentials("coordinator"))
        server = self.enterContext(deme.background(*arguments, *flags, WHO="coordinator"))
        self.await_that(file.exists)
        self.addresses = dict(word.split("=", 1) for word in shlex.split(file.read_text()))
        return server

    def coordinator(self, address: str = deme.ANY_PORT) -> subprocess.Popen[str]:
        ports = ("--listen", address, "--http", deme.ANY_PORT)
        return self.serve("coordinator", "--data", self.folder / "data", *ports)

    def worker(self, name: str, allowed: bool = True, **variables: str) -> subprocess.Popen[str]:
        flags = ["--name", name, "--threads", "1"] + ["--allow-programs"] * allowed
        variables = self.addresses | {"WHO": name, "TMPDIR": str(self.scratch)} | variables
        command = deme.background("worker", *flags, *self.credentials("worker"), **variables)
        worker = self.enterContext(command)
        self.await_that(lambda: name in [one["name"] for one in self.ask("workers")])
        return worker

    def tell(self, *arguments: deme.Argument) -> str:
        return deme.run(*arguments, *self.credentials("client"), **self.addresses).strip()

    def ask(self, *arguments: deme.Argument) -> Any:
        return json.loads(self.tell(*arguments, "--json"))

    def fetched(self, job: str) -> Path:
        self.tell("wait", job)
        self.count += 1
        out = self.folder / f"out{self.count}"
        self.tell("fetch", job, "--out", out)
        return out
