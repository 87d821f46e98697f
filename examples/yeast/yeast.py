"""Logistic growth of a yeast culture, at a rate that wavers from hour to hour."""

import math
import random


def simulate(parameters: dict[str, float], seed: int) -> dict[str, object]:
    chance = random.Random(seed)
    capacity = parameters["capacity"]
    yeast = [parameters["start"]]
    for _ in range(18):
        rate = chance.gauss(parameters["rate"], parameters["noise"])
        grown = yeast[-1] * math.exp(rate)
        yeast.append(capacity * grown / (capacity + grown - yeast[-1]))
    return {
        "measures": {"after_8_hours": yeast[8], "final": yeast[-1]},
        "series": {"yeast": yeast},
    }
