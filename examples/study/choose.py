"""Prints the best body of each of the ten best runs, as conditions for retrain.yaml."""

import csv
import sys
from pathlib import Path

with Path(sys.argv[1], "population.csv").open(newline="") as file:
    creatures = [row for row in csv.DictReader(file) if row["fitness"]]
creatures.sort(key=lambda row: -float(row["fitness"]))

bodies: dict[str, str] = {}
for creature in creatures:
    bodies.setdefault(creature["replicate"], creature["body"])

output = csv.writer(sys.stdout, lineterminator="\n")
output.writerow(["name", "evolution.body"])
output.writerows((f"run {replicate}", body) for replicate, body in list(bodies.items())[:10])
