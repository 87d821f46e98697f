"""Times both programs on the same whole episodes of random 5 by 5 bodies, in processor time."""

from collections import Counter
from pathlib import Path
from random import Random
from statistics import geometric_mean

from engines import Case, Deme, Original, Task
from samples import with_random_robot


def microseconds_a_step(
    engines: dict[str, tuple[Deme, str]], original: Original, task: Task
) -> dict[str, float]:
    random = Random(task.name)
    seconds: dict[str, float] = dict.fromkeys([*engines, "original"], 0)
    steps: Counter[str] = Counter()
    case = Case(task, "", [], task.steps, original.draws(task))
    for _ in range(12 if task.name == "Walker-v0" else 2):
        case = with_random_robot(engines["search"][0], case, random, 5, 5)
        if (theirs := original.play(case)) is None:
            continue
        seconds["original"] += theirs.seconds
        steps["original"] += theirs.steps
        for name, (deme, mode) in engines.items():
            ours = deme.play(case, mode)
            seconds[name] += ours.seconds
            steps[name] += ours.steps
    return {name: 1e6 * seconds[name] / count for name, count in steps.items()}


def compare_speed(
    deme: Deme, avx2: Deme, original: Original, tasks: list[Task], figures: Path | None
) -> None:
    engines = {
        "search": (deme, "search"),
        "avx2": (avx2, "search"),
        "environment": (deme, "environment"),
    }
    print(
        "| Task | Evolution Gym, µs a step | deme | Times faster | With AVX2 | As an environment |"
    )
    print("| --- | --- | --- | --- | --- | --- |")
    ratios: dict[str, dict[str, float]] = {}

    def row(name: str, times: str) -> None:
        print(
            f"| {name} | {times} | " + " | ".join(f"{r:.0f}" for r in ratios[name].values()) + " |"
        )

    for task in tasks:
        if times := microseconds_a_step(engines, original, task):
            ratios[task.name] = {name: times["original"] / times[name] for name in engines}
            row(task.name, f"{times['original']:.0f} | {times['search']:.1f}")
        else:
            print(f"| {task.name} | crashed | | | | |")
    columns = {name: [each[name] for each in ratios.values()] for name in engines}
    ratios["Geometric mean"] = {name: geometric_mean(column) for name, column in columns.items()}
    ratios["Least"] = {name: min(column) for name, column in columns.items()}
    row("Geometric mean", "|")
    row("Least", "|")
    if figures:
        with figures.open("a") as file:
            for name, each in ratios.items():
                for engine, ratio in each.items():
                    print(f"gym/{name.replace(' ', '_')}.{engine} {ratio}", file=file)
