"""scripts/check-glibc, on small programs."""

import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def check(*calls: str) -> subprocess.CompletedProcess[str]:
    source = "".join(f"void {call}(void);" for call in calls)
    source += f"int main(void) {{ {''.join(f'{call}();' for call in calls)} }}"
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "program")
        command = ["cc", "-fno-builtin", "-xc", "-", "-o", program, "-lm", "-pthread"]
        if subprocess.run(command, input=source, text=True, check=False).returncode:
            raise unittest.SkipTest("the compiler's glibc is itself too old")
        return subprocess.run(
            [ROOT / "scripts/check-glibc", program], capture_output=True, text=True, check=False
        )


class CheckGlibc(unittest.TestCase):
    def test_each_newer_call_is_named(self) -> None:
        newer = ["closefrom", "gettid", "posix_spawn_file_actions_addchdir_np", "sigabbrev_np"]
        answer = check("getpid", *newer)
        self.assertEqual(answer.returncode, 1)
        self.assertEqual(
            [line.split()[2] for line in answer.stderr.splitlines()], [f"{call}," for call in newer]
        )

    def test_old_calls_pass_though_they_have_newer_versions(self) -> None:
        answer = check("pow", "pthread_create", "renameat2")
        self.assertEqual((answer.returncode, answer.stderr), (0, ""))
