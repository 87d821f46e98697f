"""Draws how far the retrained creatures get under noise. Usage: figure.py RETRAINED SCORES OUT"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure

NOISE = "evolution.noise.muscles"
LINES = {"0": ("Trained without noise", "C0"), "0.3": ("Trained with noise of 0.3", "C1")}


def read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


retrained, scores, out = map(Path, sys.argv[1:])
training = {Path(run["champion"]).name: run[NOISE] for run in read(retrained / "runs.csv")}
curves: dict[str, dict[float, float]] = defaultdict(dict)
for row in read(scores):
    curves[Path(row["creature"]).name][float(row[NOISE])] = float(row["reached"])

figure = Figure(figsize=(6, 3.8), layout="constrained")
axes = figure.subplots()
for level, (label, colour) in LINES.items():
    group = [curve for name, curve in curves.items() if training[name] == level]
    for curve in group:
        axes.plot(list(curve), list(curve.values()), color=colour, alpha=0.25, linewidth=0.8)
    means = [fmean(curve[noise] for curve in group) for noise in group[0]]
    axes.plot(list(group[0]), means, color=colour, marker="o", label=label)
    print(f"{label}:", *(f"{mean:.1f}" for mean in means))
axes.set(xlabel="Noise on the muscles in the test", ylabel="Distance reached, voxels", ylim=0)
axes.legend(frameon=False)
figure.savefig(out, dpi=130)
