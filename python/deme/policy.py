"""Runs a trained policy on observations, in deme's environments or in Evolution Gym's own.

>>> policy = Policy("hopper.json")
>>> env = gymnasium.make(policy.task, body=policy.body)
>>> observation, _ = env.reset()
>>> observation, reward, terminated, truncated, _ = env.step(policy(observation))

This file needs only NumPy, so a copy of it works where deme is not installed.
"""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Policy"]

Numbers = NDArray[np.float64]

_FORM = 1
_VOXEL = 0.1
_FIRST_MUSCLE = 3
_ACTION_RANGE = (0.6, 1.6)
_SECOND_PERIOD = 24
_CLOCK_INPUTS = 5
_STEP_SECONDS = 0.003
_MOST_ACTS = 16

_TASKS_BY_SENSES = {
    "shape": "AreaMaximizer-v0 AreaMinimizer-v0 WingspanMazimizer-v0 HeightMaximizer-v0",
    "orientation, shape": "Flipper-v0 Balancer-v0 Balancer-v1",
    "velocity, shape": "Walker-v0 Climber-v0 Climber-v1",
    "velocity, shape, floor": "Jumper-v0",
    "velocity, shape, floor, ceiling": "CaveCrawler-v0",
    "velocity, shape, goal": "BidirectionalWalker-v0",
    "velocity, orientation, shape": "BridgeWalker-v0",
    "velocity, orientation, shape, ceiling": "Climber-v2",
    "velocity, orientation, shape, floor": (
        "UpStepper-v0 DownStepper-v0 ObstacleTraverser-v0 ObstacleTraverser-v1 Hurdler-v0 "
        "GapJumper-v0 PlatformJumper-v0 Traverser-v0"
    ),
    "velocity, package.offset, package.velocity, shape": (
        "Carrier-v0 Carrier-v1 Pusher-v0 Pusher-v1 Thrower-v0"
    ),
    "velocity, package.offset, package.velocity, package.orientation, shape": "Lifter-v0",
    "package.offset, velocity, package.velocity, package.orientation, shape": "Catcher-v0",
    "beam.offset, velocity, beam.velocity, beam.orientation, shape": "BeamToppler-v0 BeamSlider-v0",
}
_SENSES = {task: senses for senses, tasks in _TASKS_BY_SENSES.items() for task in tasks.split()}
_SIGHTS = dict.fromkeys(_SENSES, 5) | {"Climber-v2": 3, "Jumper-v0": 2}


class Policy:
    """Call it with each observation of an episode, in order, and `reset` it before the next.

    Args:
        creature: A creature file whose brain is a `policy`, or that file's content.

    Attributes:
        task, body: What it was trained for.
    """

    def __init__(self, creature: str | os.PathLike[str] | Mapping[str, Any]) -> None:
        content = (
            creature if isinstance(creature, Mapping) else json.loads(Path(creature).read_bytes())
        )
        if not isinstance(content, Mapping) or content.get("brain", {}).get("kind") != "policy":
            raise ValueError("expected the file of one creature whose brain is a `policy`")
        self.task: str = content["task"]
        self.body: NDArray[np.int64] = np.array(content["body"], dtype=np.int64)
        self._muscles = np.flatnonzero(self.body >= _FIRST_MUSCLE)
        self._grid = _Grid(self.body)

        rules = content.get("rules", {})
        kinds = _kinds_of_numbers(
            rules.get("senses", _SENSES[self.task]),
            rules.get("sight", _SIGHTS[self.task]),
            self._grid.points,
        )
        self._is_shape, self._is_angle = kinds == "shape", kinds == "orientation"
        self._velocity = np.flatnonzero(kinds == "velocity")[:2]
        self._read_brain(content["brain"])
        self.reset()

    def reset(self) -> None:
        self._step = 0
        self._travel: Numbers = np.zeros(2)
        self._actions: Numbers = np.ones(len(self._muscles))

    def __call__(self, observation: ArrayLike) -> Numbers:
        """An action for each muscle, without the noise of training."""
        seen = np.asarray(observation, dtype=np.float64)
        if seen.shape != self._is_shape.shape:
            raise ValueError(
                f"expected an observation of shape {self._is_shape.shape}, as this body has in "
                f"{self.task}, but found {seen.shape}"
            )
        step = self._step - self._routine.wait
        self._step += 1
        if len(self._velocity):
            self._travel += _STEP_SECONDS * seen[self._velocity]
        if step < 0:
            return self._actions.copy()
        if step % self._action_repeat == 0:
            values = np.clip((self._inputs(step, seen) - self._means) * self._scales, -10, 10)
            values = np.where(self._has_input, values, 0)
            for layer in self._layers:
                self._outputs = values @ layer[:-1] + layer[-1]
                values = np.tanh(self._outputs)
        wanted = self._routine.actions(step) + self._outputs
        actions: Numbers = np.clip(wanted[self._muscles], *_ACTION_RANGE)
        self._actions = actions
        return actions.copy()

    def _read_brain(self, brain: Mapping[str, Any]) -> None:
        numbers = np.array(brain["weights"], dtype=np.float32).astype(np.float64)
        if numbers[0] != _FORM:
            raise ValueError(f"the policy has version {numbers[0]:g}, and this file runs {_FORM}")
        self._action_repeat, self._extra_inputs = int(numbers[1]), bool(numbers[2])
        self._has_input = np.concatenate(
            [
                np.ones(np.count_nonzero(~self._is_shape), dtype=bool),
                self._grid.has_corner.repeat(2) & self._is_shape.any(),
                (self.body.ravel() >= _FIRST_MUSCLE) & self._extra_inputs,
                np.full(_CLOCK_INPUTS, self._extra_inputs),
                np.full(2, self._extra_inputs and len(self._velocity) > 0),
            ]
        )
        inputs, units, cells = len(self._has_input), brain["hidden_units"], self.body.size
        shapes = [(inputs + 1, units), (units + 1, units), (units + 1, cells)]
        sizes = (rows * columns for rows, columns in shapes)
        ends = np.cumsum([3, 2 + _MOST_ACTS * (2 + 3 * cells), inputs, inputs, *sizes, cells])
        if len(numbers) != ends[-1]:
            raise ValueError(f"the policy has {len(numbers)} weights, but needs {ends[-1]}")
        _, routine, self._means, self._scales, *layers, _ = np.split(numbers, ends[:-1])
        self._routine = _Routine(routine)
        self._layers = [layer.reshape(shape) for layer, shape in zip(layers, shapes, strict=True)]

    def _inputs(self, step: int, seen: Numbers) -> Numbers:
        if self._extra_inputs:
            seen = np.where(self._is_angle & (seen > np.pi), seen - 2 * np.pi, seen)
        last_actions = np.zeros(self.body.size)
        last_actions[self._muscles] = self._actions
        angles = [self._routine.angle(step), 2 * np.pi * (step % _SECOND_PERIOD) / _SECOND_PERIOD]
        return np.concatenate(
            [
                seen[~self._is_shape],
                self._grid.movements(seen[self._is_shape]),
                last_actions,
                np.column_stack([np.sin(angles), np.cos(angles)]).ravel(),
                [step],
                self._travel,
            ]
        )


class _Routine:
    """The part of a policy that senses nothing. Its steps count from the end of its wait."""

    def __init__(self, numbers: Numbers) -> None:
        self.wait = int(numbers[0])
        acts = numbers[2:].reshape(_MOST_ACTS, -1)[: int(numbers[1])]
        self._begins, self._periods = acts[:, 0], acts[:, 1]
        self._waves = acts[:, 2:].reshape(len(acts), -1, 3)

    def angle(self, step: int) -> float:
        act = self._act_at(step)
        return float(2 * np.pi * ((step - self._begins[act]) / self._periods[act] % 1))

    def actions(self, step: int) -> Numbers:
        """One for each cell of the grid."""
        angle = self.angle(step)
        drives = self._waves[self._act_at(step)] @ [np.sin(angle), np.cos(angle), 1]
        actions: Numbers = np.clip(1 + drives, *_ACTION_RANGE)
        return actions

    def _act_at(self, step: int) -> int:
        return int(np.searchsorted(self._begins, step, side="right")) - 1


class _Grid:
    """Where the points of a body's observed shape belong on its grid."""

    def __init__(self, body: NDArray[np.int64]) -> None:
        filled = np.pad(body != 0, 1)
        point_at = np.full((body.shape[0] + 1, body.shape[1] + 1), -1)
        at_rest: list[tuple[float, float]] = []
        for cell in np.argwhere(body):
            for row, column in cell + np.array([(0, 0), (0, 1), (1, 0), (1, 1)]):
                around = filled[row : row + 2, column : column + 2]
                # Two cells that meet only at a corner have a point each.
                is_hinge = around.sum() == 2 and around.trace() != 1
                if point_at[row, column] < 0 or is_hinge:
                    point_at[row, column] = len(at_rest)
                    at_rest.append((column * _VOXEL, -row * _VOXEL))
        self.points = len(at_rest)
        self.has_corner = point_at.ravel() >= 0
        self._point_at = point_at.ravel()
        self._at_rest = np.array(at_rest) - np.mean(at_rest, axis=0)

    def movements(self, shape: Numbers) -> Numbers:
        """An x and a y for each corner. They mean nothing where there is no point, or no shape."""
        places = shape.reshape(2, -1).T if len(shape) else self._at_rest
        moved: Numbers = (places - self._at_rest)[self._point_at].ravel()
        return moved


def _kinds_of_numbers(senses: str | list[str], sight: int, points: int) -> NDArray[np.str_]:
    """For each number of an observation, the kind of sense that it is of."""
    listed = senses if isinstance(senses, str) else ",".join(senses)
    # Only the commas between senses remain, and a formula stays one.
    listed = re.sub(r""""[^"]*"|'[^']*'""", lambda name: re.sub(r"\W", "_", name[0]), listed)
    while (flatter := re.sub(r"\([^()]*\)", "+", listed)) != listed:
        listed = flatter
    line = 2 * sight + 1
    of_robot = {"shape": 2 * points, "floor": line, "ceiling": line, "goal": 3}
    kinds: list[str] = []
    for sense in filter(None, map(str.strip, listed.split(","))):
        subject, _, kind = sense.rpartition(".")
        is_own = subject in ("", "robot", "_robot_")
        sizes = {"velocity": 2, "orientation": 1} | (of_robot if is_own else {"offset": 2})
        if kind not in sizes or not re.fullmatch(r"\w*", subject):
            kinds.append("formula")
        else:
            kinds += [kind if is_own or kind == "orientation" else "other"] * sizes[kind]
    return np.array(kinds)
