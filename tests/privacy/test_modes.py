"""What a coordinator keeps on disk is its owner's alone."""

import program as deme
from workplace import SMALL, Workplace, mode


class Modes(Workplace):
    def assert_private(self, folder):
        self.assertEqual(mode(folder), 0o700)
        self.assertEqual({mode(file) for file in folder.iterdir()}, {0o600})

    def test_a_data_folder_its_address_file_and_its_backups(self):
        (self.folder / "empty").mkdir()
        with deme.coordinating(self.folder / "data") as address:
            deme.run("submit", self.write("study.yaml", SMALL), **address)
            self.assertTrue((self.folder / "data/store.db-journal").exists())
            self.assert_private(self.folder / "data")
            self.assertEqual(mode(self.folder / "address"), 0o600)
            for name in ("new", "empty"):
                deme.run("backup", "--out", self.folder / name, **address)
                self.assert_private(self.folder / name)

    def test_a_folder_of_an_earlier_release(self):
        for archive in deme.ARCHIVES:
            with deme.unpacked(archive) as release:
                (release / "store").chmod(0o755)
                for name in ("store.db", "store.db-journal"):
                    (release / "store" / name).touch()
                    (release / "store" / name).chmod(0o644)
                with deme.coordinating(release / "store") as address:
                    self.assertTrue(deme.run_json("jobs", **address))
                    self.assert_private(release / "store")

    def test_a_folder_with_other_uses_stays_readable_but_its_store_does_not(self):
        notes = self.write("home/shared/notes.txt", "")
        (self.folder / "home").chmod(0o775)
        with deme.coordinating(self.folder / "home"):
            self.assertEqual(mode(self.folder / "home"), 0o755)
            self.assertEqual(mode(self.folder / "home/store.db"), 0o600)
            self.assertEqual(mode(notes), 0o644)

    def test_a_folder_for_everybody_is_refused_and_left_so(self):
        self.folder.chmod(0o1777)
        ports = ("--listen", deme.ANY_PORT, "--http", deme.ANY_PORT)
        done = deme.attempt("coordinator", "--data", self.folder, *ports)
        self.assert_refused(done, 2, "cannot be kept from other accounts")
        self.assertEqual((mode(self.folder), list(self.folder.iterdir())), (0o1777, []))

    def test_credentials(self):
        deme.run("credentials", "--out", self.folder / "keys")
        (self.folder / "keys/authority.crt").unlink()
        self.assert_private(self.folder / "keys")
