"""pycma finds a gait, and deme scores the candidates, on DEME_COORDINATOR if that is set."""

import os

import cma
import numpy as np

import deme
import deme.gym

TASK = "Walker-v0"
BODY = [[3, 3, 3, 3], [4, 0, 0, 4], [4, 0, 0, 4]]


def main() -> None:
    cluster = deme.Cluster() if os.environ.get("DEME_COORDINATOR") else None
    start = np.zeros(deme.gym.count_weights(TASK, BODY, "waves"))
    search = cma.CMAEvolutionStrategy(start, 0.5, {"popsize": 24, "seed": 1, "verbose": -9})
    for generation in range(31):
        candidates = search.ask()
        scores = deme.gym.evaluate(TASK, BODY, brain="waves", weights=candidates, cluster=cluster)
        search.tell(candidates, list(-scores))
        if generation % 10 == 0:
            print(f"generation {generation}: best {scores.max():.2f}, mean {scores.mean():.2f}")
    print(f"{-search.result.fbest:.2f} is the best score")


if __name__ == "__main__":
    main()
