import copy
import json

import gymnasium
import numpy as np
import pytest
from helpers import BODY, waves, write

import deme
from deme.gym import Simulator, get_full_connectivity

FLOOR = np.full((1, 100), 5)


def on_floor(body=BODY, x=1, y=1, connections=None):
    sim = Simulator()
    sim.add("ground", FLOOR, 0, 0)
    sim.add("robot", body, x, y, connections)
    return sim


def without(body, *cuts):
    return np.array([pair for pair in get_full_connectivity(body).T if tuple(pair) not in cuts]).T


def test_moves_as_a_task_does():
    env = gymnasium.make("deme/Walker-v0", body=BODY)
    env.reset()
    sim = on_floor()
    for row in waves(BODY):
        observation = env.step(row)[0]
        assert sim.step({"robot": row}) is None
    shape = sim.positions("robot") - sim.positions("robot").mean(axis=0)
    expected = [*sim.velocities("robot").mean(axis=0), *shape.T.flat]
    np.testing.assert_allclose(observation, expected, atol=1e-12)
    assert sim.time == 40


def test_falls_against_drag_as_in_closed_form():
    sim = Simulator()
    sim.add("box", [[2]], 0.25, 50)
    for _ in range(20):
        sim.step()
    speed = 1100 * (1 - np.exp(-0.1 * 0.06))
    np.testing.assert_allclose(sim.velocities("box"), [[0, -speed]] * 4, atol=1e-9)
    start = [[0.025, 5.1], [0.125, 5.1], [0.125, 5], [0.025, 5]]
    np.testing.assert_allclose(sim.positions("box", 0)[sim.corners("box")[0]], start)


SQUARE = np.array([[3, 4, 3], [4, 1, 4], [3, 2, 3]])
LARGE = 1 + np.arange(12 * 13).reshape(12, 13) % 4
# A body, its cuts and the reach of its actions. Then, as measured on Evolution Gym after 20 calls
# of `step`: its time, the number of the body's points, and the place of the last.
MEASURED = {
    "slit": (SQUARE, [(6, 7)], 1, (20, 17, 0.8314919755, 0.1336673787)),
    "notch": (SQUARE, [(0, 3), (5, 8)], 1, (20, 18, 0.8130100675, 0.1344865706)),
    "tangled": (SQUARE, [(0, 1)], 1, (20, 18, 0.8061724568, 0.0999891695)),
    "large": (LARGE, [], 1, (20, 182, 1.8493247499, 0.1048668692)),
    "anchored": (np.array([[5, 3, 4], [0, 4, 3]]), [], 1, (20, 11, 0.8730347095, 0.1404189189)),
    "collapsing": (np.array([[3] * 4, [4] * 4]), [], 7, (11, 15, 0.8070876693, 0.3840341164)),
}


def driven(body, reach):
    muscles = np.count_nonzero((body == 3) | (body == 4))
    return 1.1 + reach * 0.5 * np.sin(np.arange(20)[:, np.newaxis] / 3 + np.arange(muscles))


@pytest.mark.parametrize("case", MEASURED)
def test_agrees_with_evolution_gym(case):
    body, cuts, reach, (time, points, *last) = MEASURED[case]
    sim = on_floor(body, 5.5, 1, without(body, *cuts))
    endings = [sim.step({"robot": row}) for row in driven(body, reach)]
    assert (sim.time, endings.count("collapsed")) == (time, 20 - time)
    assert len(sim.positions("robot")) == points
    np.testing.assert_allclose(sim.positions("robot")[-1], last, rtol=0, atol=1e-8)


def test_going_back_repeats_the_past_and_undoes_later_moves():
    sim = on_floor()
    actions = waves(BODY)
    for step, row in enumerate(actions):
        if step == 15:
            sim.move("robot", 0.01, -0.005)
        sim.step({"robot": row})
    course = [sim.positions(time=time) for time in range(41)]
    sim.move("ground", 1, -1)
    np.testing.assert_array_equal(sim.positions("ground"), sim.positions("ground", 39) + [1, -1])
    sim.go_back(15)
    with pytest.raises(deme.InputError, match="time: must be from 0 to 15"):
        sim.positions(time=16)
    for time in range(15, 40):
        sim.step({"robot": actions[time]})
        np.testing.assert_array_equal(sim.positions(), course[time + 1])


def test_a_move_and_a_return_agree_with_evolution_gym():
    sim = on_floor(SQUARE, 5.5, 1)
    for step, row in enumerate(driven(SQUARE, 1)):
        sim.step({"robot": row})
        if step == 5:
            sim.move("robot", 0.02, -0.004)
        if step == 14:
            sim.go_back(9, exact=False)
    np.testing.assert_allclose(
        sim.positions("robot")[-1], [0.8512703782, 0.1220745544], rtol=0, atol=1e-8
    )


def test_a_copy_is_refused_rather_than_shared():
    with pytest.raises(TypeError, match="go_back"):
        copy.copy(Simulator())


def test_an_object_may_come_late_and_nothing_need_move():
    sim = Simulator()
    assert sim.step() is None and sim.positions().shape == (0, 2)
    sim.add("held", [[5, 3, 5]], 0, 0)
    assert sim.step({"held": [1.5]}) is None
    sim.add("box", [[2, 2]], 0, 9)
    sim.step()
    assert sim.positions("box")[0, 1] < sim.positions("box", 0)[0, 1] == pytest.approx(1)
    np.testing.assert_array_equal(sim.positions("held"), sim.positions("held", 0))
    sim.go_back()
    assert not sim.velocities().any()


@pytest.mark.parametrize("action", [1e30, 1e308, -1e308])
def test_a_divergence_is_undone(action):
    sim = on_floor()
    assert sim.step({"robot": [action] * 4}) == "diverged"
    assert sim.step({"robot": [1] * 4}) is None
    calm = on_floor()
    calm.step()
    np.testing.assert_array_equal(sim.positions(), calm.positions())


def test_a_world_file_may_have_cuts_and_robots():
    # Cell 5 is the top left one of four, and is cut from the one below it.
    neighbours = {"1": [2], "2": [1, 6], "5": [6], "6": [2, 5]}
    robot = {"indices": [1, 2, 5, 6], "types": [1, 2, 3, 4], "neighbors": neighbours}
    world = {"grid_width": 4, "grid_height": 2, "objects": {"robot": robot}}
    body = np.array([[3, 4], [1, 2]])
    expected = Simulator()
    expected.add("robot", body, 1, 0, without(body, (0, 2)))
    for sim in (Simulator(world), Simulator(write("world.json", json.dumps(world)))):
        assert (sim.names, sim.muscles("robot")) == (["robot"], 2)
        np.testing.assert_array_equal(sim.corners("robot"), expected.corners("robot"))
        np.testing.assert_array_equal(sim.positions(), expected.positions())
    neighbours |= {"5": [], "6": [2]}
    with pytest.raises(deme.InputError, match='world.json: object "robot": .* not all joined'):
        Simulator(write("world.json", json.dumps(world)))


def test_a_picture_shows_the_view():
    sim = Simulator()
    sim.add("post", [[5], [5]], 3, 1)
    picture = sim.render((0.5, 0.2), (1, 0.8), (200, 80))
    assert picture.shape == (80, 200, 3) and picture.dtype == np.uint8
    rows, columns = np.nonzero(picture.max(axis=2) < 60)
    np.testing.assert_allclose([columns.min(), columns.max()], [60, 79], atol=1)
    np.testing.assert_allclose([rows.min(), rows.max()], [30, 49], atol=1)
    for size in (1e-300, 1e6):
        assert sim.render((0.35, 0.15), (size, size), (9, 9)).shape == (9, 9, 3)


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("add", ("robot", [[2]], 20, 5), "already one of that name"),
        ("add", ("new", [[2]], 1, 1), 'overlaps "robot"'),
        ("add", ("new", [[0]], 20, 5), "no cells"),
        ("add", ("new", np.zeros((0, 3)), 20, 5), "no cells"),
        ("add", ("new", [[2, 0, 2]], 20, 5), "not all joined"),
        ("add", ("new", [[2, 6]], 20, 5), "from 0 to 5, not 6"),
        ("add", ("new", [[2.5]], 20, 5), "from 0 to 5, not 2.5"),
        ("add", ("new", [2], 20, 5), "body: expected a 2-D array"),
        ("add", ("new", np.ones((1, 1001)), 0, 9), "at most 1000 rows and columns"),
        ("add", ("new", np.ones((150, 150)), 0, 9), "20000 cells in all"),
        ("add", ("new", [[2]], 1e300, 5), "within 100000 voxels"),
        ("add", ("new", [[2]], "left", 5), "x: expected numbers"),
        ("add", ("new", [[2, 2]], 20, 5, [[0], [2]]), "2 is not the index of a filled cell"),
        ("add", ("new", [[2, 2], [2, 2]], 20, 5, [[1], [2]]), "1 and 2 are not neighbours"),
        ("add", ("new", [[2, 2]], 20, 5, [[0, 1]]), "connections: expected the shape"),
        ("step", ([1, 1, 1, 1],), "actions: expected a dict"),
        ("step", ({"robot": [1.5] * 3},), "actions.robot: expected the shape"),
        ("step", ({"robot": [np.nan] * 4},), "must be finite"),
        ("step", ({"robot": [1.5] * 4, "ground": []},), '"ground" is not a robot'),
        ("positions", ("nobody",), 'no object is named "nobody"'),
        ("velocities", ("robot", -1), "time: must be from 0 to 0"),
        ("orientation", (None,), "name: expected text"),
        ("move", ("robot", 1e9, 0), "within 100000 voxels"),
        ("move", ("robot", np.nan, 0), "dx: must be finite"),
        ("go_back", (0.5,), "time: expected a whole number"),
        ("render", ((0, 0), (0, 1)), "size must be positive"),
        ("render", ((0, 0), (1, 1), (10**6, 5)), "pixels: must be from 1 to 8192"),
    ],
)
def test_wrong_input_is_refused_and_changes_nothing(method, arguments, message):
    sim, untouched = on_floor(), on_floor()
    with pytest.raises(deme.InputError, match=message):
        getattr(sim, method)(*arguments)
    sim.step()
    untouched.step()
    np.testing.assert_array_equal(sim.positions(), untouched.positions())
