"""Plays the same episode in deme and in Evolution Gym."""

import importlib
import json
import multiprocessing
import os
import random
import subprocess
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Rows = list[list[float]]


@dataclass(frozen=True)
class Task:
    name: str
    steps: int
    senses: str
    start: list[int]
    built_in: bool

    def angles(self) -> set[int]:
        """Where its observation has an orientation. Only pairs come before one."""
        return {2 * self.senses.index(letter) for letter in "OQ" if letter in self.senses}


@dataclass(frozen=True)
class Case:
    task: Task
    # Rows of digits, as in "333|303".
    body: str
    # Rows of actions, which repeat.
    cycle: Rows
    steps: int
    draws: list[int] = field(default_factory=list)
    # A file in place of the task's own world.
    world: Path | None = None
    # How many voxels the robot starts from its usual place.
    shift: tuple[int, int] = (0, 0)


@dataclass
class Played:
    score: float
    steps: int
    ended: bool
    # Processor time of the reset and the steps.
    seconds: float
    rewards: list[float] = field(default_factory=list)
    # The first is from the reset.
    observations: Rows = field(default_factory=list)
    # Only deme tells this.
    ending: str = ""


class RefusedError(Exception):
    pass


class Deme:
    def __init__(self, probe: Path, worlds: Path, *arguments: str) -> None:
        self._worlds = worlds
        self._process = subprocess.Popen(
            [probe, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.tasks = {task["name"]: Task(**task) for task in self._ask({})["tasks"]}

    def _ask(self, request: dict[str, Any]) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(request), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline())
        if "error" in answer:
            raise RefusedError(answer["error"])
        return answer

    def play(self, case: Case, mode: str = "trace", nudge: float = 0) -> Played:
        """probe.cc describes the modes."""
        task = case.task
        world = case.world or ("" if task.built_in else self._worlds / f"{task.name}.json")
        request = vars(case) | {"task": task.name, "world": str(world)}
        return Played(**self._ask(request | {"mode": mode, "nudge": nudge}))


class Original:
    """Its random draws are always those of one seed."""

    def __init__(self) -> None:
        self._gymnasium = importlib.import_module("gymnasium")
        self._numpy = importlib.import_module("numpy")
        self._envs = importlib.import_module("evogym.envs")
        self.worlds = Path(self._envs.BenchmarkBase.DATA_PATH)

    def draws(self, task: Task) -> list[int]:
        if task.name not in ("BidirectionalWalker-v0", "Catcher-v0"):
            return []
        return list(_apart("_draws", Case(task, "3", [], 0)))

    def play(self, case: Case) -> Played | None:
        """None if it crashes, as it can on Traverser-v0."""
        try:
            played: Played = _apart("_play", case)
        except BrokenProcessPool:
            return None
        return played

    def _make(self, case: Case) -> Any:
        body = self._numpy.array([[int(digit) for digit in row] for row in case.body.split("|")])
        with tempfile.TemporaryDirectory() as folder:
            if case.world:
                for file in self.worlds.iterdir():
                    (Path(folder) / file.name).symlink_to(
                        case.world if file.stem == case.task.name else file
                    )
                self._envs.BenchmarkBase.DATA_PATH = folder
            self._seed()
            return self._gymnasium.make(case.task.name, body=body)

    def _seed(self) -> None:
        random.seed(1)
        self._numpy.random.seed(1)

    def _reset(self, env: Any, case: Case) -> Any:
        self._seed()
        observation = env.reset()[0]
        if case.shift != (0, 0):
            env.unwrapped.sim.translate_object(case.shift[0] / 10, case.shift[1] / 10, "robot")
        if case.draws and hasattr(env.unwrapped, "goals"):
            del env.unwrapped.goals[len(case.draws) :]
            for goal, voxel in zip(env.unwrapped.goals, case.draws, strict=True):
                goal.x_goal = voxel
        return observation

    def _draws(self, case: Case) -> list[int]:
        env = self._make(case)
        self._reset(env, case)
        if hasattr(env.unwrapped, "goals"):
            return [int(goal.x_goal) for goal in env.unwrapped.goals]
        left, bottom = env.unwrapped.object_pos_at_time(0, "package").min(axis=1)
        return [round(10 * left) - 21, round(10 * bottom) - 41]

    def _play(self, case: Case) -> Played:
        env = self._make(case)
        cycle = self._numpy.array(case.cycle)
        began = time.process_time()
        observations = [self._reset(env, case)]
        rewards: list[float] = []
        ended = truncated = False
        while len(rewards) < case.steps and not ended and not truncated:
            observation, reward, ended, truncated, _ = env.step(cycle[len(rewards) % len(cycle)])
            observations.append(observation)
            rewards.append(float(reward))
        seconds = time.process_time() - began
        rows = [row.tolist() for row in observations]
        return Played(sum(rewards), len(rewards), bool(ended), seconds, rewards, rows)


def _call(method: str, case: Case) -> Any:
    # It announces itself, and every collapse.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    warnings.simplefilter("ignore")
    return getattr(Original(), method)(case)


def _apart(method: str, case: Case) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_call, method, case).result()
