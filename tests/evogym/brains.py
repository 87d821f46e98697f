"""The brains of a task's creature file, written from brains/README.md."""

import math
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

Numbers = Sequence[float]
CLOCKWISE = ((0, 0), (0, 1), (1, 1), (1, 0))
# Above, to the right, below and to the left.
NEIGHBOURS = ((-1, 0), (0, 1), (1, 0), (0, -1))


def weigh(weights: Iterator[float], inputs: Numbers) -> float:
    total = sum(value * next(weights) for value in inputs)
    return total / math.sqrt(len(inputs)) if inputs else 0


class Body:
    def __init__(self, rows: list[list[int]]) -> None:
        self.height, self.width = len(rows), len(rows[0])
        self.cells = {
            (r, c): code for r, row in enumerate(rows) for c, code in enumerate(row) if code
        }
        self.muscles = [cell for cell, code in self.cells.items() if code >= 3]
        # The grid's corner of each point, and the points of each cell by corner.
        self.corners: list[tuple[int, int]] = []
        self.points: dict[tuple[int, int], dict[tuple[int, int], int]] = {}
        for row, column in self.cells:
            own = self.points[row, column] = {}
            for corner in ((row + down, column + right) for down in (0, 1) for right in (0, 1)):
                if corner in self.corners and not self._is_hinge(*corner):
                    own[corner] = self.corners.index(corner)
                else:
                    own[corner] = len(self.corners)
                    self.corners.append(corner)

    def _is_hinge(self, row: int, column: int) -> bool:
        around = [(row - 1 + down, column - 1 + right) in self.cells for down, right in CLOCKWISE]
        return around in ([True, False, True, False], [False, True, False, True])

    def clockwise(self, cell: tuple[int, int]) -> list[int]:
        return [self.points[cell][cell[0] + down, cell[1] + right] for down, right in CLOCKWISE]


def parts_of(senses: str, body: Body, observation: Numbers) -> list[tuple[str, int]]:
    """The letter and size of each part of the observation."""
    sizes = {"O": 1, "Q": 1, "V": 2, "W": 2, "D": 2, "G": 3, "S": 2 * len(body.corners)}
    unseen = len(observation) - sum(sizes.get(letter, 0) for letter in senses)
    sights = sum(letter in "FC" for letter in senses)
    return [(letter, sizes.get(letter) or unseen // sights) for letter in senses]


class Brain:
    """`senses` has a letter for each part of the task's observation."""

    def __init__(self, creature: dict[str, Any], senses: str, first_observation: Numbers) -> None:
        self.body = Body(creature["body"])
        self.kind = creature["brain"]["kind"]
        self.units = creature["brain"].get("hidden_units", 0)
        self.weights = creature["brain"]["weights"]
        half = self.weights[0] / 2
        self.period = min(400, max(4, 16 * (half + math.hypot(half, 1))))
        self.parts = parts_of(senses, self.body, first_observation)
        self.start = self._read(first_observation)[1]

    def _read(self, observation: Numbers) -> tuple[list[float], list[complex]]:
        """The task's senses, and the points in voxels from the centre."""
        task: list[float] = []
        points: list[complex] = []
        rest = iter(observation)
        for letter, size in self.parts:
            values = list(islice(rest, size))
            if letter == "S":
                pairs = zip(values[: size // 2], values[size // 2 :], strict=True)
                points = [10 * complex(x, y) for x, y in pairs]
            elif letter in "OQ":
                task += [math.sin(values[0]), 1 - math.cos(values[0])]
            elif letter in "FC":
                task += [4 * value - 1 for value in values]
            elif letter == "G":
                task.append(min(1, max(-1, 2 * values[2])))
            else:
                task += [value * (2 if letter == "D" else 0.1) for value in values]
        return task, points

    def act(self, step: int, observation: Numbers, velocities: Sequence[complex]) -> list[float]:
        angle = 2 * math.pi * step / self.period
        clock = (math.sin(angle), math.cos(angle))
        task, points = self._read(observation)
        if self.kind == "posture":
            width = self.body.width
            drives = [self.weights[row * width + column] / 2 for row, column in self.body.muscles]
        elif self.kind == "modular":
            drives = [
                self._modular(clock, task, self._place(cell), self._feel(cell, points, velocities))
                for cell in self.body.muscles
            ]
        else:
            drives = self._central(clock, task, points)
        return [min(1.6, max(0.6, 1.1 + drive)) for drive in drives]

    def _central(self, clock: Numbers, task: Numbers, points: list[complex]) -> list[float]:
        """Without hidden units, this is `waves`."""
        body = self.body
        shape = [0.0] * (2 * (body.width + 1) * (body.height + 1))
        for (row, column), now, start in zip(body.corners, points, self.start, strict=True):
            at = 2 * (row * (body.width + 1) + column)
            shape[at : at + 2] = (now - start).real, (now - start).imag
        weights = iter(self.weights[1 + 3 * body.width * body.height :])
        hidden = [
            math.tanh(
                clock[0] * next(weights)
                + clock[1] * next(weights)
                + weigh(weights, task)
                + weigh(weights, shape)
                + next(weights)
            )
            for _ in range(self.units)
        ]
        drives = []
        for cell in range(body.width * body.height):
            sine, cosine, bias = self.weights[1 + 3 * cell : 4 + 3 * cell]
            drive = sine * clock[0] + cosine * clock[1] + bias / 2 + weigh(weights, hidden)
            if divmod(cell, body.width) in body.muscles:
                drives.append(drive)
        return drives

    def _place(self, cell: tuple[int, int]) -> list[float]:
        row, column = cell
        facts = [self.body.cells[cell] == 3]
        facts += [(row + down, column + right) in self.body.cells for down, right in NEIGHBOURS]
        place = [(2 * column + 1) / self.body.width - 1, 1 - (2 * row + 1) / self.body.height]
        return place + [1 if fact else -1 for fact in facts]

    def _feel(
        self, cell: tuple[int, int], points: list[complex], velocities: Sequence[complex]
    ) -> list[float]:
        own = self.body.clockwise(cell)
        top_left, top_right, bottom_right, bottom_left = (points[i] for i in own)
        across = (top_right - top_left + bottom_right - bottom_left) / 2
        up = (top_left - bottom_left + top_right - bottom_right) / 2
        velocity = (sum(velocities[i] for i in own) / 4 - sum(velocities) / len(velocities)) / 10
        tilt = across.imag / abs(across)
        return [abs(across) - 1, abs(up) - 1, tilt, velocity.real, velocity.imag]

    def _modular(self, clock: Numbers, task: Numbers, place: Numbers, own: Numbers) -> float:
        weights = iter(self.weights[1:])
        drive = 0.0
        for _ in range(self.units):
            total = clock[0] * next(weights) + clock[1] * next(weights)
            total += weigh(weights, task) + next(weights)
            outgoing = next(weights)
            drive += outgoing * math.tanh(total + 3 * weigh(weights, place) + weigh(weights, own))
        return drive / math.sqrt(self.units) + next(weights) / 2


def read_weights_exactly(text: str) -> float:
    """For `json.loads`: a file has the shortest digits of each 32-bit float."""
    return float(array("f", [float(text)])[0])
