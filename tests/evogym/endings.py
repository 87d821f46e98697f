"""Brings about every early ending of every task, and compares the episodes step by step."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from engines import Case, Deme, Original, Task
from samples import Objects, with_random_waves, write_world
from steps import Agreement, horizon

# The voxel that the robot's centre must pass.
FINISH_X = {
    "Walker-v0": 99,
    "BridgeWalker-v0": 60,
    "CaveCrawler-v0": 69,
    "UpStepper-v0": 69,
    "DownStepper-v0": 74,
    "ObstacleTraverser-v0": 79,
    "ObstacleTraverser-v1": 59,
    "Traverser-v0": 59,
    "Carrier-v0": 99,
    "Pusher-v0": 99,
    "Pusher-v1": 69,
}
FINISH_Y = {"Climber-v0": 86, "Climber-v1": 65}
TIPPING = [
    "UpStepper-v0",
    "DownStepper-v0",
    "ObstacleTraverser-v0",
    "Hurdler-v0",
    "PlatformJumper-v0",
]
NEAR_GOALS = [38, 39]
FLOOR = (0, 0, "5" * 110)

# Its thin parts often fold onto each other.
FRAIL = "04000|13334|40000|23310|33000"
# Lopsided, since rounding decides much for a symmetric body.
LUMP = "340|434|343"
TALL_LUMP = "340|434|343|444"
TOWER = "30|43|34|43|43"

# An ending, where the robot starts, its body, and the world if not the task's own.
Setting = tuple[str, tuple[int, int], str, Objects | None]


def settings(task: Task) -> Iterator[Setting]:
    x, y = task.start
    # Evolution Gym looks for the terrain by name.
    floor = {"CaveCrawler-v0": "terrain", "Climber-v2": "pipe"}.get(task.name, "ground")
    # A climber's walls keep it from folding.
    yield "collapsed", (x, y), FRAIL, {floor: FLOOR} if task.name.startswith("Climber") else None
    if task.name in FINISH_X:
        load = {"package": (7, 1, "22")} if "D" in task.senses else {}
        yield "goal", (FINISH_X[task.name] - 2, 2), LUMP, {floor: FLOOR, **load}
    if task.name in FINISH_Y:
        top = FINISH_Y[task.name]
        # It starts above the floor, since rounding decides whether what rests on it touches it.
        yield "goal", (x, top - 2), TALL_LUMP, {floor: (0, top - 4, "5" * 9)}
    if task.name in TIPPING:
        yield "tipped", (x, y), TOWER, None
    if task.name in ("GapJumper-v0", "PlatformJumper-v0"):
        yield "fell", (-4, y + 1), LUMP, None
    if task.name == "Flipper-v0":
        yield "edge", (0, 2), LUMP, None
    if task.name == "BidirectionalWalker-v0":
        yield "goal", (x + 2, y + 1), LUMP, None
    if task.name.startswith("Beam"):
        yield "goal", (x, y), LUMP, {floor: FLOOR, "beam": (2, 4, "11")}


def find_episode(deme: Deme, case: Case, ending: str) -> Case | None:
    """One that ends in this way before rounding differences have grown."""
    random = Random(case.task.name + ending)
    for _ in range(200):
        case = with_random_waves(case, random)
        played = deme.play(case, "search")
        if played.ending == ending and played.steps > 3 and horizon(deme, case) == played.steps:
            return case
    return None


def compare_endings(deme: Deme, original: Original, tasks: list[Task], folder: Path) -> bool:
    agreements: dict[str, Agreement] = {}
    complete = True
    for task in tasks:
        for ending, (x, y), body, objects in settings(task):
            world = objects and write_world(folder / f"{task.name} {ending}.json", objects)
            draws = (
                NEAR_GOALS
                if task.name == "BidirectionalWalker-v0" and ending == "goal"
                else original.draws(task)
            )
            case = Case(
                task, body, [], 120, draws, world or None, (x - task.start[0], y - task.start[1])
            )
            if found := find_episode(deme, case, ending):
                agreements.setdefault(ending, Agreement()).add(deme, original, found)
            else:
                print(f"{task.name}: found NO episode with the ending '{ending}'")
                complete = False
    print("| Ending | Tasks | Steps | Largest difference |\n| --- | --- | --- | --- |")
    agreed = [agreement.report(ending) for ending, agreement in agreements.items()]
    return complete and all(agreed)
