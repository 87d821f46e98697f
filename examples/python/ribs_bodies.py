"""pyribs fills an archive of bodies, and deme trains their brains, on DEME_COORDINATOR if set.

Usage: ribs_bodies.py BEST.json [ROUNDS]
"""

import os
import sys

import numpy as np
from ribs.archives import GridArchive

import deme
import deme.gym

TASK = "Walker-v0"
SHAPE = (3, 3)
CELLS = SHAPE[0] * SHAPE[1]
BODIES_IN_ROUND = 8
STEPS = 20_000


def main(out: str, rounds: str = "5") -> None:
    cluster = deme.Cluster() if os.environ.get("DEME_COORDINATOR") else None
    random = np.random.default_rng(1)
    # A niche for each number of cells and of muscles.
    archive = GridArchive(
        solution_dim=CELLS,
        dims=[CELLS, CELLS],
        ranges=[(0.5, CELLS + 0.5)] * 2,
        extra_fields={"creature": ((), object)},
        seed=1,
    )
    for number in range(int(rounds)):
        cells = random.integers(5, size=(BODIES_IN_ROUND, CELLS))
        parents = None
        if not archive.empty:
            elites = archive.sample_elites(BODIES_IN_ROUND)
            cells = np.where(random.random(cells.shape) < 0.15, cells, elites["solution"])
            parents = elites["creature"]

        # Each child goes on from its parent's brain. One that falls apart gets an error.
        bodies = cells.reshape(-1, *SHAPE)
        table = deme.gym.train(
            TASK, bodies, STEPS, start_from=parents, seed=number, cluster=cluster
        )

        valid = table.error.isna().to_numpy()
        measures = np.column_stack([(cells > 0).sum(axis=1), (cells >= 3).sum(axis=1)])
        if valid.any():
            scores, creatures = table.score.to_numpy(), table.creature.to_numpy()
            archive.add(cells[valid], scores[valid], measures[valid], creature=creatures[valid])
        print(f"round {number}: best {table.score.max():.2f}, {len(archive)} niches filled")

    elites = archive.data()
    best = elites["objective"].argmax()
    elites["creature"][best].save(out)
    print(f"{elites['objective'][best]:.2f} is the best score")


if __name__ == "__main__":
    main(*sys.argv[1:])
