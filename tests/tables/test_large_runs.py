"""A run that is too large to travel whole, on a real coordinator."""

import json
import re
from pathlib import Path
from typing import Any

import program
from study import Study

# A creature has 178 kB, and its trial ends after one step.
LARGE_BRAINS: dict[str, Any] = {
    "task": "Walker-v0",
    "brain": "central",
    "hidden_units": 128,
    "width": 10,
    "height": 10,
    "generations": 1,
    "give_up": {"after": 1, "gain": 1000},
    "checks": False,
    "finalists": 0,
}


def peak_megabytes(process: int) -> float:
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process}/status").read_text())
    assert found is not None
    return int(found[1]) * 1024 / 1e6


class LargeRuns(Study):
    def test_a_coordinator_holds_little_more_than_twice_the_creatures(self) -> None:
        study = self.file({"evolution": LARGE_BRAINS | {"algorithm": "cma_es", "population": 400}})
        with (
            program.coordinator(self.scratch / "data") as (coordinator, cluster),
            program.background("worker", "--threads", "1", **cluster),
        ):
            program.run("submit", study, **cluster)
            program.run("wait", "1", **cluster)
            program.run("fetch", "1", "--out", self.scratch / "fetched", **cluster)
            # A sanitizer keeps what was freed.
            if not re.search(r"san[\w-]*\.so", Path(f"/proc/{coordinator.pid}/maps").read_text()):
                self.assertLess(peak_megabytes(coordinator.pid), 250 + 2 * 72)
        manifest = json.loads((self.scratch / "fetched/manifest.json").read_text())
        self.assertEqual(manifest["status"], "done")

    def test_what_would_not_fit_is_refused(self) -> None:
        tiny = {"width": 2, "height": 2, "hidden_units": 1, "islands": 4096, "population": 100}
        archive = {"algorithm": "map_elites", "map_elites": {"bins": 20}}
        for message, study in {
            "population: a run would hold": {"evolution": LARGE_BRAINS | {"population": 1500}},
            "islands: a run would hold": {"evolution": tiny},
            "bins: a run's results would list": {"evolution": LARGE_BRAINS | archive},
            "record.population: a run's results would list": {
                "evolution": LARGE_BRAINS | {"population": 200},
                "record": {"population": "last"},
            },
        }.items():
            self.assert_refused(message, "check", self.file(study))
