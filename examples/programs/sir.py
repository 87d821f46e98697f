"""An epidemic in a well-mixed town: each person is susceptible, infected or recovered."""

import random


def simulate(parameters: dict[str, float], seed: int) -> dict[str, object]:
    rng = random.Random(seed)
    people, infected = parameters["people"], parameters["first_cases"]
    susceptible = people - infected
    time, peak = 0.0, infected
    by_day: list[float] = []
    while infected > 0:
        infections = parameters["beta"] * infected * susceptible / people
        recoveries = parameters["gamma"] * infected
        time += rng.expovariate(infections + recoveries)
        while len(by_day) < time:
            by_day.append(infected)
        if rng.random() * (infections + recoveries) < infections:
            susceptible, infected = susceptible - 1, infected + 1
        else:
            infected -= 1
        peak = max(peak, infected)
    days = int(parameters["days"])
    return {
        "measures": {"attack_rate": 1 - susceptible / people, "peak": peak, "duration": time},
        "series": {"infected": (by_day + [0] * days)[:days]},
    }
