"""Random bodies, actions and worlds."""

import json
import math
from dataclasses import replace
from pathlib import Path
from random import Random

from engines import Case, Deme, RefusedError, Rows

# For each object: the voxel of its lower left corner, and its rows of digits.
Objects = dict[str, tuple[int, int, str]]


def muscles(body: str) -> int:
    return body.count("3") + body.count("4")


def random_grid(random: Random, width: int, height: int, codes: str = "01234") -> str:
    return "|".join("".join(random.choices(codes, k=width)) for _ in range(height))


def waves(phases: list[float], period: int, amplitude: float = 0.5) -> Rows:
    return [
        [1.1 + amplitude * math.sin(math.tau * (step / period + phase)) for phase in phases]
        for step in range(period)
    ]


def is_allowed(deme: Deme, case: Case) -> bool:
    try:
        deme.play(replace(case, steps=0), "search")
    except RefusedError as error:
        if str(error).startswith("the body"):
            return False
        raise
    return True


def with_random_waves(case: Case, random: Random) -> Case:
    """Each muscle follows a sine wave of its own phase."""
    phases = [random.random() for _ in range(muscles(case.body))]
    return replace(case, cycle=waves(phases, random.randint(8, 32)))


def with_random_robot(deme: Deme, case: Case, random: Random, width: int, height: int) -> Case:
    """A joined body that fits, with random waves."""
    while True:
        case = with_random_waves(replace(case, body=random_grid(random, width, height)), random)
        if is_allowed(deme, case):
            return case
        # Not every task has room for every size.
        if random.random() < 0.01 and max(width, height) > 5:
            width, height = min(width, max(5, width - 1)), min(height, max(5, height - 1))


def perturbed(case: Case, random: Random, size: float) -> Case:
    """Actions are kept within their limits, which would undo the change."""
    cycle = [
        [min(max(a, 0.6 + size), 1.6 - size) + random.uniform(-size, size) for a in row]
        for row in case.cycle
    ]
    return replace(case, cycle=cycle)


def write_world(path: Path, objects: Objects) -> Path:
    width = 120
    entries = {}
    for name, (x, y, grid) in objects.items():
        cells = {
            (y + up) * width + x + across: int(digit)
            for up, row in enumerate(reversed(grid.split("|")))
            for across, digit in enumerate(row)
            if digit != "0"
        }
        entries[name] = {
            "indices": list(cells),
            "types": list(cells.values()),
            "neighbors": {
                str(i): [j for j in (i - 1, i + 1, i - width, i + width) if j in cells]
                for i in cells
            },
        }
    path.write_text(json.dumps({"grid_width": width, "grid_height": 100, "objects": entries}))
    return path
