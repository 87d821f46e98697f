"""Evolution Gym's helpers. The fixed values were measured on its version 2.0.0."""

import random

import gymnasium
import numpy as np
import pytest

import deme.gym
from deme.gym import draw, get_actuator_indices, get_uniform, has_actuator, hashable, is_connected


def test_they_agree_with_the_engine_on_which_bodies_are_valid():
    generator = np.random.default_rng(1)
    bodies = generator.choice(5, (300, 3, 3), p=[0.5, 0.2, 0.2, 0.05, 0.05])
    actions = [np.ones((1, len(get_actuator_indices(body)))) for body in bodies]
    errors = deme.gym.evaluate("Walker-v0", bodies, actions, details=True).error
    assert errors.nunique() == 2 and errors.isna().any()
    for body, error in zip(bodies, errors, strict=True):
        assert has_actuator(body) == ("no muscle" not in str(error))
        assert not has_actuator(body) or is_connected(body) == (error is None)


def test_any_grid_may_be_asked_about():
    assert is_connected(np.full((40, 60), 5.0))
    assert not is_connected(np.zeros((2, 2)))
    assert not has_actuator([[5, 1]])
    assert hashable(np.array([[3.0, 0], [1, 4]])) == "3014"


def test_muscles_are_listed_in_the_order_of_the_actions():
    body = [[3, 0, 4], [1, 4, 3]]
    env = gymnasium.make("deme/Walker-v0", body=body).unwrapped
    assert get_actuator_indices(body).tolist() == [0, 2, 4, 5]
    assert env.get_actuator_indices("robot").tolist() == [0, 2, 4, 5]


def test_pythons_seed_gives_the_draws_of_evolution_gym():
    random.seed(0)
    assert [draw(pd) for pd in [get_uniform(7), [3, 0, 1, 2]] * 5] == [5, 3, 2, 0, 3, 0, 5, 0, 3, 2]
    assert get_uniform(4).tolist() == [0.25] * 4
    for pd in ([], [0, 0], [2, -1]):
        with pytest.raises(deme.InputError, match="^pd: "):
            draw(pd)
