"""scripts/check-layers, on trees of one line of source beside the real .proto files."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def check(file: str, line: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "proto", Path(scratch, "proto"))
        Path(scratch, file).parent.mkdir(parents=True)
        Path(scratch, file).write_text(f"\n{line}\n")
        command = [sys.executable, str(ROOT / "scripts/check-layers"), scratch]
        return subprocess.run(command, capture_output=True, text=True, check=False)


class CheckLayers(unittest.TestCase):
    def test_faults_are_named_with_their_place(self) -> None:
        for file, line in [
            ("core/model/a.h", '#include "core/results/table.h"'),
            ("core/model/a.h", '#include "../results/table.h"'),
            ("core/store/a.h", "#include <core/experiment/design.h>"),
            ("core/views/a.cc", '#include "web/assets.h"'),
            ("core/folder/a.cc", '#include "coordinator/http/server.h"'),
            ("coordinator/http/a.cc", '#include "cli/command.h"'),
            ("python/native/a.cc", '#include "cli/terminal/output.h"'),
            ("worker/a.cc", '#include "core/models/creatures/voxel/kernel.h"'),
            ("cli/commands/run.cc", '#include "cli/models/creatures/trial_options.h"'),
            ("cli/models/creatures/render.cc", '#include "core/models/ecosystem/model.h"'),
            ("core/models/ecosystem/runs/a.cc", '#include "core/models/creatures/model.h"'),
            ("core/models/ecosystem/a.cc", "return model.has_evolution();"),
            ("core/results/a.cc", '#include "deme/v1/evolution_state.pb.h"'),
            ("core/results/a.cc", "if (model.has_ecosystem()) return;"),
            ("core/results/a.cc", "return model->ecosystem().days();"),
            ("core/results/a.cc", "void Write(const v1::Creature& creature);"),
            ("core/results/a.cc", "case v1::Model::kEvolution:"),
            ("cli/a.cc", 'if (job.model() == "ecosystem") return;'),
            ("web/src/job/a.tsx", 'import { World } from "../models/ecosystem/world";'),
            ("web/src/models/creatures/a.ts", '} from "../ecosystem/world";'),
        ]:
            with self.subTest(file=file, line=line):
                answer = check(file, line)
                self.assertEqual(answer.returncode, 1)
                self.assertTrue(answer.stderr.startswith(f"{file}:2: "), answer.stderr)

    def test_a_new_folder_needs_a_place(self) -> None:
        self.assertIn("has no place", check("core/new/a.h", "").stderr)

    def test_what_points_the_right_way_passes(self) -> None:
        for file, line in [
            ("core/results/a.cc", '#include "core/model/model.h"'),
            ("core/results/a.cc", "v1::Experiment experiment;  // Not has_ecosystem()."),
            ("core/models/registry.cc", '#include "core/models/creatures/model.h"'),
            ("core/models/creatures/film/a.cc", '#include "core/models/creatures/voxel/body.h"'),
            ("core/models/creatures/a.cc", "return model.evolution();"),
            ("cli/models/creatures/render.cc", '#include "core/models/creatures/film/gif.h"'),
            ("coordinator/dashboard/a.cc", '#include "web/assets.h"'),
            ("web/src/models/registry.ts", 'import { view } from "./ecosystem/view";'),
            ("web/src/job/a.tsx", 'import { MODELS } from "../models/registry";'),
        ]:
            with self.subTest(file=file, line=line):
                answer = check(file, line)
                self.assertEqual((answer.returncode, answer.stderr), (0, ""))
