"""Compares CMA-ES with pycma's and NSGA-II with pymoo's, over 20 seeds. It takes a few minutes.

pip install cma pymoo
ninja -C build deme_search_probe
build/tests/search/peers/deme_search_probe | python3 tests/search/peers/compare.py
"""

import statistics
import sys
from collections.abc import Callable
from typing import Any

import cma
import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.indicators.hv import HV
from pymoo.optimize import minimize
from pymoo.problems import get_problem

SEEDS = range(1, 21)
FUNCTIONS = {"sphere": cma.ff.sphere, "ellipsoid": cma.ff.elli, "rosenbrock": cma.ff.rosen}


def evaluations(function: Callable[[Any], float], seed: int) -> int:
    """To 1e-8, with deme's bounds, first distribution and restarts."""
    random = np.random.default_rng(seed)
    count = 0
    while True:
        options = {"bounds": [-5, 5], "seed": int(random.integers(1, 2**31)), "verbose": -9}
        search = cma.CMAEvolutionStrategy(random.uniform(-3, 3, 10), 2.5, options)
        while not search.stop():
            points = search.ask()
            values = [function(point) for point in points]
            count += len(points)
            if min(values) <= 1e-8:
                return count
            search.tell(points, values)


def hypervolume(name: str, seed: int) -> float:
    result = minimize(get_problem(name), NSGA2(pop_size=100), ("n_gen", 200), seed=seed)
    return float(HV(ref_point=np.array([1.1, 1.1]))(result.F))


def main() -> None:
    missed = []
    lines = [line.split() for line in sys.stdin]
    print("problem deme peer ratio")
    for name, *results in lines:
        ours = statistics.median(map(float, results))
        if name in FUNCTIONS:
            theirs: float = statistics.median(evaluations(FUNCTIONS[name], seed) for seed in SEEDS)
            is_close = ours <= 1.2 * theirs
        else:
            theirs = statistics.median(hypervolume(name, seed) for seed in SEEDS)
            is_close = abs(ours - theirs) <= 0.01 * theirs
        print(f"{name} {ours:.5g} {theirs:.5g} {ours / theirs:.4f}", flush=True)
        if not is_close:
            missed.append(name)
    if missed or not lines:
        sys.exit(f"not close to the peer: {', '.join(missed) or 'there were no results'}")


if __name__ == "__main__":
    main()
