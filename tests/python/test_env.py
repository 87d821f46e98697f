import copy
import json
import pickle
import random
import shutil

import gymnasium
import numpy as np
import program
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import BODY, REFERENCE, ROOT, body_of, python, waves, write, write_worlds

import deme.gym

pytestmark = pytest.mark.filterwarnings("ignore:.*(out of date|symmetric and normalized)")


def make(task="Walker-v0", body=BODY, **arguments):
    return gymnasium.make(f"deme/{task}", body=body, **arguments)


def test_the_tasks_and_their_limits_are_the_commands():
    listed = {task["name"]: task["steps"] for task in program.run_json("tasks")}
    specs = [spec for spec in gymnasium.registry.values() if spec.namespace == "deme"]
    assert {spec.id.removeprefix("deme/"): spec.max_episode_steps for spec in specs} == listed
    assert len(listed) == 32


@pytest.mark.parametrize("task", deme.gym.TASKS)
def test_every_task_passes_gymnasiums_check(task, worlds):
    check_env(make(task, worlds=worlds, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["task"])
def test_episodes_are_those_measured_on_evolution_gym(case):
    env = make(case["task"], body_of(case))
    start, _ = env.reset(options={"draws": case.get("draws", [])})
    steps = [env.step(case["cycle"][step % len(case["cycle"])]) for step in range(case["steps"])]
    observation, _, terminated, *_ = steps[-1] if steps else (start, 0, False)
    assert terminated == case["ended"]
    errors = np.append(observation - case["observation"], sum(s[1] for s in steps) - case["score"])
    errors = np.sort(np.abs((errors + np.pi) % (2 * np.pi) - np.pi))
    # Rounding decides the last hundredth of an orientation, and so of Flipper's score.
    assert errors[-3] < 1e-6
    assert errors[-1] < 0.01


def test_spaces_are_evolution_gyms():
    env = make("Carrier-v0", [[3, 3, 3], [3, 0, 4]])
    assert env.action_space == gymnasium.spaces.Box(0.6, 1.6, (5,), np.float64)
    assert env.observation_space == gymnasium.spaces.Box(-100, 100, (30,), np.float64)


def test_one_line_imports_and_makes_it():
    code = "import gymnasium; print(gymnasium.make('deme.gym:deme/Walker-v0', body=[[3]]).spec.id)"
    assert python("-c", code).stdout == "deme/Walker-v0\n"


@pytest.mark.parametrize("limit", [None, 520])
def test_the_step_limit_truncates_and_can_be_raised(limit):
    env = make(max_episode_steps=limit)
    env.reset()
    steps = [env.step(row) for row in waves(BODY, limit or 500)]
    assert [step[2:4] for step in steps[-2:]] == [(False, False), (False, True)]
    assert steps[-1][1] != 0


def test_a_seed_decides_the_draws_of_all_episodes_after_it():
    def starts(seed):
        env = make("Catcher-v0")
        return [tuple(env.reset(seed=None if episode else seed)[0]) for episode in range(6)]

    assert starts(3) == starts(3) != starts(4)
    assert len(set(starts(3))) > 1
    assert starts(None) != starts(None)


@pytest.mark.parametrize("task", ["Catcher-v0", "UpStepper-v0"])
def test_a_pickle_carries_on_in_the_middle_of_an_episode_without_its_files(task, tmp_path):
    env = make(task, worlds=write_worlds(tmp_path / "worlds"), render_mode="rgb_array")
    env.reset(seed=5)
    env.reset()
    for row in waves(BODY, 15):
        env.step(row)
    shutil.rmtree("worlds")
    courses = [
        ([one.step(row)[0] for row in waves(BODY, 5)], one.render(), one.reset()[0])
        for one in (pickle.loads(pickle.dumps(env)), copy.deepcopy(env), env)
    ]
    np.testing.assert_equal(courses[0], courses[2])
    np.testing.assert_equal(courses[1], courses[2])


def test_a_picture_shows_the_robots_materials_as_they_move():
    palette = json.loads((ROOT / "core/models/creatures/palette.json").read_text())["materials"]
    env = make(render_mode="rgb_array", render_options={"width": 400, "hide_grid": True})
    env.reset()
    first = env.render()
    assert (first.shape, first.dtype) == ((200, 400, 3), np.uint8)
    shown = [(first == list(bytes.fromhex(code[1:]))).all(axis=2).sum() for code in palette[1:5]]
    assert [pixels > 20 for pixels in shown] == [True, False, True, True]
    env.step(waves(BODY)[0])
    assert (env.render() != first).any()


def test_worlds_are_found_in_an_installed_evogym(tmp_path, monkeypatch):
    with pytest.raises(deme.InputError, match="^worlds: UpStepper-v0 needs the file"):
        make("UpStepper-v0")
    write("packages/evogym/__init__.py", "raise ImportError")
    write_worlds(tmp_path / "packages/evogym/envs/sim_files")
    monkeypatch.syspath_prepend(tmp_path / "packages")
    make("UpStepper-v0").reset()
    assert deme.run({"evolution": {"task": "Hurdler-v0", "population": 4, "generations": 1}}).digest
    monkeypatch.setenv("DEME_WORLDS", "elsewhere")
    with pytest.raises(deme.InputError, match="elsewhere/UpStepper-v0.json"):
        make("UpStepper-v0")
    write("elsewhere/UpStepper-v0.json", "{}")
    with pytest.raises(deme.InputError, match="^elsewhere/UpStepper-v0.json"):
        make("UpStepper-v0")


def test_worlds_that_would_have_no_effect_are_refused():
    floor = {"new_object_1": {"indices": list(range(100)), "types": [5] * 100}}
    write("stock/Walker-v0.json", json.dumps({"grid_width": 100, "objects": floor}))
    make(worlds="stock")
    write("edited/Walker-v0.json", json.dumps({"grid_width": 50, "objects": floor}))
    for task, worlds, message in [
        ("Walker-v0", "edited", "edited/Walker-v0.json: differs .* give it as `world`"),
        ("Catcher-v0", "edited", "edited/Walker-v0.json: differs .* give it as `world`"),
        ("Walker-v0", "edited/Walker-v0.json", "is a file.* give it as `world`"),
        ("Hurdler-v0", "edited/Walker-v0.json", "is a file.* give it as `world`"),
        ("Walker-v0", "nowhere", "worlds: there is no folder `nowhere`"),
    ]:
        with pytest.raises(deme.InputError, match=message):
            make(task, worlds=worlds)
        with pytest.raises(deme.InputError, match=message):
            deme.run({"evolution": {"task": task, "worlds": worlds, "generations": 0}})


def test_a_generator_that_is_set_after_a_reset_decides_the_next_episodes():
    def first_observations(env):
        return [env.reset()[0] for _ in range(4)]

    fresh, used = make("Catcher-v0"), make("Catcher-v0")
    used.reset(seed=3)
    fresh.unwrapped.np_random = np.random.default_rng(8)
    used.unwrapped.np_random = np.random.default_rng(8)
    expected = first_observations(fresh)
    np.testing.assert_equal(first_observations(used), expected)
    used.np_random.bit_generator.state = np.random.default_rng(8).bit_generator.state
    np.testing.assert_equal(first_observations(used), expected)
    assert len({observation.tobytes() for observation in expected}) > 1


@pytest.mark.parametrize("shape", [(1, 4), (4, 1), (1, 1, 4)])
def test_an_action_may_have_the_axes_of_a_batch_of_one(shape):
    env, other = make(), make()
    env.reset()
    other.reset()
    for action in waves(BODY, 3):
        np.testing.assert_equal(env.step(action.reshape(shape)), other.step(action))


def test_pythons_seed_gives_the_bodies_that_evolution_gym_samples():
    def digits(*arguments):
        return "|".join("".join(map(str, row)) for row in deme.gym.sample_robot(*arguments)[0])

    # Measured on Evolution Gym 2.0.0.
    random.seed(0)
    assert [digits((5, 5)), digits((5, 5)), digits((2, 4), [1, 0, 2, 3, 1])] == [
        "33001|03012|41032|04434|03421",
        "31001|40121|31422|12020|00221",
        "0344|3443",
    ]


def test_connections_must_join_all_neighbours():
    joints = deme.gym.get_full_connectivity([[3, 3, 3], [3, 0, 4]])
    assert joints.tolist() == [[0, 0, 1, 2], [1, 3, 2, 5]]  # As Evolution Gym gives them.
    make(connections=joints)
    make(connections=joints[::-1, ::-1])
    make(body=[[3]], connections=deme.gym.get_full_connectivity([[3]]))
    with pytest.raises(deme.InputError, match="cells 2 and 5 are neighbours but not joined"):
        make(connections=joints[:, :-1])
    with pytest.raises(deme.InputError, match="joins cells 3 and 5"):
        make(connections=np.hstack([joints, [[3], [5]]]))


def test_sampled_robots_are_valid_and_follow_their_seed():
    robots = [deme.gym.sample_robot((4, 5), rng=seed) for seed in range(30)]
    for body, connections in robots:
        make(body=body, connections=connections)
    assert len({body.tobytes() for body, _ in robots}) == 30
    np.testing.assert_equal(deme.gym.sample_robot((4, 5), rng=0), robots[0])
    assert (deme.gym.sample_robot((2, 3), [0, 0, 0, 0, 1])[0] == 4).all()
    with pytest.raises(deme.InputError, match="^pd: "):
        deme.gym.sample_robot((2, 3), [1, 1, 1, 0, 0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"body": None}, "^body: expected an array of numbers"),
        ({"body": [["3"]]}, "^body: expected numbers"),
        ({"body": [3, 3]}, "^body: expected a 2-D array"),
        ({"body": [[3, 3], [3]]}, "^body: "),
        ({"body": np.empty((0, 3))}, "^body: the body is empty"),
        ({"body": [[3, np.nan]]}, "^body: must be finite"),
        ({"body": [[3, 2.5]]}, "^body: row 1, column 2"),
        ({"body": [[3, 259]]}, "^body: row 1, column 2"),
        ({"body": [[1, 2]]}, "^body: .*no muscle"),
        ({"body": [[3, 0, 3]]}, "^body: .*joined"),
        ({"body": np.full((11, 2), 3)}, "^body: .*1 to 10"),
        ({"task": "Climber-v0", "body": np.full((9, 9), 3)}, "^body: .*does not fit"),
        ({"connections": 5}, "^connections: "),
        ({"connections": np.zeros((3, 3))}, "^connections: expected two rows"),
        ({"render_mode": "img", "render_options": {"width": 10**6}}, "^render_options.width: "),
        ({"render_options": {"width": 100}}, "^render_options: .*`render_mode`"),
        ({"render_mode": "img", "render_options": {"hide_edges": True}}, "^render_options.hide_e"),
        ({"render_options": {"colour": 1}}, "^render_options.colour: "),
    ],
)
def test_wrong_arguments_are_named(arguments, message):
    with pytest.raises(deme.InputError, match=message):
        make(**arguments)


def test_a_wrong_action_is_refused_and_changes_nothing():
    env, other = make(), make()
    env.reset()
    other.reset()
    for action in (None, "1111", [1] * 3, [1] * 5, [[1] * 2] * 2, [1, 1, 1, np.nan], [1j] * 4, {}):
        with pytest.raises(deme.InputError, match="^action: "):
            env.unwrapped.step(action)
    with pytest.raises(deme.InputError, match="^options.draws: "):
        env.reset(options={"draws": [1]})
    strided = np.full(8, 1e30, dtype=np.float32)[::2]
    np.testing.assert_equal(env.step(strided), other.step([1.6] * 4))
