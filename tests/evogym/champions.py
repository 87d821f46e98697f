"""Evolves a champion for each task in deme, and compares the scores of its whole episodes.

Rounding differences grow in most of them. So each champion is run many times with its actions
changed by 1e-9, and the two programs must give the same distribution of scores.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from random import Random
from statistics import fmean, pstdev

from engines import Case, Deme, Original, Task
from samples import is_allowed, muscles, perturbed, random_grid, waves
from steps import ANGLE_TOLERANCE, TOLERANCE

EVALUATIONS = 100
OUR_RUNS = 20
THEIR_RUNS = 3
# Of 32 tasks that all agree, one would then fail in 2% of comparisons.
SIGNIFICANCE = 0.001


@dataclass(frozen=True)
class Genome:
    body: str
    # For each character of the body.
    phases: list[float]
    period: int

    def playing(self, case: Case) -> Case:
        phases = [
            phase for phase, cell in zip(self.phases, self.body, strict=True) if muscles(cell)
        ]
        return replace(case, body=self.body, cycle=waves(phases, self.period))

    def mutated(self, random: Random) -> "Genome":
        body = "".join(
            random.choice("01234") if cell != "|" and random.random() < 0.04 else cell
            for cell in self.body
        )
        phases = [phase + random.gauss(0, 0.15) * (random.random() < 0.3) for phase in self.phases]
        return Genome(body, phases, max(6, self.period + random.randint(-2, 2)))


def evolve(deme: Deme, case: Case, random: Random) -> Case:
    """Thirty random founders, and then children of the best four."""
    scored: list[tuple[float, Genome]] = []
    while len(scored) < EVALUATIONS:
        if len(scored) < 30:
            body = random_grid(random, 5, 5)
            genome = Genome(body, [random.random() for _ in body], random.randint(10, 50))
        else:
            genome = random.choice(scored[:4])[1].mutated(random)
        if is_allowed(deme, genome.playing(case)):
            scored.append((deme.play(genome.playing(case), "search").score, genome))
            scored.sort(key=lambda entry: -entry[0])
    return scored[0][1].playing(case)


def p_value(ours: list[float], theirs: list[float], tolerance: float) -> float:
    """The share of choices from all scores that are as far from their mean as the original's."""
    both = ours + theirs
    centre = fmean(both)
    seen = abs(fmean(theirs) - centre) - tolerance
    return fmean(abs(fmean(some) - centre) >= seen for some in combinations(both, len(theirs)))


def compare_champions(deme: Deme, original: Original, tasks: list[Task]) -> bool:
    print("| Task | deme | Evolution Gym | p |\n| --- | --- | --- | --- |")
    agreed = True
    for task in tasks:
        random = Random(task.name)
        champion = evolve(deme, Case(task, "", [], task.steps, original.draws(task)), random)
        cases = [perturbed(champion, random, 1e-9) for _ in range(OUR_RUNS)]
        ours = [deme.play(case, "search").score for case in cases]
        theirs = [each.score for case in cases[:THEIR_RUNS] if (each := original.play(case))]
        if not theirs:
            print(f"| {task.name} | {fmean(ours):.3f} | crashed | |")
            continue
        p = p_value(ours, theirs, ANGLE_TOLERANCE if task.name == "Flipper-v0" else TOLERANCE)
        spreads = " | ".join(
            f"{fmean(scores):.3f} ± {pstdev(scores):.3f}" for scores in (ours, theirs)
        )
        verdict = " DIFFERS" if p < SIGNIFICANCE else ""
        print(f"| {task.name} | {spreads} | {p:.2f}{verdict} |")
        agreed &= not verdict
    return agreed
