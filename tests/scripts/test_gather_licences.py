"""scripts/gather-licences, on a build of one source."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RULES = """
rule compile
  command = cc -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
rule link
  command = touch $out
build main.o: compile main.c
build program: link main.o
"""


class GatherLicences(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, name: str, text: str = "") -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def conda_package(self, name: str, file: str, licence: str | None) -> Path:
        record = {"name": name, "version": "1.2", "license": "MIT", "files": [file]}
        record["extracted_package_dir"] = str(self.scratch / name)
        self.write(f"conda/conda-meta/{name}.json", json.dumps(record))
        if licence:
            self.write(f"{name}/info/licenses/COPYING", licence)
        return self.write(f"conda/{file}")

    def gather(self, header: Path | str, *more: Path | str) -> subprocess.CompletedProcess[str]:
        self.write("build/main.c", f'#include "{header}"\n')
        self.write("build/web/bundle/licences.txt", "The words of a script")
        build = self.write("build/build.ninja", RULES).parent
        subprocess.run(["ninja", "-C", build], capture_output=True, check=True)
        command = [ROOT / "scripts/gather-licences", build, "program", *more]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def test_what_is_included_or_goes_along_is_there_and_nothing_else(self) -> None:
        header = self.conda_package("inline", "include/a.h", "The words of a header")
        library = self.conda_package("shared", "lib/libb.so", "The words of a library")
        self.conda_package("unused", "include/c.h", "The words of neither")
        said = self.gather(header, "--libraries", library).stdout
        for words in ("inline 1.2", "of a header", "shared 1.2", "of a library", "of a script"):
            self.assertIn(words, said)
        self.assertNotIn("neither", said)

    def test_a_package_without_a_text_is_an_error(self) -> None:
        answer = self.gather(self.conda_package("silent", "include/a.h", None))
        self.assertEqual((answer.returncode, answer.stdout), (1, ""))
        self.assertIn("silent 1.2", answer.stderr)

    @unittest.skipUnless(shutil.which("dpkg-query"), "needs Debian")
    def test_a_file_of_no_package_is_an_error(self) -> None:
        answer = self.gather(self.write("stray.h"))
        self.assertEqual((answer.returncode, answer.stdout), (1, ""))
        self.assertIn("stray.h", answer.stderr)

    @unittest.skipUnless(Path("/usr/share/doc/libhwy-dev").exists(), "needs Debian's Highway")
    def test_a_text_that_debian_only_refers_to_is_given_whole(self) -> None:
        said = self.gather("/usr/include/hwy/detect_compiler_arch.h").stdout
        self.assertIn("libhwy-dev", said)
        self.assertIn("END OF TERMS AND CONDITIONS", said)
