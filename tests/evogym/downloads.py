"""Plays in Evolution Gym what the dashboard's buttons save, with none of deme's code."""

import importlib
import json
import os
import subprocess
from pathlib import Path

WEB = Path(__file__).resolve().parents[2] / "web"
# The page shows two decimals.
TOLERANCE = 0.006
# A robot that does nothing would agree too.
LEAST_SCORE = 0.05


def score_of(task: str, stem: Path) -> float:
    numpy = importlib.import_module("numpy")
    robot = numpy.load(f"{stem}-robot.npz")
    env = importlib.import_module("gymnasium").make(
        task, body=robot["arr_0"], connections=robot["arr_1"]
    )
    env.reset()
    score = sum(env.step(actions)[1] for actions in numpy.load(f"{stem}-actions.npy"))
    env.close()
    return float(score)


def compare_downloads(program: Path, folder: Path) -> bool:
    subprocess.run(["npm", "run", "--silent", "tools"], cwd=WEB, check=True)
    subprocess.run(
        ["node", WEB / "tests/downloads.js", folder],
        env=os.environ | {"DEME": str(program.resolve())},
        check=True,
    )
    # Printed at the end, since Evolution Gym prints too.
    lines = ["| Download | The page | Evolution Gym |", "| --- | --- | --- |"]
    agreed = True
    for saved in json.loads((folder / "scores.json").read_text()):
        theirs = score_of(saved["task"], folder / saved["stem"])
        agrees = abs(theirs - saved["score"]) <= TOLERANCE and abs(theirs) >= LEAST_SCORE
        verdict = "" if agrees else " DIFFERS"
        lines.append(f"| {saved['stem']} | {saved['score']:.2f} | {theirs:.4f}{verdict} |")
        agreed &= agrees
    print(*lines, sep="\n")
    return agreed
