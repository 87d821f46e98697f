"""Compares deme's learning curves with Stable-Baselines3's. It fails if they differ."""

import sys

import numpy as np
from trainers import POINT_STEPS, by_deme, by_sb3

TASKS = ("Walker-v0", "Pusher-v0")
BODY = [[3, 3, 3], [3, 0, 3], [4, 0, 4]]
SEEDS = range(1, 6)
POINTS = 8
# Student's t for 99%, on both sides, with the 8 degrees of freedom of five seeds each.
CRITICAL_T = 3.355


def t_of(these, those):
    error = np.sqrt((these.var(ddof=1) + those.var(ddof=1)) / len(SEEDS))
    return (these.mean() - those.mean()) / error


def differences(ours, theirs):
    """In the mean of the whole curve, and in its last point. Each has a row for each seed."""
    return np.array([t_of(ours.mean(1), theirs.mean(1)), t_of(ours[:, -1], theirs[:, -1])])


def curves_of(train, *arguments, **changes):
    return np.array([train(*arguments, BODY, POINTS, seed, **changes).curve for seed in SEEDS])


def faults_in(task):
    theirs = curves_of(by_sb3, f"deme.gym:deme/{task}")
    ours = curves_of(by_deme, task)
    # It shows that the test can tell a poorer trainer.
    hobbled = curves_of(by_deme, task, n_epochs=1)
    named = {"Stable-Baselines3": theirs, "deme": ours, "deme with one epoch": hobbled}
    print(f"\n| {task}, steps | {' | '.join(named)} |\n| --- | --- | --- | --- |")
    for point in range(POINTS):
        cells = [
            f"{c[:, point].mean():.2f} ± {c[:, point].std(ddof=1):.2f}" for c in named.values()
        ]
        print(f"| {(point + 1) * POINT_STEPS:,} | {' | '.join(cells)} |")
    t, hobbled_t = differences(ours, theirs), differences(hobbled, theirs)
    print(f"| t of the mean, and of the end | | {t.round(1)} | {hobbled_t.round(1)} |", flush=True)

    for name in ("Stable-Baselines3", "deme"):
        if not t_of(named[name][:, -1], named[name][:, 0]) > CRITICAL_T:
            yield f"{task}: {name} has not learned"
    if not (np.abs(t) < CRITICAL_T).all():
        yield f"{task}: the curves differ"
    if not (hobbled_t < -CRITICAL_T).any():
        yield f"{task}: the test does not notice a quarter of the epochs"


if __name__ == "__main__":
    sys.exit("\n".join(fault for task in TASKS for fault in faults_in(task)) or 0)
