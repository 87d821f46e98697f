"""Runs creature files in Evolution Gym, where their brains sense that program's own state."""

import importlib
import json
import runpy
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from brains import Brain, read_weights_exactly
from engines import Deme

# Rounding differences grow in most gaits, so one episode says little.
SHAKEN_EPISODES = 8
SHAKE = 1e-9
# By itself, since the Python that has Evolution Gym need not have deme.
POLICY_FILE = Path(__file__).resolve().parents[2] / "python/deme/policy.py"


def controller(creature: dict[str, Any], senses: str, first_observation: list[float]) -> Any:
    if creature["brain"]["kind"] != "policy":
        return Brain(creature, senses, first_observation).act
    policy = runpy.run_path(str(POLICY_FILE))["Policy"](creature)
    return lambda _step, observation, _velocities: policy(observation)


def episode_score(creature: dict[str, Any], senses: str, random: Random, shake: float) -> float:
    numpy = importlib.import_module("numpy")
    env = importlib.import_module("gymnasium").make(
        creature["task"], body=numpy.array(creature["body"])
    )
    observation, _ = env.reset()
    act = controller(creature, senses, list(observation))
    score, step, is_over = 0.0, 0, False
    while not is_over:
        world = env.unwrapped
        velocities = list(map(complex, *world.object_vel_at_time(world.get_time(), "robot")))
        actions = act(step, list(observation), velocities)
        shaken = [action + random.uniform(-shake, shake) for action in actions]
        observation, reward, terminated, truncated, _ = env.step(numpy.array(shaken))
        score, step, is_over = score + reward, step + 1, terminated or truncated
    env.close()
    return score


def replay_creatures(deme: Deme, files: list[Path]) -> None:
    # Printed at the end, since Evolution Gym prints too.
    lines = [f"| Task | Score | Median of {SHAKEN_EPISODES} shaken episodes | Their range |"]
    lines.append("| --- | --- | --- | --- |")
    for file in files:
        creature = json.loads(file.read_text(), parse_float=read_weights_exactly)
        senses, random = deme.tasks[creature["task"]].senses, Random(0)
        plain = episode_score(creature, senses, random, 0)
        others = [episode_score(creature, senses, random, SHAKE) for _ in range(SHAKEN_EPISODES)]
        spread = f"{min(others):.2f} to {max(others):.2f}"
        lines.append(f"| {creature['task']} | {plain:.3f} | {median(others):.3f} | {spread} |")
    print(*lines, sep="\n")
