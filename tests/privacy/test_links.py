"""Writing a folder changes nothing outside it, whichever of its entries is a link."""

import json
import os
import shutil

import program as deme
from workplace import SMALL, Workplace

CREATURES = """
evolution: {algorithm: map_elites, population: 4, generations: 1}
record: {population: last}
"""
PROGRAM = {"command": ["sh", "sub/model.sh"], "files": ["sub/model.sh"]}


def contents(folder):
    """All that a write, a replacement or a change of rights would alter."""
    facts = {path: path.lstat() for path in [folder, *folder.rglob("*")]}
    return {path: (s.st_ino, s.st_mode, s.st_size, s.st_mtime_ns) for path, s in facts.items()}


class Links(Workplace):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.outside = self.folder / "outside"
        self.outside.mkdir()

    def resume(self, study):
        before = contents(self.outside)
        done = deme.attempt("run", study, "--out", self.out, "--resume", "--set", "replicates=5")
        self.assertEqual(contents(self.outside), before)
        return done

    def move_out(self, entry):
        entry.symlink_to(entry.rename(self.outside / entry.name))

    def check_with_links_at(self, study, names, *verify_flags):
        self.outside.joinpath("staged").mkdir()
        self.outside.joinpath("staged/manifest.json").write_text("mine")
        (self.out / ".staging").symlink_to(self.outside / "staged")
        for name in names:
            self.move_out(self.out / name)
        done = self.resume(study)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual([path for path in self.out.rglob("*") if path.is_symlink()], [])
        deme.run("verify", self.out, "--sample", "1", *verify_flags)

    def test_tables_and_folders_of_creatures(self):
        study = self.write("study.yaml", CREATURES)
        deme.run("run", study, "--out", self.out)
        # Named like the folder's own, so it would be removed as out of date.
        shutil.copy(next(self.out.glob("champions/*")), self.out / "champions/c9-r9-best.json")
        names = {path.name for path in self.out.iterdir()} - {"checkpoint.db"}
        self.assertLessEqual({"champions", "archive", "populations", "runs.csv"}, names)
        self.check_with_links_at(study, names)

    def test_a_programs_files(self):
        self.write("sub/model.sh", """echo '{"measures": {"x": 1}}'""")
        study = self.write("study.json", json.dumps({"program": PROGRAM}))
        for name in ("files", "files/sub", "files/sub/model.sh"):
            with self.subTest(name):
                self.out = self.folder / f"out{len(name)}"
                self.outside = self.folder / f"outside{len(name)}"
                self.outside.mkdir()
                deme.run("run", study, "--out", self.out)
                self.check_with_links_at(study, [name], "--allow-programs")

    def test_the_checkpoint_and_what_stands_beside_it(self):
        study = self.write("study.yaml", SMALL)
        deme.run("run", study, "--out", self.out)
        checkpoint = self.out / "checkpoint.db"
        other = self.write("outside/other", "mine")
        for make, kind in ((os.symlink, "symbolic link"), (os.link, "hard link")):
            for suffix in ("-journal", "-wal", "-new"):
                beside = self.out / f"checkpoint.db{suffix}"
                beside.unlink(missing_ok=True)
                make(other, beside)
                # Refused, unless SQLite has first removed the link as a stale file.
                done = self.resume(study)
                self.assertEqual(kind in done.stderr, beside.exists(), done.stderr)
                beside.unlink(missing_ok=True)
            original = checkpoint.rename(self.outside / "checkpoint.db")
            make(original, checkpoint)
            self.assert_refused(self.resume(study), 2, kind)
            deme.run("verify", self.out)
            checkpoint.unlink()
            shutil.copy(original, checkpoint)
        self.assertEqual(self.resume(study).returncode, 0)

    def test_a_data_folder_and_a_fetch(self):
        ports = ("--listen", deme.ANY_PORT, "--http", deme.ANY_PORT)
        self.write("outside/lock", "")
        self.out.mkdir()
        before = contents(self.outside)
        for target in ("lock", "missing"):
            (self.out / "store.db").symlink_to(self.outside / target)
            done = deme.attempt("coordinator", "--data", self.out, *ports)
            self.assert_refused(done, 2, "symbolic link")
            (self.out / "store.db").unlink()

        (self.folder / ".deme-fetch-0").symlink_to(self.outside)
        (self.out / "runs.csv").symlink_to(self.outside / "lock")
        with deme.coordinating(self.folder / "data") as address:
            deme.run("submit", self.write("study.yaml", SMALL), **address)
            done = deme.attempt("fetch", "1", "--out", self.out, **address)
            self.assert_refused(done, 2, "never overwritten")
            deme.run("fetch", "1", "--out", self.folder / "fetched", **address)
        self.assertEqual(contents(self.outside), before)
