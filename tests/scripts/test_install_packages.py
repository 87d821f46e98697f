"""scripts/quickstart on other systems, whose package tools are stand-ins that only log."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def quickstart(name: str, debian_version: str | None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "os-release").write_text(f'NAME=x\nPRETTY_NAME="{name}"\n')
        if debian_version:
            Path(scratch, "debian_version").write_text(f"{debian_version}\n")
        for tool in ("dpkg-query", "apt-get", "sudo"):
            Path(scratch, tool).write_text('#!/bin/sh\necho "$0 $*" >&2\nexit 1\n')
            Path(scratch, tool).chmod(0o755)
        variables = os.environ | {"DEME_ETC": scratch, "PATH": f"{scratch}:{os.environ['PATH']}"}
        return subprocess.run(
            ROOT / "scripts/quickstart", env=variables, capture_output=True, text=True, check=False
        ).stderr


class Quickstart(unittest.TestCase):
    def test_an_unsupported_system_is_told_first(self) -> None:
        for name, version in [
            ("Ubuntu 22.04.4 LTS", "bookworm/sid"),
            ("Ubuntu 20.04", "bullseye/sid"),
            ("Debian 11", "11.9"),
            ("Rocky Linux 9", None),
        ]:
            with self.subTest(name):
                said = quickstart(name, version)
                self.assertIn(f"this system is {name}.", said)
                self.assertIn("conda env create", said)
                self.assertNotIn("apt-get", said)

    def test_a_supported_system_goes_on_to_install(self) -> None:
        for version in ("12.5", "13.0", "trixie/sid"):
            with self.subTest(version):
                self.assertIn("apt-get update", quickstart("Any", version))
