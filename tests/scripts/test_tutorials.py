"""scripts/tutorials notices when a page says what does not happen."""

import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/tutorials"


def block(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```\n"


def follow(page: str, *flags: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "page.md").write_text(page)
        command = [SCRIPT, *flags, "page.md"]
        return subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)


class Tutorials(unittest.TestCase):
    def assert_fails(self, page: str, message: str) -> None:
        done = follow(page)
        self.assertEqual(done.returncode, 1)
        self.assertIn(message, done.stderr)

    def test_blocks_share_files_and_variables(self):
        done = follow(
            block("yaml", "# a.yaml\nit's: $HOME")
            + block("sh", "export WORD=deme")
            + block("python", "import os; print(os.environ['WORD'], '  7')")
            + block("text", "deme ...")
            + block("sh", "cat a.yaml")
            + block("text", "it's: $HOME")
        )
        self.assertEqual((done.stdout, done.stderr), ("page.md: 4 steps went as it says\n", ""))

    def test_a_command_that_fails_is_named_by_its_block(self):
        page = block("sh", "true") + block("sh", "echo why; false\ntrue") + block("sh", "true")
        self.assert_fails(page, "page.md:4: this failed, and printed:\nwhy")

    def test_output_must_be_whole_lines_in_order(self):
        for wanted in ("1", "34\n12"):
            page = block("sh", "echo 12; echo 34") + block("text", wanted)
            self.assert_fails(page, "is not in the output")

    def test_a_file_that_exists_must_be_quoted_truly(self):
        self.assert_fails(block("yaml", "# examples/walker.yaml\nreplicates: 0"), "`replicates: 0`")

    def test_an_assertion_must_hold(self):
        # The folder is on Python's path, so this file stands for the package.
        page = block("python", "# deme.py\nscore = 1") + "<!-- assert deme.score > 1 -->\n"
        self.assert_fails(page, "AssertionError")

    def test_a_server_must_give_its_address(self):
        self.assert_fails("<!-- serves -->\n" + block("sh", "echo nothing"), "this failed")

    def test_nothing_is_passed_over_in_silence(self):
        self.assert_fails(block("yaml", "a: 1"), "nothing that can be run")
        self.assert_fails("<!-- asert False -->\n", "nothing that can be run")
        self.assert_fails("# Prose alone\n", "nothing to run")

    def test_quick_leaves_out_only_the_slow_section(self):
        page = "<!-- slow -->\n" + block("sh", "false") + "## Next\n" + block("sh", "true")
        self.assertEqual(follow(page, "--quick").stdout, "page.md: 1 steps went as it says\n")
        self.assert_fails(page, "page.md:2: this failed")
