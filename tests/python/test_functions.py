import functools
import importlib
import sys
from pathlib import Path

import program
import pytest
from helpers import digest_by_command, python, write

import deme

MODEL = """
    def simulate(parameters, seed):
        return {"double": 2 * parameters["x"], "seed": seed}
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports from the folder `code`, which is neither installed nor the current one."""
    (tmp_path / "code").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "code")
    yield importlib.import_module
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in str(vars(module).get("__file__")):
            del sys.modules[name]


def study(function, **keys):
    return {"replicates": 2, "program": {"function": function, "parameters": {"x": 4}, **keys}}


def test_a_function_gives_the_digest_of_its_file(load):
    write("code/sir.py", MODEL)
    results = deme.run(study(load("sir").simulate), "out")
    assert list(results.runs.double) == [8, 8]
    assert sys.executable not in Path("out/manifest.json").read_text()
    write("sir.py", MODEL)
    assert results.digest == digest_by_command(study("sir.py:simulate"))


def test_it_runs_in_the_callers_python(load):
    write(
        "code/where.py",
        f"import sys\ndef f(p, seed): return {{'same': sys.prefix == {sys.prefix!r}}}",
    )
    assert list(deme.run(study(load("where").f)).runs.same) == [1, 1]


@pytest.mark.parametrize("by_name", [False, True])
def test_a_package_goes_to_a_cluster_with_what_it_imports(load, cluster, by_name):
    write("code/lab/__init__.py", "")
    write("code/lab/scale.py", "from units import FACTOR")
    write("code/units.py", "FACTOR = 3")
    write("code/unrelated.py", "")
    write("extra.txt", "5")
    write(
        "code/lab/model.py",
        """
        from .scale import FACTOR
        def simulate(parameters, seed):
            return {"y": FACTOR * parameters["x"] + int(open("extra.txt").read())}
        """,
    )
    function = "lab.model:simulate" if by_name else load("lab.model").simulate
    results = cluster.run(study(function, files=["extra.txt"]), "out")
    assert list(results.runs.y) == [17, 17]
    assert not Path("out/files/unrelated.py").exists()
    program.run("verify", "out", "--allow-programs")


def test_an_installed_module_is_imported_and_not_sent():
    # Its error shows that the function was found and called.
    with pytest.raises(deme.JobError, match="unsupported operand") as caught:
        deme.run(study("operator:add"))
    assert not caught.value.results.experiment["program"].get("files")


def test_functions_can_be_swept_and_overridden(load):
    write("code/pair.py", "def low(p, s): return {'y': 1}\ndef high(p, s): return {'y': 2}")
    pair = load("pair")
    swept = deme.run({"program": {}, "sweep": {"program.function": [pair.low, pair.high]}})
    assert list(swept.runs.y) == [1, 2]
    write("study.yaml", "program: {parameters: {x: 1}}")
    assert list(deme.run("study.yaml", overrides={"program.function": pair.high}).runs.y) == [2]


def test_what_a_worker_cannot_import_is_refused():
    def nested(parameters, seed):
        return {}

    for function in (lambda parameters, seed: {}, nested, functools.partial(study), {}.get):
        with pytest.raises(deme.InputError, match="^program.function: a worker cannot import"):
            deme.run(study(function))
    prompt = python("-c", "import deme\ndef f(p, s): ...\ndeme.run({'program': {'function': f}})")
    assert "defined in a notebook or at a prompt" in prompt.stderr


def test_a_script_needs_its_guard():
    start = "import deme\ndef f(p, seed): return {'y': 7}\n"
    call = "print(deme.run({'program': {'function': f}}).runs.y[0])"
    guarded = python(write("01 my-script.py", f"{start}if __name__ == '__main__': {call}"))
    assert guarded.stdout == "7.0\n", guarded.stderr
    bare = python(write("bare.py", start + call))
    assert bare.returncode == 1
    assert 'put that call under `if __name__ == "__main__":`' in bare.stderr


def test_a_missing_module_fails_the_job_with_its_name():
    with pytest.raises(deme.JobError, match="No module named 'no_such_lab'"):
        deme.run(study("no_such_lab.model:simulate"))
