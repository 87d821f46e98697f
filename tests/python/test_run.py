import gc
import json
import os
import pickle
import pty
import subprocess
import sys
from pathlib import Path

import numpy as np
import program
import pytest
from helpers import BODY, SMALL, ctrl_c_once, digest_by_command, python, write

import deme


def test_a_dict_and_a_file_give_the_commands_digest():
    expected = digest_by_command(SMALL)
    assert deme.run(SMALL, "out", threads=1).digest == expected
    assert deme.run(Path("by-command.json"), threads=3).digest == expected
    assert deme.run(deme.open("out").experiment).digest == expected
    assert deme.run(SMALL, overrides={"seed": 2}).digest != expected
    program.run("verify", "out")


def test_numpy_values_and_paths_stand_for_plain_ones():
    np.save("body.npy", BODY)
    search = {"task": "Walker-v0", "population": 4, "generations": 1, "evolve_body": False}
    search["brain"] = "central"
    sweep = {"hidden_units": [1, 2]}
    expected = digest_by_command({"evolution": search | {"body": BODY.tolist()}, "sweep": sweep})
    search |= {"population": np.int32(4), "evolve_body": np.False_}
    for body, units in ((BODY, np.arange(1.0, 3.0)), (Path("body.npy"), range(1, 3))):
        study = {"evolution": search | {"body": body}, "sweep": {"hidden_units": units}}
        assert deme.run(study).digest == expected


def test_a_temporary_folder_lasts_as_long_as_its_results():
    results = deme.run(SMALL)
    folder, kept, copy = results.folder, results.save("kept"), pickle.dumps(results)
    assert (folder / "report.html").exists()
    del results
    gc.collect()
    assert not folder.parent.exists()
    assert len(kept.runs) == 6
    assert pickle.loads(copy).series.equals(kept.series)


def test_resuming_gives_the_digest_of_one_long_run():
    short = deme.run(SMALL, "out")
    with pytest.raises(deme.InputError, match="resume=True"):
        deme.run(SMALL, "out")
    long = deme.run(SMALL, "out", overrides={"replicates": 9}, resume=True)
    assert long.digest == digest_by_command(SMALL | {"replicates": 9})
    with pytest.raises(deme.Error, match="has changed"):
        short.table("runs")


def test_ctrl_c_keeps_what_is_finished_and_the_run_resumes():
    script = (
        f'[ "$1" -lt 3 ] || [ -e {Path.cwd()}/go ] || {{ touch {Path.cwd()}/stuck; sleep 500; }}'
    )
    answer = """echo '{"measures": {"x": 1}}'"""
    study = {
        "program": {"command": ["sh", "-c", f"{script}; {answer}", "sh", "{n}"]},
        "sweep": {"program.parameters.n": range(5)},
    }
    with pytest.raises(KeyboardInterrupt) as caught, ctrl_c_once(Path("stuck").exists):
        deme.run(study, "out", threads=1)
    partial = caught.value.results
    assert (partial.partial, partial.digest, partial.status["state"]) == (True, None, "cancelled")
    assert list(partial.runs["program.parameters.n"]) == [0, 1, 2]
    assert json.loads(Path("out/manifest.json").read_text())["partial"]
    Path("go").touch()
    assert deme.run(study, "out", resume=True).digest == deme.run(study).digest


def test_a_job_that_times_out_raises_with_its_results():
    with pytest.raises(deme.JobError, match="timed out") as caught:
        deme.run({"program": {"command": ["sleep", "500"]}, "timeout": 0.2})
    assert list(caught.value.results.conditions.done) == [0]


def test_an_error_has_its_file_line_key_and_cause():
    write("study.yaml", "replicates: 2\necosystem:\n  food: plenty\n")
    with pytest.raises(ValueError) as caught:
        deme.run("study.yaml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.key) == ("study.yaml", 3, "ecosystem.food")
    assert "plenty" in error.cause
    assert str(error) in program.attempt("check", "study.yaml").stderr


def holding_itself():
    study = {}
    study["ecosystem"] = study
    return study


@pytest.mark.parametrize(
    ("experiment", "arguments", "message"),
    [
        ({"ecosystem": {"fod": 1}}, {}, "^ecosystem.fod: .*food"),
        ({"ecosystem": {"food": np.nan}}, {}, "^ecosystem.food: must be finite"),
        ({"ecosystem": {"food": {1, 2}}}, {}, "^ecosystem.food: .*set"),
        ({"ecosystem": {"food": print}}, {}, "^ecosystem.food: "),
        ({"name": "\udc80", "ecosystem": {}}, {}, "surrogate"),
        (holding_itself(), {}, "holds itself"),
        ({}, {}, "needs the key"),
        (None, {}, "^experiment: expected a dict or a path"),
        ("missing\udc80.yaml", {}, "missing"),
        (SMALL, {"overrides": {"days": -1}}, "^ecosystem.days: "),
        (SMALL, {"overrides": ["days=1"]}, "^overrides: "),
        (SMALL, {"threads": 0}, "^threads: must be from 1"),
        (SMALL, {"threads": 1.5}, "^threads: expected a whole number"),
        (SMALL, {"out": 3}, "^out: expected a path"),
        (SMALL, {"resume": True}, "^resume: needs `out`"),
    ],
)
def test_wrong_input_is_named(experiment, arguments, message):
    with pytest.raises(deme.InputError, match=message):
        deme.run(experiment, **arguments)


def test_a_bar_shows_in_a_terminal_and_nowhere_else():
    code = f"import deme; deme.run({SMALL})"
    silent = python("-c", code)
    assert (silent.returncode, silent.stdout, silent.stderr) == (0, "", "")
    screen, terminal = pty.openpty()
    size = {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    subprocess.run([sys.executable, "-c", code], stderr=terminal, env=os.environ | size, check=True)
    os.set_blocking(screen, False)
    assert b"6/6" in os.read(screen, 1 << 16)


def test_the_package_holds_the_command():
    assert python("-m", "deme", "--version").stdout == f"deme {deme.__version__}\n"
    assert python("-m", "deme", "nonsense").returncode == 2
