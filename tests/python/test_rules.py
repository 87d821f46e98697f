"""A task of one's own, in environments and on the command line."""

import json
import pickle

import gymnasium
import numpy as np
import program
import pytest
from helpers import BODY, waves, write

import deme.gym

pytestmark = pytest.mark.filterwarnings("ignore:.*(out of date|symmetric and normalized)")

# A floor with a step, and a block on that.
WORLD = {
    "grid_width": 20,
    "objects": {
        "ground": {"indices": [*range(20), *range(30, 40)], "types": [5] * 30},
        "block": {"indices": [52], "types": [1]},
    },
}
RULES = {
    "steps": 30,
    "start": [2, 3],
    "senses": ["robot.x", "robot.y", "block.offset", "floor"],
    "sight": 1,
    "constants": {"cost": 0.25},
    "reward": "delta(robot.x) - cost * effort",
    "endings": [],
    "measures": {"peak": "highest(robot.y)", "work": "total(effort)"},
}


def make(task="Walker-v0", **arguments):
    return gymnasium.make(f"deme/{task}", body=BODY, **arguments)


def length_of_episode(env):
    env.reset()
    still = np.ones(env.action_space.shape)
    return next(n for n in range(1, 2000) if np.all(env.step(still)[3]))


def test_rewards_and_measures_are_what_numpy_makes_of_the_observations():
    env = make(world=write("step.json", json.dumps(WORLD)), rules=RULES)
    start, _ = env.reset()
    np.testing.assert_allclose(start[:4], [0.35, 0.4, 0.9, -0.15], atol=1e-12)
    assert (len(start[4:]), min(start[4:])) == (3, pytest.approx(0.3))
    actions = 1.2 * waves(BODY, 30)
    observations, rewards, _, truncated, infos = zip(*map(env.step, actions), strict=True)
    x, y = np.array([start, *observations]).T[:2]
    effort = np.abs(actions.clip(0.6, 1.6) - 1).mean(axis=1)
    np.testing.assert_allclose(rewards, np.diff(x) - 0.25 * effort, atol=1e-14)
    assert infos[-1]["measures"] == pytest.approx({"peak": y[1:].max(), "work": effort.sum()})
    assert truncated == (False,) * 29 + (True,)


@pytest.mark.parametrize(
    ("arguments", "length"),
    [
        ({"rules": {"steps": 7}}, 7),
        ({"rules": {"steps": 530}}, 530),
        ({"rules": {"steps": 530}, "max_episode_steps": 510}, 510),
        ({"rules": {"reward": 1}}, 500),
    ],
)
def test_its_steps_replace_the_registered_limit(arguments, length):
    assert length_of_episode(make(**arguments)) == length
    for mode in ("vector_entry_point", "sync"):
        envs = gymnasium.make_vec("deme/Walker-v0", 1, mode, body=BODY, **arguments)
        assert length_of_episode(envs) == length


def test_a_vector_steps_as_gymnasiums_own_of_single_environments():
    rules = RULES | {"endings": [{"name": "tired", "when": "effort > 0.4", "bonus": -1}]}
    arguments = {"num_envs": 3, "body": BODY, "world": WORLD, "rules": rules}
    ours = gymnasium.make_vec("deme/Walker-v0", **arguments)
    theirs = gymnasium.make_vec("deme/Walker-v0", vectorization_mode="sync", **arguments)
    np.testing.assert_equal(ours.reset(seed=1), theirs.reset(seed=1))
    endings = set()
    for actions in np.random.default_rng(1).uniform(0.5, 1.7, (40, 3, 4)):
        step = ours.step(actions)
        np.testing.assert_equal(step, theirs.step(actions))
        endings.update(step[4].get("ending", ()))
    assert "tired" in endings


def test_a_pickle_holds_the_world_and_rules():
    world, rules = write("world.json", json.dumps(WORLD)), write("rules.yaml", json.dumps(RULES))
    env = make(world=world, rules=rules)
    env.reset()
    env.step(waves(BODY)[0])
    world.unlink()
    rules.unlink()
    copy = pickle.loads(pickle.dumps(env))
    np.testing.assert_equal(copy.step(waves(BODY)[1]), env.step(waves(BODY)[1]))


def test_rules_may_be_what_the_command_prints():
    for flags in ([], ["--json"]):
        printed = program.run("tasks", "HeightMaximizer-v0", *flags)
        env = gymnasium.make("deme/Walker-v0", body=BODY, rules=write("rules.txt", printed))
        stock = gymnasium.make("deme/HeightMaximizer-v0", body=BODY)
        assert env.reset()[0].shape == stock.reset()[0].shape
        action = waves(BODY)[0]
        assert env.step(action)[1] == pytest.approx(stock.step(action)[1], abs=1e-9)


def test_a_reward_without_a_number_raises_and_says_where():
    env = make(rules={"reward": "sqrt(2 - step)"})
    env.reset()
    assert [env.step(np.ones(4))[1] for _ in range(2)] == [1, 0]
    with pytest.raises(deme.InputError, match="rules.reward: column 1: the square .* at step 3"):
        env.step(np.ones(4))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rules": {"reward": "1 + efort"}}, "^rules.reward: column 5: unknown name `efort`"),
        ({"rules": {"rewards": "1"}}, "^rules.rewards: .*did you mean `reward`"),
        ({"rules": {"constants": {"cost": 1}}}, "^rules.constants.cost: no formula has it"),
        ({"rules": {"sight": 2}}, "^rules.sight: "),
        ({"rules": {"steps": 0}}, "^rules.steps: "),
        ({"rules": {"start": [1, 0]}}, "^body: .*does not fit"),
        ({"rules": {"start": 3}}, "^rules.start: expected two whole numbers"),
        ({"rules": {"endings": [{"name": "end"}]}}, "^rules.endings.0: needs the key `when`"),
        ({"rules": {"reward": abs}}, "^rules: expected numbers, texts"),
        ({"rules": {"steps": np.int64(-1)}}, "^rules.steps: "),
        ({"rules": 3}, "^rules: expected a dict or a path"),
        ({"world": "none.json"}, "none.json: cannot be read"),
        ({"task": "Pusher-v0", "world": WORLD}, '^world: .*needs an object named "package"'),
    ],
)
def test_wrong_rules_are_named(arguments, message):
    with pytest.raises(deme.InputError, match=message):
        make(**arguments)


@pytest.mark.parametrize("task", deme.gym.TASKS)
def test_the_printed_rules_of_a_task_are_that_task(task, worlds):
    shown = program.run_json("tasks", task)
    stock = make(task, worlds=worlds)
    # Another task can stand in, where the world is a file to which nothing is added.
    if shown["built_in"] or task == "Traverser-v0":
        own = make(task, worlds=worlds, rules=shown["rules"])
    else:
        own = make("Flipper-v0", world=worlds / f"{task}.json", rules=shown["rules"])
    observation, _ = stock.reset(seed=1)
    np.testing.assert_equal(own.reset(seed=1)[0], observation)
    for action in waves(BODY, 10):
        np.testing.assert_equal(own.step(action)[:4], stock.step(action)[:4])
    sizes = [part["size"].replace("2n", "24") for part in shown["observation"]]
    assert sum(map(int, sizes)) == len(observation)


def test_printed_rules_run_as_an_experiment_with_the_tasks_results():
    write("pasted.yaml", program.run("tasks", "flipper-v0"))
    small = {"evolution.population": 4, "evolution.generations": 1, "evolution.brain": "central"}
    pasted = deme.run("pasted.yaml", overrides=small)
    assert pasted.digest == deme.run({"evolution.task": "Flipper-v0"} | small).digest


def test_a_cluster_searches_under_them_as_one_machine_does(cluster):
    keys = {"task": "Walker-v0", "world": WORLD, "rules": RULES, "brain": "central"}
    experiment = {
        "evolution": keys | {"width": 3, "height": 2, "population": 6, "generations": 2},
        "sweep": {"evolution.rules.constants.cost": [0, 1]},
    }
    assert cluster.run(experiment).digest == deme.run(experiment).digest


def test_files_of_actions_may_be_batches_of_one_and_archives():
    actions = waves(BODY)
    np.save("body.npy", BODY)
    np.save("flat.npy", actions)
    np.save("rows.npy", actions[:, np.newaxis])
    np.save("columns.npy", np.asfortranarray(actions[..., np.newaxis]))
    np.savez("one.npz", actions)
    np.savez_compressed("named.npz", rewards=np.zeros(3), actions=actions[:, np.newaxis])
    arguments = ("evaluate", "body.npy", "--set", "evolution.task=Walker-v0", "--actions")
    files = ("flat.npy", "rows.npy", "columns.npy", "one.npz", "named.npz")
    scores = {program.run_json(*arguments, file)["fitness"] for file in files}
    assert scores == {deme.gym.evaluate("Walker-v0", BODY, actions)[0]}
