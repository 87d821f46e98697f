"""The stand-in, under a package that is imported as Evolution Gym's is."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import BODY, python, waves, write

import deme
from deme.evogym._simulator_cpp import Camera, Sim, Viewer
from deme.gym import Simulator, get_full_connectivity

JOINS = get_full_connectivity(BODY)
HIDE_INSTALLED = "import sys; sys.path[:] = [p for p in sys.path if not p.endswith('-packages')]"


@pytest.fixture
def copied_evogym():
    write("project/evogym/__init__.py", "from evogym.simulator_cpp import Sim\n")
    write("project/evogym/simulator_cpp.py", "class Sim: ...\n")
    write(
        "project/evogym/envs/__init__.py",
        """
        import numpy, pkg_resources
        FILES = pkg_resources.resource_filename("evogym.envs", "sim_files")
        NUMBER = numpy.float
        """,
    )


def succeeded(*arguments, **options):
    done = python(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


FAMILY = """
import multiprocessing, subprocess, sys
{first}
import evogym

def engine():
    return evogym.Sim.__module__

if __name__ == "__main__":
    print(engine())
    for method in ("fork", "forkserver", "spawn"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(pool.apply(engine))
    code = "import evogym; print(evogym.Sim.__module__)"
    print(subprocess.check_output([sys.executable, "-c", code], text=True), end="")
"""


@pytest.mark.parametrize(
    ("first", "command"),
    [
        ("", ["-m", "deme.evogym", "family.py"]),
        ("", ["-m", "deme.evogym", "-m", "family"]),
        ("import deme.evogym; deme.evogym.install(); deme.evogym.install()", ["family.py"]),
    ],
)
def test_stands_in_for_every_kind_of_child(copied_evogym, first, command):
    write("project/family.py", FAMILY.format(first=first))
    assert succeeded(*command, cwd="project") == ["deme.evogym._sim"] * 5


def test_a_child_finds_the_deme_that_only_its_parent_had(copied_evogym, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    site = Path(deme.__file__).resolve().parents[1]
    script = write("project/family.py", FAMILY.format(first="import os; os.chdir(sys.path[0])"))
    assert succeeded("-m", "deme.evogym", script.resolve(), cwd=site) == ["deme.evogym._sim"] * 5


@pytest.mark.parametrize(
    "start", [["-O", "-m", "deme.evogym"], ["-Omdeme.evogym"], ["-Om", "deme.evogym.__main__"]]
)
def test_a_script_sees_what_it_would_under_python(start, monkeypatch):
    write("site/sitecustomize.py", "NOTE = 'own'\n")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()), prepend=os.pathsep)
    write(
        "project/show.py",
        """
        import sitecustomize, sys
        print(__name__, __file__, sys.argv, sys.path, sys.flags, sitecustomize.NOTE)
        print("numpy" in sys.modules)
        sys.exit(7)
        """,
    )
    arguments = ["project/show.py", "-m", "--help"]
    ours, plain = python(*start, *arguments), python("-O", *arguments)
    assert (ours.returncode, ours.stdout, ours.stderr) == (7, plain.stdout, "")


def test_lends_what_new_numpy_and_setuptools_lack(copied_evogym):
    write(
        "project/old.py",
        """
        import importlib.util, evogym.envs
        left = importlib.util.find_spec("pkg_resources")
        print(evogym.envs.FILES, evogym.envs.NUMBER is float, left)
        """,
    )
    code = f"import deme.evogym._sim; {HIDE_INSTALLED}; import old"
    folder = Path("project/evogym/envs/sim_files").resolve()
    assert succeeded("-m", "deme.evogym", "-c", code, cwd="project") == [f"{folder} True None"]


def test_names_the_command_that_gets_missing_files():
    Path("evogym").mkdir()
    done = python("-m", "deme.evogym", "-c", f"{HIDE_INSTALLED}; from evogym import EvoSim")
    assert done.returncode == 1
    assert "-m pip install --no-deps" in done.stderr and "evogym==2.0.0" in done.stderr


def test_never_runs_on_the_other_engine_unnoticed(copied_evogym):
    late = python("-c", "import evogym, deme.evogym; deme.evogym.install()", cwd="project")
    assert "call install() before importing evogym" in late.stderr
    ignoring = python("-E", "-m", "deme.evogym", "x.py", cwd=Path(deme.__file__).parents[1])
    assert "without -E" in ignoring.stderr


def robot_sim():
    sim = Sim()
    sim.init(10, 10)
    sim.read_robot_from_array(BODY, JOINS, "robot", 1, 1)
    # Evolution Gym passes any bits as the connections of one cell.
    sim.read_object_from_array([[5]], [[np.nan], [1e300]], "post", 1, 0)
    return sim


def test_sim_is_the_simulator_in_evolution_gyms_terms():
    sim, simulator = robot_sim(), Simulator()
    simulator.add("robot", BODY, 1, 1)
    simulator.add("post", [[5]], 1, 0)
    indices = sim.get_indices_of_actuators("robot")
    assert indices.tolist() == [[0, 2, 3, 5]]
    for step, row in enumerate(waves(BODY, 10)):
        rows = np.stack([indices[0], row], axis=1)
        sim.set_action("robot", rows[::-1] if step % 2 else rows)
        assert sim.step() is False
        simulator.step({"robot": row})
    sim.translate_object(0.5, 0.25, "post")
    simulator.move("post", 0.5, 0.25)
    np.testing.assert_array_equal(sim.pos_at_time(10), simulator.positions().T)
    np.testing.assert_array_equal(
        sim.object_vel_at_time(4, "robot"), simulator.velocities("robot", 4).T
    )
    assert sim.object_orientation_at_time(7, "robot") == simulator.orientation("robot", 7)
    sim.revert(3)
    simulator.go_back(3, exact=False)
    sim.step()
    simulator.step()
    np.testing.assert_array_equal(sim.pos_at_time(sim.get_time()), simulator.positions().T)


def test_reads_an_object_file():
    sim = Sim()
    sim.read_robot_from_file(
        write("a.rob", "3 2\n3 1 4\n4 0 3\n0 1\n1 2\n0 3\n2 5\n"), "robot", 1, 1
    )
    np.testing.assert_array_equal(sim.pos_at_time(0), robot_sim().object_pos_at_time(0, "robot"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda sim: sim.set_action("post", np.zeros((0, 2))), 'no robot is named "post"'),
        (lambda sim: sim.set_action("robot", [[0, 1]]), "action of each muscle"),
        (lambda sim: sim.set_action("robot", [[0, 1]] * 4), "action of each muscle"),
        (lambda sim: sim.set_action("robot", [[i, np.inf] for i in (0, 2, 3, 5)]), "finite"),
        (lambda sim: sim.revert(1), "from 0 to 0"),
        (lambda sim: sim.pos_at_time(-1), "from 0 to 0"),
        (lambda sim: sim.object_pos_at_time(0, "box"), 'no object is named "box"'),
        (lambda sim: sim.translate_object(np.nan, 0, "robot"), "within"),
        (lambda sim: sim.read_object_from_array(BODY, JOINS.T, "box", 5, 5), "two rows"),
        (lambda sim: sim.read_object_from_array(BODY, JOINS * np.nan, "box", 5, 5), "index"),
        (lambda sim: sim.read_object_from_array(BODY, JOINS, "box", np.nan, 5), "within"),
        (lambda sim: sim.read_object_from_file("none", "box", 5, 5), "none: No such file"),
        (lambda sim: sim.read_object_from_file(write("a", "2 2 1"), "box", 5, 5), "a: expected"),
        (lambda sim: Camera(True).set_resolution(0, 5), "from 1 to 8192"),
        (lambda sim: Viewer(sim).render(None), "expected a Camera"),
        (lambda sim: Viewer(None), "expected a Sim"),
    ],
)
def test_wrong_input_raises(call, message):
    with pytest.raises(deme.InputError, match=message):
        call(robot_sim())


def aimed_camera(renders_to_image):
    camera = Camera(renders_to_image)
    camera.set_pos(0.25, 0.15)
    camera.set_size(0.6, 0.4)
    camera.set_resolution(120, 40)
    return camera


def test_a_camera_draws_each_layer_in_its_place():
    viewer, camera = Viewer(robot_sim()), aimed_camera(True)

    def colour(x, y, **hidden):
        viewer.render(camera, **hidden)
        return tuple(np.array(camera.get_image()).reshape(40, 120, 3)[y, x])

    # Evolution Gym's colours for the background, a rigid cell, a vertical muscle and the grid.
    assert colour(3, 2) == (244, 245, 247) and colour(3, 2, hide_background=True) == (255,) * 3
    assert colour(60, 10) == (38, 38, 38) and colour(60, 10, hide_boxels=True) == colour(3, 2)
    assert colour(80, 10) == (109, 175, 214)
    assert colour(9, 2) == (204,) * 3 and colour(9, 2, hide_grid=True) == colour(3, 2)
    assert colour(90, 10) != colour(90, 10, hide_edges=True) == colour(3, 2)


def test_without_a_display_a_window_is_only_a_warning(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    viewer = Viewer(robot_sim())
    with pytest.warns(RuntimeWarning, match="deme shows no window"):
        viewer.show_debug_window()
    viewer.render(aimed_camera(False))
    viewer.close()


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_a_window_shows_the_picture():
    pytest.importorskip("tkinter")
    # The server keeps its screen in a file, which ends with rows of blue, green, red and 0.
    server = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "200x100x24",
        "-fbdir",
        ".",
    ]
    code = f"""if True:
        import sys, time
        sys.path.insert(0, {str(Path(__file__).parent)!r})
        from test_evogym import *
        viewer = Viewer(robot_sim())
        viewer.show_debug_window()
        for _ in range(3000):
            viewer.render(aimed_camera(False))
            x, y = viewer.get_debug_window_pos()
            screen = np.fromfile("Xvfb_screen0", np.uint8)[-80000:].reshape(100, 200, 4)
            if screen[y + 10, x + 80, 2::-1].tolist() == [109, 175, 214]:
                print("shown")
                break
            time.sleep(0.01)
        viewer.close()
    """
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as display:
        try:
            number = display.stdout.readline().strip()
            assert succeeded("-c", code, env=os.environ | {"DISPLAY": f":{number}"}) == ["shown"]
        finally:
            display.terminate()
