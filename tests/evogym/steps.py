"""Compares rewards, observations and endings, step by step."""

import json
import math
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random

from engines import Case, Deme, Original, Played, Task
from samples import muscles, perturbed, random_grid, with_random_robot, write_world

TOLERANCE = 1e-6
# Near 0, rounding decides an orientation's last hundredth, and whether it is 0 or 2 pi.
ANGLE_TOLERANCE = 0.01


def difference(task: Task, a: list[float], b: list[float], rewards: tuple[float, float]) -> float:
    """The largest between two observations and rewards. An angle counts only past its tolerance."""
    if len(a) != len(b):
        return math.inf
    angles = task.angles() | ({len(a)} if task.name == "Flipper-v0" else set())
    largest = 0.0
    for i, (x, y) in enumerate(zip([*a, rewards[0]], [*b, rewards[1]], strict=True)):
        if i not in angles or not abs(math.remainder(x - y, math.tau)) < ANGLE_TOLERANCE:
            largest = max(largest, abs(x - y) if math.isfinite(x - y) else math.inf)
    return largest


def differences(task: Task, a: Played, b: Played) -> list[float]:
    """For each step that both took. It is infinite where only one ended."""
    steps = min(a.steps, b.steps)
    found = [
        difference(task, a.observations[i + 1], b.observations[i + 1], (a.rewards[i], b.rewards[i]))
        for i in range(steps)
    ]
    if found:
        found[0] = max(found[0], difference(task, a.observations[0], b.observations[0], (0, 0)))
    if (a.ended and a.steps == steps) != (b.ended and b.steps == steps):
        found[-1] = math.inf
    return found


def steps_of_free_fall(task: Task, played: Played) -> int:
    """Until a package lands that nothing has touched.

    Its corners then meet the floor's exactly, so rounding alone decides how it bounces.
    """
    if task.name in ("Carrier-v0", "Thrower-v0"):
        for step, (before, after) in enumerate(pairwise(played.observations)):
            if abs(before[4]) < 1e-20 and before[5] < -10 and after[5] > before[5]:
                return step
    return played.steps


def is_symmetric(body: str) -> bool:
    """Whether its outline is its own mirror image."""
    rows = [[cell != "0" for cell in row] for row in body.split("|")]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    return columns == columns[::-1]


def horizon(deme: Deme, case: Case, *twins: Case) -> int:
    """The steps until deme's own episodes part by 1e-8, if their actions differ by 1e-12.

    Twins are further cases that differ from this one only in their rounding.
    """
    played = deme.play(case)
    steps = steps_of_free_fall(case.task, played)
    random = Random(0)
    # The original rounds a shifted start in another way. And while a symmetric body changes shape
    # without turning, the rounding of its start decides between an orientation of a and 2 pi - a.
    has_no_side = "O" in case.task.senses and is_symmetric(case.body)
    nudge = 2e-15 * (case.shift != (0, 0) or has_no_side)
    for twin in [*twins, *[case] * 12]:
        other = deme.play(perturbed(twin, random, 1e-12), nudge=nudge)
        parted = (i for i, d in enumerate(differences(case.task, played, other)) if d > 1e-8)
        steps = min(steps, next(parted, steps))
    return steps


@dataclass
class Agreement:
    episodes: int = 0
    steps: int = 0
    crashes: int = 0
    largest: float = 0

    def add(self, deme: Deme, original: Original, case: Case, *twins: Case) -> None:
        case = replace(case, steps=horizon(deme, case, *twins))
        if case.steps == 0:
            return
        theirs = original.play(case)
        if theirs is None:
            self.crashes += 1
            return
        ours = deme.play(case)
        if case.shift != (0, 0):
            # The original's robot is moved after its first observation.
            theirs.observations[0] = ours.observations[0]
        largest = max(differences(case.task, ours, theirs))
        if largest > TOLERANCE:
            print(f"{case.task.name} with {case.body} DIFFERS by {largest:.1e}")
        self.episodes += 1
        self.steps += case.steps
        self.largest = max(self.largest, largest)

    def report(self, name: str) -> bool:
        crashes = f" (the original crashed in {self.crashes} more)" if self.crashes else ""
        print(f"| {name} | {self.episodes}{crashes} | {self.steps} | {self.largest:.0e} |")
        return self.steps > 0 and self.largest <= TOLERANCE


def random_case(deme: Deme, case: Case, random: Random, size: tuple[int, int], noisy: bool) -> Case:
    """If it can, one in which rounding decides nothing for the first ten steps."""
    for _ in range(10):
        case = with_random_robot(deme, case, random, *size)
        if noisy:
            # It goes past the limits of an action.
            row = range(muscles(case.body))
            noise = [[random.uniform(0.4, 1.8) for _ in row] for _ in range(case.steps)]
            case = replace(case, cycle=noise)
        if horizon(deme, replace(case, steps=10)) == 10:
            break
    return case


def compare_steps(deme: Deme, original: Original, tasks: list[Task], folder: Path) -> bool:
    print("| Task | Episodes | Steps | Largest difference |\n| --- | --- | --- | --- |")
    agreed = True
    for task in tasks:
        random = Random(task.name)
        agreement = Agreement()
        blank = Case(task, "", [], 100, original.draws(task))
        others = [(random.randint(1, most), random.randint(1, most)) for most in (2, 5, 10)]
        for i, size in enumerate([(5, 5)] * 3 + others):
            agreement.add(deme, original, random_case(deme, blank, random, size, noisy=i % 2 == 1))
        agreed &= agreement.report(task.name)
    return compare_own_worlds(deme, original, folder) and agreed


def compare_own_worlds(deme: Deme, original: Original, folder: Path) -> bool:
    """A random load falls on the robot, which stands on a random mix of all materials."""
    random = Random(0)
    agreement = Agreement()
    for i in range(20):
        # Without a fixed base, the ground trembles at y = 0 in a way that no action changes.
        # Shifting the whole world shows how soon rounding matters there.
        base = random_grid(random, 9, 1, "5" if i % 2 else "1235")
        ground = random_grid(random, 9, 2, "112345") + "|" + base
        load_x, load = random.randint(1, 5), random_grid(random, 2, 2, "1234")
        case = with_random_robot(deme, Case(deme.tasks["Carrier-v1"], "", [], 100), random, 4, 4)
        shifted = []
        for x in range(4):
            objects = {"ground": (x, 0, ground), "package": (load_x + x, 10, load)}
            shifted.append(
                replace(case, world=write_world(folder / f"{i} {x}.json", objects), shift=(x, 0))
            )
        agreement.add(deme, original, *shifted)
    return agreement.report("Random worlds")


def compare_reference(deme: Deme, path: Path) -> bool:
    """Takes a file like tests/models/gym/reference.json."""
    differing = 0
    cases = json.loads(path.read_text())["cases"]
    for entry in cases:
        task = deme.tasks[entry["task"]]
        ours = deme.play(
            Case(task, entry["body"], entry["cycle"], entry["steps"], entry.get("draws", []))
        )
        error = difference(
            task, ours.observations[-1], entry["observation"], (ours.score, entry["score"])
        )
        if error > TOLERANCE or (ours.steps, ours.ended) != (entry["steps"], entry["ended"]):
            print(
                f"{task.name} with {entry['body']} DIFFERS by {error:.1e} after {ours.steps} steps"
            )
            differing += 1
    print(f"{len(cases) - differing} of {len(cases)} cases agree.")
    return differing == 0
