import compileall
import functools
import importlib
import json
import os
import random
import shutil
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import program
import pytest
from helpers import ROOT, digest_by_command, python, write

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


def test_closures_partials_and_objects_are_sent():
    class Scaled:
        def __call__(self, parameters, seed):
            return {"y": self.factor * parameters["x"]}

    def shifted(parameters, seed, by):
        return {"y": parameters["x"] + by + scaled.factor}

    scaled = Scaled()
    scaled.factor = 3
    functions = [
        scaled,
        *(functools.partial(shifted, by=by) for by in (1, 2)),
        lambda p, s: {"y": 0},
    ]
    results = deme.run(study(scaled) | {"replicates": 1, "sweep": {"program.function": functions}})
    assert list(results.runs.y) == [12, 8, 9, 0]


def test_what_cannot_be_sent_is_refused_with_the_remedy():
    lock = threading.Lock()
    with pytest.raises(deme.InputError, match=r"^program.function: .*lock.*module:name"):
        deme.run(study(lambda parameters, seed: {"y": lock.locked()}))


LAB = {
    "lab/__init__.py": "",
    "lab/late.py": "EXTRA = 100",
    "lab/units.py": "import threading\nUNUSED = threading.Lock()\nFACTOR = 3",
    "lab/core.py": """
        import dataclasses, enum, functools, typing
        import numpy as np
        from . import units

        RATE = 1
        UNSET = object()
        Kind = enum.Enum("Kind", "LOW HIGH")

        @dataclasses.dataclass
        class Box(typing.Generic[typing.TypeVar("T")]):
            tags: frozenset = frozenset({"a", "b", "c"})
            size = 2

        @functools.cache
        def fibonacci(n):
            return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

        def grow(seed, given=UNSET):
            from .late import EXTRA
            parts = [Box().size * RATE * units.FACTOR, given is UNSET, Kind.HIGH.value, EXTRA]
            return sum(parts) + fibonacci(10) + int(np.random.default_rng(seed).random())
    """,
    "01 my-script.py": """
        import sys
        import deme, lab.core

        GAIN = 1
        NAMES = {"north", "south", "east", "west"}

        def model(parameters, seed):
            lab.core.RATE, before = parameters["x"], lab.core.RATE
            y = GAIN * lab.core.grow(seed) + len(NAMES) + getattr(lab.units, "FACTOR")
            lab.core.RATE = before
            return {"y": y}

        GAIN = int(sys.argv[2])
        lab.units.FACTOR = 7
        lab.core.Box.size = 5
        if sys.argv[1] == "2":
            print(model({"x": 4}, 0)["y"])
        program = {"function": model, "parameters": {"x": 4}}
        study = {"replicates": int(sys.argv[1]), "program": program}
        print(*deme.run(study, "out", resume=True).runs.y)
    """,
}


def test_a_script_gives_what_a_call_gives_and_resumes_in_another_session(monkeypatch):
    for name, text in LAB.items():
        write(name, text)
    expected = 10 * (5 * 4 * 7 + 1 + 2 + 100 + 55) + 4 + 7
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    first = python("01 my-script.py", "1", "10")
    assert first.stdout == f"{expected}.0\n", first.stderr
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    compileall.compile_dir("lab", quiet=1)
    second = python("01 my-script.py", "2", "10")
    assert second.stdout == f"{expected}\n{expected}.0 {expected}.0\n", second.stderr
    assert "cannot resume" in python("01 my-script.py", "3", "11").stderr

    shutil.rmtree("lab")
    assert list(deme.run("out/manifest.json").runs.y) == [expected] * 2


def serve(source, name):
    server = ROOT / "core/models/program/serve_function.py"
    return python(server, source, name, input='{"parameters": {}, "seed": 0}\n')


def on_a_worker(function):
    Path("f.cloudpickle").write_bytes(deme._pickling.pickled(function))
    served = serve("f.cloudpickle", "f")
    assert served.returncode == 0, served.stderr
    return json.loads(served.stdout)["measures"]


def test_two_series_of_one_name_are_refused():
    served = serve(write("f.py", "def f(p, seed): return {'series': {'a': [1]}, 'a': [2]}"), "f")
    assert (served.returncode, served.stdout) == (1, "")
    assert "two series have the same name" in served.stderr


def test_arrays_share_memory_just_where_they_do_here():
    state, unsent = np.zeros((4, 3)), np.zeros(9)
    prey, back, left, right = state[:2], state.T[::-1, 1], unsent[:5], unsent[3:]
    one, other = np.zeros(1000), np.zeros(1000)
    table = pd.DataFrame({"a": [1.0, 2.0]})
    column = table["a"] if int(pd.__version__.split(".")[0]) >= 3 else table["a"].copy()

    def model(parameters, seed):
        prey[:], left[:], one[:], column.iloc[0] = 3, 1, 1, 9
        back[0] = 100
        sums = {"state": state, "right": right, "other": other, "table": table["a"]}
        return {name: values.sum() for name, values in sums.items()}

    assert on_a_worker(model) == model({}, 0) == {"state": 115, "right": 2, "other": 0, "table": 3}


def test_views_that_share_nothing_go_without_their_base():
    table = np.zeros((100, 10_000))
    first, last = table[:, 0], table[:, -1]
    assert len(deme._pickling.pickled(lambda p, seed: first + last)) < table.nbytes / 100


def test_shared_arrays_of_objects_are_refused():
    names = np.array(["a", 1], dtype=object)
    some = names[:1]
    with pytest.raises(deme.InputError, match="share memory.*copy"):
        deme.run(study(lambda p, seed: {"y": len(names) + len(some)}))


def test_sets_of_numbers_keep_their_order():
    rng = random.Random(1)
    sets = [set(rng.sample(range(500), size)) for size in range(60)]
    for members in sets[::2]:
        members.difference_update(range(200))
    sets += [frozenset((member, 0.5) for member in members) for members in sets]

    def model(parameters, seed):
        literal = {8, 0, 16, 24, 3, 32}
        return {"y": hash(tuple(tuple(members) for members in [*sets, literal]))}

    assert on_a_worker(model) == model({}, 0)


LOOKUPS = """
    import functools, importlib, math, operator, sys, threading
    import deme, helper

    G, LOCK, NAMES = 3, threading.Lock(), {"north", "south", "east", "west"}
    helper.K = 5

    @functools.singledispatch
    def size(value): return 1
    @size.register
    def _(value: list): return sum(map(size, value))

    class Box:
        @functools.cached_property
        def side(self): return 4
        @functools.singledispatchmethod
        def fit(self, value): return 0
        @fit.register
        def _(self, value: int): return value

    def decorated(p, seed): return {"y": Box().side + Box().fit(2) + size([0, [0, 0]])}
    def evaluated(p, seed): return {"y": eval(p["sum"])}
    def looked_up(p, seed): return {"y": globals()["G"]}
    def by_module(p, seed): return {"y": getattr(sys.modules[__name__], "G")}
    def imported(p, seed): return {"y": importlib.import_module("late").K}
    def chosen(p, seed): return {"y": operator.attrgetter(p["k"])(importlib.import_module(p["m"]))}
    def queried(p, seed):
        import pandas
        return {"y": len(pandas.DataFrame({"a": range(5)}).query("a < @G"))}

    def main():
        functions = [decorated, evaluated, looked_up, by_module, imported, chosen, queried]
        given = {"sum": "math.floor(G * Box().side) + size([0])", "m": "helper", "k": "K"}
        study = {"program": {"parameters": given}, "sweep": {"program.function": functions}}
        print(*(int(y) for y in deme.run(study, "out", resume=True).runs.y))
        print(*(function(given, 0)["y"] for function in functions))
    main()
"""


def test_a_script_may_look_names_up_as_it_runs():
    write("code/helper.py", "K = 1")
    write("code/late.py", "K = 7")
    for seed in "12":
        ran = python(write("code/script.py", LOOKUPS), env=os.environ | {"PYTHONHASHSEED": seed})
        assert ran.stdout == "9 13 3 3 7 5 3\n" * 2, ran.stderr


def test_a_notebooks_function_resumes_in_another_kernel():
    for kernel in (101, 202):
        cell = {"__name__": "__main__"}
        exec(compile(MODEL.strip(), f"/tmp/ipykernel_{kernel}/{kernel}.py", "exec"), cell)
        results = deme.run(
            study(cell["simulate"]) | {"replicates": kernel // 100}, "out", resume=True
        )
    assert list(results.runs.double) == [8, 8]


def test_a_python_that_cannot_load_it_says_why(monkeypatch):
    bare = write("bare", f'#!/bin/sh\nexec {sys.executable} -ES "$@"\n').absolute()
    bare.chmod(0o700)
    assert list(deme.run(study(lambda p, seed: {"y": 1}, python=bare)).runs.y) == [1, 1]
    with pytest.raises(deme.JobError, match="cannot load .*No module named 'numpy'"):
        deme.run(study(lambda p, seed: {"y": np.pi}, python=bare))
    monkeypatch.setattr(deme._pickling, "_PYTHON", "3.9")
    with pytest.raises(deme.JobError, match="the function is from Python 3.9"):
        deme.run(study(lambda p, seed: {}))


def test_a_script_that_is_named_needs_its_guard():
    call = "deme.run({'program': {'function': 'bare.py:f'}})"
    bare = python(write("bare.py", f"import deme\ndef f(p, seed): return {{}}\n{call}"))
    assert 'put that call under `if __name__ == "__main__":`' in bare.stderr


def test_a_missing_module_fails_the_job_with_its_name():
    with pytest.raises(deme.JobError, match="No module named 'no_such_lab'"):
        deme.run(study("no_such_lab.model:simulate"))
