"""Lets `rules.steps` replace the step limit with which a task is registered.

`gymnasium.make` wraps an environment in a `TimeLimit` whose limit it takes from the registry, and
never asks the environment. So the registered limit is a number that gives way, when that wrapper
compares it after a step, if the environment that has just stepped keeps a limit of its own.
"""

import threading

_this_thread = threading.local()


class RegisteredLimit(int):
    def __le__(self, steps: int) -> bool:
        gives_way = vars(_this_thread).pop("has_own_limit", False)
        return not gives_way and int(self) <= steps


def note_step(*, has_own_limit: bool) -> None:
    _this_thread.has_own_limit = has_own_limit
