"""The `policy` brain of a creature file, written from docs/training.md."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any

from brains import Body, Numbers, parts_of


class Policy:
    """Takes the same arguments as `brains.Brain`."""

    def __init__(self, creature: dict[str, Any], senses: str, first_observation: Numbers) -> None:
        body = self.body = Body(creature["body"])
        self.parts = parts_of(senses, body, first_observation)
        cells, units = body.width * body.height, creature["brain"]["hidden_units"]
        self.first_corner = sum(size for letter, size in self.parts if letter != "S")
        self.first_action = self.first_corner + 2 * (body.width + 1) * (body.height + 1)
        inputs = self.first_action + cells + 5

        numbers = iter(creature["brain"]["weights"])
        _, self.action_repeat, self.extra_inputs = islice(numbers, 3)
        self.means, self.scales = (list(islice(numbers, inputs)) for _ in range(2))
        self.layers = [
            [list(islice(numbers, outputs)) for _ in range(rows + 1)]
            for rows, outputs in ((inputs, units), (units, units), (units, cells))
        ]
        self.muscles = [row * body.width + column for row, column in body.muscles]
        self.actions = [1.0] * len(self.muscles)

    def act(self, step: int, observation: Numbers, _: Sequence[complex]) -> list[float]:
        if step % self.action_repeat:
            return self.actions
        values = [0.0] * len(self.means)
        for i, value in self._inputs(step, observation).items():
            values[i] = min(10, max(-10, (value - self.means[i]) * self.scales[i]))
        for layer in self.layers:
            sums = [
                sum(value * weight for value, weight in zip([*values, 1], column, strict=True))
                for column in zip(*layer, strict=True)
            ]
            values = [math.tanh(total) for total in sums]
        self.actions = [min(1.6, max(0.6, 1 + sums[cell])) for cell in self.muscles]
        return self.actions

    def _inputs(self, step: int, observation: Numbers) -> dict[int, float]:
        """Those that the body has."""
        inputs: dict[int, float] = {}
        senses: list[float] = []
        rest = iter(observation)
        for letter, size in self.parts:
            values = list(islice(rest, size))
            if letter == "S":
                inputs |= self._shape(values)
            elif letter in "OQ" and self.extra_inputs and values[0] > math.pi:
                senses.append(values[0] - 2 * math.pi)
            else:
                senses += values
        inputs |= enumerate(senses)
        if self.extra_inputs:
            for cell, action in zip(self.muscles, self.actions, strict=True):
                inputs[self.first_action + cell] = action
            angles = [2 * math.pi * step / period for period in (16, 24)]
            clock = [wave(angle) for angle in angles for wave in (math.sin, math.cos)]
            inputs |= enumerate([*clock, step], len(self.means) - 5)
        return inputs

    def _shape(self, values: Numbers) -> dict[int, float]:
        at_rest = [complex(column, -row) / 10 for row, column in self.body.corners]
        centre = sum(at_rest) / len(at_rest)
        inputs = {}
        for point, (row, column) in enumerate(self.body.corners):
            moved = complex(values[point], values[len(at_rest) + point]) - (at_rest[point] - centre)
            at = self.first_corner + 2 * (row * (self.body.width + 1) + column)
            inputs[at], inputs[at + 1] = moved.real, moved.imag
        return inputs
