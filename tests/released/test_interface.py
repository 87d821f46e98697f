"""Nothing in the released lists has gone or changed its meaning."""

import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import facts
import rpc_facts
from facts import breaks, shape
from observe import LISTS, observe


class Interface(unittest.TestCase):
    def test_released_facts_hold(self) -> None:
        for name, now in observe().items():
            with self.subTest(name):
                released = facts.read(LISTS / f"{name}.txt")
                self.assertTrue(released)
                if broken := breaks(released, now):
                    self.fail("\n" + "\n".join(broken))


class Rule(unittest.TestCase):
    def test_any_listed_fact_is_missed(self) -> None:
        for file in LISTS.iterdir():
            released = facts.read(file)
            self.assertEqual(breaks(released, released | {"new": "1"}), [])
            self.assertEqual(len(breaks(released, {})), len(released))

    def test_only_looser_limits_pass(self) -> None:
        for name, released, looser, tighter in [
            ("days lowest", "1", "0", "2"),
            ("days highest", "100", "inf", "99"),
            ("deme run needs", "argument 1, --out", "--out", "argument 1, --out, --threads"),
        ]:
            self.assertEqual(breaks({name: released}, {name: looser}), [])
            self.assertEqual(len(breaks({name: released}, {name: tighter})), 1)

    def test_changed_answers_break(self) -> None:
        released = shape("job", {"id": 1, "why": None, "runs": [{"columns": ["n"], "rows": []}]})
        grown = {"id": 2, "why": "x", "runs": [{"columns": ["m", "n"], "rows": [[1]]}], "new": 1}
        self.assertEqual(breaks(released, shape("job", grown)), [])
        changes: list[tuple[dict[str, object], str]] = [
            ({"id": "2"}, "job .id was number, and is string"),
            ({"runs": [{"columns": ["m"], "rows": []}]}, "job .runs[] column n is gone"),
        ]
        for change, expected in changes:
            self.assertEqual(breaks(released, shape("job", grown | change)), [expected])

    def test_changed_fields_break(self) -> None:
        released = facts.read(LISTS / "rpcs.txt")
        for changed, count in [
            ("int64 id = 1; bool added = 999;", 0),
            ("int64 id = 999;", 1),
            ("int64 number = 1;", 1),
            ("string id = 1;", 1),
            ("repeated int64 id = 1;", 1),
        ]:
            with self.subTest(changed), tempfile.TemporaryDirectory() as scratch:
                protos = Path(shutil.copytree(rpc_facts.PROTOS, Path(scratch) / "proto"))
                file = protos / "deme/v1/job.proto"
                file.write_text(file.read_text().replace("int64 id = 1;", changed, 1))
                with mock.patch.object(rpc_facts, "PROTOS", protos):
                    self.assertEqual(len(breaks(released, rpc_facts.rpc_facts())), count)


if __name__ == "__main__":
    unittest.main()
