import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from helpers import BODY, REFERENCE, body_of, python

import deme.gym

BODIES = [BODY, [[3]], [[4, 4], [2, 3], [1, 3]]]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("task", ["Catcher-v0", "BidirectionalWalker-v0"])
def test_it_steps_as_gymnasiums_own_vector_of_single_environments(task, threads):
    arguments = {"num_envs": 4, "body": BODY, "max_episode_steps": 7}
    ours = gymnasium.make_vec(f"deme/{task}", threads=threads, **arguments)
    theirs = gymnasium.make_vec(f"deme/{task}", vectorization_mode="sync", **arguments)
    assert isinstance(ours, deme.gym.TaskVectorEnv)
    assert (ours.action_space, ours.observation_space) == (
        theirs.action_space,
        theirs.observation_space,
    )
    np.testing.assert_equal(ours.reset(seed=9), theirs.reset(seed=9))
    for actions in np.random.default_rng(1).uniform(0.5, 1.7, (20, 4, 4)):
        np.testing.assert_equal(ours.step(actions), theirs.step(actions))


def assert_same_steps(ours, theirs):
    *arrays, info = ours
    *their_arrays, their_info = theirs
    np.testing.assert_equal(arrays, their_arrays)
    np.testing.assert_equal(*(list(one.pop("final_obs", ())) for one in (info, their_info)))
    np.testing.assert_equal(info, their_info)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "rules",
    [None, {"endings": [{"name": "tired", "when": "effort > 0.35"}], "measures": {"n": "step"}}],
)
def test_each_mode_and_masked_resets_are_as_in_gymnasiums_own(mode, rules):
    arguments = {"num_envs": 3, "body": BODY, "max_episode_steps": 5, "rules": rules}
    ours = gymnasium.make_vec("deme/Catcher-v0", autoreset_mode=mode.value, **arguments)
    theirs = gymnasium.make_vec(
        "deme/Catcher-v0",
        vectorization_mode="sync",
        vector_kwargs={"autoreset_mode": mode},
        **arguments,
    )
    assert ours.metadata["autoreset_mode"] == mode
    np.testing.assert_equal(ours.reset(seed=9), theirs.reset(seed=9))
    random = np.random.default_rng(1)
    for step in range(40):
        actions = random.uniform(0.5, 1.7, (3, 4))
        stepped = ours.step(actions)
        assert_same_steps(stepped, theirs.step(actions))
        mask = random.random(3) < 0.1
        if mode == AutoresetMode.DISABLED:
            mask |= stepped[2] | stepped[3]
        if mask.any():
            seed = step if step % 2 else None
            resets = (
                envs.reset(seed=seed, options={"reset_mask": mask}) for envs in (ours, theirs)
            )
            np.testing.assert_equal(*resets)


def test_without_autoreset_an_episode_that_is_over_must_be_reset():
    envs = gymnasium.make_vec(
        "deme/Walker-v0", num_envs=2, body=[[3]], max_episode_steps=1, autoreset_mode="Disabled"
    )
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.reset(options={"reset_mask": [True, False]})
    envs.reset()
    envs.step([1, 1])
    envs.reset(options={"reset_mask": [True, False]})
    with pytest.raises(gymnasium.error.ResetNeeded, match=r"\[1\] are over"):
        envs.step([1, 1])


def test_a_robot_whose_task_has_ended_starts_again_alone():
    case = next(case for case in REFERENCE if case["ended"])
    envs = gymnasium.make_vec(f"deme/{case['task']}", num_envs=2, body=body_of(case))
    start = envs.reset()[0]
    rest = np.ones(envs.single_action_space.shape)
    for step in range(case["steps"]):
        terminated = envs.step([case["cycle"][step % len(case["cycle"])], rest])[2]
    assert terminated.tolist() == [True, False]
    observations, rewards, terminated, _, _ = envs.step([rest, rest])
    assert (observations == start).all(axis=1).tolist() == [True, False]
    assert (rewards[0], terminated.any()) == (0, False)


def test_different_bodies_are_padded_and_pickle():
    envs = gymnasium.make_vec("deme/Walker-v0", bodies=BODIES, threads=2, render_mode="rgb_array")
    singles = [gymnasium.make("deme/Walker-v0", body=body) for body in BODIES]
    assert envs.action_sizes.tolist() == [4, 1, 4]
    envs.reset()
    for env in singles:
        env.reset()
    for actions in np.random.default_rng(1).uniform(0.6, 1.6, (6, 3, 4)):
        envs = pickle.loads(pickle.dumps(envs))
        observations, rewards, *_ = envs.step(actions)
        for i, env in enumerate(singles):
            observation, reward, *_ = env.step(actions[i, : envs.action_sizes[i]])
            assert rewards[i] == reward
            assert observations[i].tolist() == [*observation] + [0] * (26 - len(observation))
    assert len(envs.render()) == 3


PREAMBLE = """if True:
    import os, threading, gymnasium, numpy as np, deme.gym
    envs = gymnasium.make_vec("deme/Walker-v0", num_envs=8, body=[[3, 4]], threads=3)
    envs.reset()
    actions = np.full((8, 2), 1.4)
    envs.step(actions)
"""


def test_a_fork_steps_on_and_ends():
    code = """
    child = os.fork()
    if child: print(os.wait()[1])
    print(envs.step(actions)[0].sum())
    del envs
    """
    in_child, status, in_parent = python("-c", PREAMBLE + code).stdout.split()
    assert (in_child, status) == (in_parent, "0")


def test_threads_that_share_it_get_errors_and_no_crash_even_at_exit():
    code = """
    refused = threading.Event()
    def misuse(call):
        while True:
            try:
                call()
            except deme.Error:
                refused.set()
    for call in (envs.reset, lambda: envs.step(actions), lambda: envs.step(actions)):
        threading.Thread(target=misuse, args=[call], daemon=True).start()
    refused.wait()
    """
    done = python("-c", PREAMBLE + code)
    assert (done.returncode, done.stderr) == (0, "")


def test_wrong_input_is_named():
    def make(**arguments):
        return gymnasium.make_vec("deme/Walker-v0", **arguments)

    envs = make(bodies=BODIES)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step(np.ones((3, 4)))
    envs.reset(seed=[1, None, 3])
    for call, message in [
        (lambda: envs.step(np.ones((3, 5))), r"^actions: expected the shape \(3, 4\)"),
        (lambda: envs.step(np.full((3, 4), np.inf)), "^actions: must be finite"),
        (lambda: envs.reset(seed=[1]), "^seed: has 1 items for 3"),
        (lambda: envs.reset(seed=-1), "^seed: "),
        (lambda: make(bodies=[BODY, [[1]]]), r"^bodies\[1\]: .*no muscle"),
        (lambda: make(bodies=BODIES, num_envs=2), "^bodies: has 3 bodies"),
        (lambda: make(bodies=[]), "^bodies: has 0 bodies"),
        (lambda: make(bodies=[BODY], connections=[[[0], [1]]]), r"^connections\[0\]: "),
        (lambda: envs.reset(options={"reset_mask": [0, 1, 2]}), "^options.reset_mask: expected"),
        (lambda: envs.reset(options={"reset_mask": [True]}), "^options.reset_mask: has 1 items"),
        (lambda: make(body=BODY, autoreset_mode="never"), "^autoreset_mode: .*'SameStep'"),
        (lambda: make(), "give either"),
        (lambda: make(body=BODY, threads=0), "^threads: "),
    ]:
        with pytest.raises(deme.InputError, match=message):
            call()
