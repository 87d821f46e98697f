"""A folder to work in, for the tests of what is private."""

import os
import stat
import tempfile
import unittest
from pathlib import Path

SMALL = "{replicates: 4, ecosystem: {days: 5}}"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


class Workplace(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder.chmod(0o755)
        self.addCleanup(os.umask, os.umask(0o022))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def assert_refused(self, done, status, cause):
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertIn(cause, done.stderr)
