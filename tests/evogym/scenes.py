"""Makes the same calls to Evolution Gym's `Sim` and to deme's stand-in, in random scenes."""

import importlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

SCENES = 100
STEPS = 60
# The top of the ground, in voxels. It stays above y = 0, where friction magnifies rounding at once.
LEVEL = 6
TOLERANCE = 1e-6
# Near 0, rounding decides an angle's last hundredth.
ANGLE_TOLERANCE = 0.01
# Rounding has decided a step if the original parts from itself by this much after such a nudge.
PARTING = 1e-7
NUDGE = 1e-14
TWINS = 8


@dataclass
class Scene:
    # Each has a name, cells, connections, x and y. Those named robotN are robots.
    objects: list[tuple[str, Any, Any, float, float]] = field(default_factory=list)
    # Each is a method and its arguments. A time is given as a share of the present one.
    calls: list[tuple[Any, ...]] = field(default_factory=list)
    features: set[str] = field(default_factory=set)


def random_object(random: Any, shape: Any, codes: list[int], cut: float) -> tuple[Any, Any, bool]:
    """Grows one piece. Joins that it does not need are left out with the chance `cut`."""
    height, width = shape
    cells = np.zeros(height * width, dtype=int)
    pairs = [(i, i + 1) for i in range(cells.size) if (i + 1) % width]
    pairs += [(i, i + width) for i in range(cells.size - width)]
    cells[random.integers(cells.size)] = codes[0]
    needed = []
    while len(needed) < max(1, 0.75 * cells.size - 1):
        rim = [(a, b) for a, b in pairs if (cells[a] == 0) != (cells[b] == 0)]
        needed.append(pair := rim[random.integers(len(rim))])
        cells[pair[0] if cells[pair[0]] == 0 else pair[1]] = random.choice(codes)
    full = [(a, b) for a, b in pairs if cells[a] and cells[b]]
    joins = [pair for pair in full if pair in needed or random.random() >= cut]
    return cells.reshape(shape), np.array(joins).T, len(joins) < len(full)


def random_scene(random: Any) -> Scene:
    scene = Scene()
    places = random.choice([0, 1])
    x, y = 2, LEVEL

    def add(name: str, shape: Any, codes: list[int], x: float, y: float) -> Any:
        cells, joins, is_cut = random_object(random, shape, codes, random.choice([0, 0, 0.3]))
        if is_cut:
            scene.features.add("Partial connections")
        scene.objects.append((name, cells, joins, x, y))
        return cells

    muscles = {}
    for name in ["robot1", "box", "robot2", "robot3"][: random.integers(1, 5)]:
        is_large = name == "robot1" and random.random() < 0.2
        shape = random.integers(11, 15, 2) if is_large else random.integers(2, 6, 2)
        codes = [1, 2] if name == "box" else [3, 4, 3, 4, 1, 2] + [5] * (random.random() < 0.1)
        # With a fraction in y, the original sees overlaps where there are none.
        cells = add(name, shape, codes, x + places * random.random(), y)
        if name != "box":
            muscles[name] = np.flatnonzero((cells == 3) | (cells == 4))
        if is_large:
            scene.features.add("A body above 10 × 10")
        # The next one stands beside this one, or falls on it.
        if random.random() < 0.5:
            x, y = max(int(each[3]) + each[1].shape[1] for each in scene.objects) + places, LEVEL
        else:
            y += shape[0] + places
    add("ground", (3, 30), [5] * 6 + [1, 2] * random.integers(2), 0, LEVEL - 3)
    if len(muscles) > 1:
        scene.features.add("Several robots")

    least, most = (-3, 5) if random.random() < 0.2 else (0.6, 1.6)
    for step in range(STEPS):
        for name, indices in muscles.items():
            if step % 6 == 0 or random.random() < 0.3:
                actions = random.uniform(least, most, len(indices))
                scene.calls.append(("set_action", name, np.stack([indices, actions], axis=1)))
        scene.calls.append(("step",))
        if random.random() < 0.03:
            name = scene.objects[random.integers(len(scene.objects))][0]
            dx, dy = random.uniform(-0.02, 0.02), random.uniform(0, 0.05)
            scene.calls.append(("translate_object", dx, -dy if name == "ground" else dy, name))
        if random.random() < 0.03:
            scene.calls.append(("revert", random.random()))
        scene.calls.append(("look", random.random()))
    return scene


def play(
    sim: Any, scene: Scene, steps: int = STEPS, nudge: Any = None
) -> list[tuple[Any, Any, set[str]]]:
    """For each step: its numbers, its angles, and the features that have had a part so far."""
    sim.init(100, 100)
    features = set(scene.features)
    # Another place changes only the rounding, also of objects that no action reaches.
    aside, up = nudge.integers(10, size=2) if nudge else (0, 0)
    origin = 0.1 * np.array([[aside], [up]])
    for name, cells, joins, x, y in scene.objects:
        read = sim.read_robot_from_array if "robot" in name else sim.read_object_from_array
        if not read(cells, joins, name, x + aside, y + up):
            raise AssertionError(f"{name} was refused")
    looks = []
    failed = False
    for method, *arguments in scene.calls:
        if method == "set_action":
            name, rows = arguments
            if nudge:
                rows = rows + np.outer(nudge.uniform(-NUDGE, NUDGE, len(rows)), [0, 1])
            sim.set_action(name, rows)
        elif method == "step":
            if failed:
                features.add("Steps after a collapse")
            failed = sim.step()
        elif method == "translate_object":
            features.add("Moved objects")
            sim.translate_object(*arguments)
        elif method == "revert":
            features.add("Going back")
            sim.revert(int(arguments[0] * sim.get_time()))
        else:
            now = sim.get_time()
            past = int(arguments[0] * now)
            names = [name for name, *_ in scene.objects]
            values = [[failed, now], sim.pos_at_time(now) - origin, sim.vel_at_time(now)]
            values += [sim.object_pos_at_time(past, name) - origin for name in names]
            values += [sim.object_vel_at_time(past, name) for name in names]
            angles = [sim.object_orientation_at_time(now, name) for name in names]
            looks.append((np.concatenate(values, axis=None), np.array(angles), set(features)))
            if len(looks) == steps:
                break
    return looks


def difference(a: tuple[Any, ...], b: tuple[Any, ...]) -> float:
    turns = np.abs((a[1] - b[1] + np.pi) % (2 * np.pi) - np.pi)
    if a[0].shape != b[0].shape or not turns.max() <= ANGLE_TOLERANCE:
        return np.inf
    return float(np.nan_to_num(np.abs(a[0] - b[0]), nan=np.inf).max())


def compare_scenes() -> bool:
    original = importlib.import_module("evogym.simulator_cpp").Sim
    stand_in = importlib.import_module("deme.evogym._sim").Sim
    scenes: Counter[str] = Counter()
    steps: Counter[str] = Counter()
    largest: dict[str, float] = {}
    cut_short = wrong = 0
    for seed in range(SCENES):
        random = np.random.default_rng(seed)
        scene = random_scene(random)
        theirs, ours = play(original(), scene), play(stand_in(), scene)
        seen: set[str] = set()
        for step, (their, our) in enumerate(zip(theirs, ours, strict=True)):
            if (gap := difference(their, our)) > TOLERANCE:
                twins = (play(original(), scene, step + 1, random)[step] for _ in range(TWINS))
                if any(difference(their, twin) > PARTING for twin in twins):
                    cut_short += 1
                else:
                    wrong += 1
                    print(f"Scene {seed} differs by {gap:.0e} at step {step}: {sorted(our[2])}")
                break
            seen = our[2] | {"All"}
            for feature in seen:
                steps[feature] += 1
                largest[feature] = max(largest.get(feature, 0), gap)
        scenes.update(seen)
    print("| Scenes with | Scenes | Steps | Largest difference |\n| --- | --- | --- | --- |")
    for feature in sorted(steps):
        print(f"| {feature} | {scenes[feature]} | {steps[feature]} | {largest[feature]:.0e} |")
    print(f"Rounding ended the comparison of {cut_short} scenes early.")
    return wrong == 0
