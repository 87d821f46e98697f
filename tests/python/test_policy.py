"""The NumPy policy against deme's own, whose actions a trace recorded."""

import json
import shutil
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import program
import pytest
from helpers import python

import deme.gym
import deme.policy
from deme.policy import Policy

# Two of its cells meet only at a corner, and a corner of its grid has no point.
BODY = [[3, 4, 4, 0], [4, 0, 3, 1], [3, 3, 0, 4], [0, 2, 1, 3]]
STEPS = 24


def trained(task, rules=None, **ppo):
    ppo |= {"hidden_units": 6, "n_envs": 2, "n_steps": 8, "eval_steps": 16, "learning_rate": 0.03}
    settings = {"task": task, "algorithm": "ppo", "body": BODY, "generations": 0, "ppo": ppo}
    settings |= {"checks": False, "rules": {"steps": STEPS} | (rules or {})}
    return deme.run({"evolution": settings}, "out").folder / "champions/c0-r0-best.json"


def check_actions(file, rules=None):
    program.run("evaluate", file, "--trace", "trace.csv")
    trace = pd.read_csv("trace.csv")
    told = trace.filter(like="command_").to_numpy()[1:]
    assert len(told) > 8
    assert np.abs(told - 1).max() > 0.01
    policy = Policy(file)
    env = gymnasium.make(f"deme/{policy.task}", body=policy.body, rules=rules)
    for _ in range(2):
        observation, _ = env.reset(seed=1)
        for actions in told:
            np.testing.assert_allclose(policy(observation), actions, atol=2e-6, rtol=0)
            observation = env.step(actions)[0]
        policy.reset()


@pytest.mark.parametrize("preset", ["deme", "evogym"])
@pytest.mark.parametrize("task", ["Catcher-v0", "Flipper-v0", "BidirectionalWalker-v0"])
def test_it_acts_as_deme_does(task, preset):
    check_actions(trained(task, preset=preset))


@pytest.mark.parametrize(
    "senses",
    [
        ["floor", "max(robot.x, min(1, 2))", "robot.orientation", "shape", "'ground'.offset"],
        ["1 - robot.orientation", "velocity", "ceiling"],
    ],
)
def test_it_follows_senses_of_ones_own(senses):
    rules = {"senses": senses, "sight": 1}
    check_actions(trained("Walker-v0", rules), rules)


def test_it_waits_and_adds_its_network_to_each_act_of_a_routine():
    file = trained("Walker-v0")
    content = json.loads(Path(file).read_text())
    waves = np.random.default_rng(1).normal(0, 0.4, (2, 3 * np.size(BODY)))
    routine = [3, 2, 0, 7.5, *waves[0], 10, 5, *waves[1]]
    content["brain"]["weights"][3 : 3 + len(routine)] = routine
    Path(file).write_text(json.dumps(content))
    check_actions(file)


def test_it_knows_the_senses_of_every_task():
    for task in deme.gym.TASKS:
        rules = program.run_json("tasks", task)["rules"]
        assert deme.policy._SENSES[task] == ", ".join(rules["senses"])
        assert deme.policy._SIGHTS[task] == rules.get("sight", 5)


def test_a_copy_needs_only_numpy():
    file = trained("Walker-v0")
    shutil.copy(deme.policy.__file__, "policy.py")
    observation = gymnasium.make("deme/Walker-v0", body=BODY).reset()[0].tolist()
    code = f"""if True:
        import sys
        sys.modules.update(deme=None, gymnasium=None, pandas=None)
        from policy import Policy
        print(Policy({str(file)!r})({observation}).tolist())
    """
    assert json.loads(python("-c", code).stdout) == Policy(file)(observation).tolist()


def test_wrong_input_is_named():
    content = json.loads(Path(trained("Walker-v0")).read_text())
    with pytest.raises(ValueError, match=r"observation of shape \(\d+,\).*Walker-v0"):
        Policy(content)(np.zeros(5))
    brain = content["brain"]
    for change, message in [
        ({"kind": "waves"}, "whose brain is a `policy`"),
        ({"weights": [99, *brain["weights"][1:]]}, "has version 99"),
        ({"weights": brain["weights"][:-1]}, "weights, but needs"),
    ]:
        with pytest.raises(ValueError, match=message):
            Policy(content | {"brain": brain | change})
