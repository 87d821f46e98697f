import json
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import program
import pytest
from helpers import BODY, ctrl_c_once, write

import deme.gym
from deme.gym import Creature, count_weights, evaluate, train

OTHER = [[4, 4, 0], [2, 3, 3]]
RULES = {"steps": 20, "measures": {"peak": "highest(robot.y)"}}
PPO = {"hidden_units": 4, "n_envs": 2, "n_steps": 8, "action_repeat": 2, "eval_steps": 64}


def briefly(bodies, task="Walker-v0", **arguments):
    return train(task, bodies, **{"steps": 128, "ppo": PPO, "rules": RULES} | arguments)


def assert_same(table, other):
    pd.testing.assert_frame_equal(table, other.reset_index(drop=True), check_exact=True)


@pytest.fixture(scope="module")
def parent():
    return briefly(BODY).creature[0]


def test_a_row_is_the_champion_of_the_commands_training():
    (row,) = briefly([BODY], "Catcher-v0", seed=5).itertuples()
    keys = {"task": "Catcher-v0", "algorithm": "ppo", "body": BODY.tolist(), "max_steps": 128}
    write("one.json", json.dumps({"seed": 5, "evolution": keys | {"ppo": PPO, "rules": RULES}}))
    program.run("run", "one.json", "--out", "out")
    row.creature.save("saved.json")
    assert Path("saved.json").read_text() == Path("out/champions/c0-r0-best.json").read_text()
    said = program.run_json("evaluate", "saved.json")
    assert row.score == pytest.approx(said["fitness"], rel=1e-6)
    assert (row.episode_score, row.steps, row.ending) == tuple(
        said[key] for key in ("episode_score", "steps", "ending")
    )
    assert row.training_steps == deme.open("out").runs.steps[0]


def test_it_learns_what_its_rules_pay_for():
    # A full muscle's effort is 0.6 a step, and one at rest has none.
    rules = {"steps": 20, "reward": "effort"}
    ppo = {"preset": "evogym", "hidden_units": 8, "n_steps": 32, "learning_rate": 0.01}
    assert train("Walker-v0", [[3]], 4000, rules=rules, ppo=ppo).score[0] > 0.3 * 20


def test_it_trains_for_about_the_steps_asked_for():
    table = briefly([[3]], steps=30_000, ppo={"hidden_units": 2}, rules={"steps": 20})
    assert 30_000 <= table.training_steps[0] < 36_000


def test_rows_depend_on_neither_batch_nor_threads_nor_jobs(parent, monkeypatch):
    bodies, parents = [BODY, OTHER, [[3]], OTHER], [None, parent, None, None]
    table = briefly(bodies, start_from=parents, threads=3)
    assert table.creature.nunique() == 4
    monkeypatch.setattr("deme.gym._train._MOST_BODIES_IN_JOB", 3)
    assert_same(table, briefly(bodies[::-1], start_from=parents[::-1], threads=1)[::-1])
    assert briefly(BODY, seed=2).creature[0] != table.creature[0] == parent


def test_a_cluster_gives_the_same_bits(cluster, parent, worlds):
    arguments = {"bodies": [OTHER, [[1]], BODY], "start_from": [parent, None, None]}
    assert_same(briefly(**arguments), briefly(**arguments, cluster=cluster))
    arguments = {"bodies": BODY, "task": "UpStepper-v0", "worlds": worlds}
    assert_same(briefly(**arguments), briefly(**arguments, cluster=cluster))
    assert cluster.jobs() == []


def test_a_child_starts_from_its_parents_weights(parent):
    parent.save("parent.json")
    still = PPO | {"learning_rate": 1e-12}
    child = briefly([OTHER], start_from="parent.json", ppo=still).creature[0]
    assert child.body.tolist() == OTHER
    # The last layer, and the size of the noise.
    last = (PPO["hidden_units"] + 2) * BODY.size
    np.testing.assert_allclose(child.weights[-last:], parent.weights[-last:], atol=1e-8)
    afresh = briefly([OTHER], ppo=still).creature[0]
    assert np.abs(afresh.weights[-last:] - parent.weights[-last:]).max() > 1e-4


def test_a_child_decides_as_often_as_its_parent_did(parent):
    ppo = {key: value for key, value in PPO.items() if key != "action_repeat"}
    table = briefly([OTHER, OTHER], start_from=[parent, None], ppo=ppo)
    assert [creature.weights[1] for creature in table.creature] == [2, 6]


def test_a_body_that_is_not_valid_has_an_error_and_stops_no_other(parent):
    bodies = [None, [[3, 0, 3]], BODY, [[3, 3], [3]], [[3]]]
    table = briefly(bodies, start_from=[None, None, None, None, parent])
    assert table.creature.tolist() == [None, None, parent, None, None]
    assert table.score.notna().tolist() == table.error.isna().tolist() == [0, 0, 1, 0, 0]
    assert "not all joined" in table.error[1]
    assert "has a policy for (2, 3)" in table.error[4]
    assert "no muscle" in briefly([[[1]]]).error[0]
    assert briefly([None, None]).error.notna().tolist() == [True, True]
    assert briefly([]).columns.tolist() == table.columns.tolist()


def test_rules_that_give_no_number_are_named():
    table = briefly([BODY, [[3]]], rules={"steps": 20, "reward": "sqrt(robot.width - 0.2)"})
    assert table.creature.notna().tolist() == [True, False]
    assert "reward" in table.error[1]


def test_a_policy_works_wherever_a_creature_does(cluster):
    rules = RULES | {"senses": ["velocity", "floor", "shape"], "sight": 1}
    write("rules.json", json.dumps(rules))
    table = pickle.loads(pickle.dumps(briefly([BODY, [[1]]], rules="rules.json")))
    creature, score = table.creature[0], table.episode_score[0]
    creature.save("saved.json")
    assert Creature("saved.json") == creature
    again = evaluate("Walker-v0", table.creature, rules=rules, details=True, cluster=cluster)
    np.testing.assert_equal(
        again[["score", "peak"]].values, table[["episode_score", "peak"]].values
    )

    brain = {"brain": "policy", "hidden_units": 4, "rules": rules}
    assert count_weights("Walker-v0", BODY, **brain) == len(creature.weights)
    assert evaluate("Walker-v0", BODY, weights=creature.weights, **brain) == [score]
    episode = {"task": "Walker-v0", "creature": creature, "rules": rules}
    assert deme.run({"episode": episode}).runs.score[0] == score
    search = {"start_from": creature, "population": 3, "generations": 0, "checks": False}
    assert deme.run({"evolution": search}).runs.best_fitness[0] >= np.float32(score)

    policy = creature.policy()
    env = gymnasium.make("deme/Walker-v0", body=creature.body, rules=rules)
    observation, total = env.reset()[0], 0
    for _ in range(20):
        observation, reward, *_ = env.step(policy(observation))
        total += reward
    assert total == pytest.approx(score, abs=1e-6)
    with pytest.raises(deme.InputError, match="^bodies: .*bred for the senses"):
        evaluate("Walker-v0", creature)
    with pytest.raises(deme.InputError, match="^weights: .*not those of a policy"):
        evaluate("Walker-v0", BODY, weights=0 * creature.weights, **brain)


def test_ctrl_c_leaves_no_job_behind(idle_cluster):
    with pytest.raises(KeyboardInterrupt), ctrl_c_once(idle_cluster.jobs):
        briefly(BODY, cluster=idle_cluster)
    assert idle_cluster.jobs() == []


def test_ctrl_c_leaves_no_folder_though_its_exception_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with (
        pytest.raises(KeyboardInterrupt) as kept,
        ctrl_c_once(lambda: any(tmp_path.glob("deme-*/results/checkpoint.db"))),
    ):
        briefly(BODY, steps=10**9, ppo=PPO | {"eval_steps": 1000}, threads=1)
    assert kept.tb is not None and not any(tmp_path.glob("deme-*"))


def test_wrong_input_is_named(parent):
    waves = {"task": "Walker-v0", "physics_version": 1, "body": [[3]], "brain": {}}
    waves["brain"]["weights"] = [0] * count_weights("Walker-v0", [[3]])
    write("waves.json", json.dumps(waves))
    write("two.json", json.dumps([waves, waves]))
    for arguments, message in [
        ({"steps": 0}, "^steps: "),
        ({"ppo": {"gama": 0.5}}, "^ppo.gama: .*gamma"),
        ({"ppo": {"gamma": 2}}, "^ppo.gamma: "),
        ({"ppo": 3}, "^ppo: expected a dict"),
        ({"bodies": [parent]}, "^bodies: .*start_from"),
        ({"start_from": [parent] * 2}, "^start_from: has 2 items for 1 bodies"),
        ({"start_from": [3]}, r"^start_from\[0\]: expected a creature"),
        ({"start_from": "missing.json"}, "missing.json"),
        ({"start_from": "waves.json"}, "^start_from: .*this brain is `waves`"),
        ({"start_from": "two.json"}, "^two.json: holds several"),
        ({"start_from": parent, "task": "Carrier-v0"}, "^start_from: .*senses of Walker-v0"),
        ({"start_from": parent, "ppo": {"hidden_units": 5}}, "^ppo.hidden_units: is 5"),
        ({"start_from": parent, "ppo": {"action_repeat": 3}}, "ppo.action_repeat to be 2$"),
        ({"rules": {"measures": {"error": "last(step)"}}}, "^rules.measures.error: "),
    ]:
        with pytest.raises(deme.InputError, match=message):
            briefly(**{"bodies": [BODY]} | arguments)
    with pytest.raises(deme.InputError, match="is JSON"):
        parent.save("robot.npz")
