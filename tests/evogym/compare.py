"""Compares deme's engine with Evolution Gym itself. Run it through scripts/compare-evogym."""

import argparse
import sys
import tempfile
from pathlib import Path

from champions import compare_champions
from downloads import compare_downloads
from endings import compare_endings
from engines import Deme, Original, RefusedError
from replay import replay_creatures
from scenes import compare_scenes
from speed import compare_speed
from steps import compare_reference, compare_steps


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/compare-evogym", description=__doc__)
    parser.add_argument(
        "part",
        nargs="?",
        choices=["steps", "endings", "champions", "scenes", "speed", "downloads"],
        help="default: all but speed and downloads, which needs Chromium",
    )
    parser.add_argument("--task", action="append", help="only this task; may be repeated")
    parser.add_argument("--reference", type=Path, help="compare with this file's episodes instead")
    parser.add_argument("--replay", type=Path, nargs="+", help="run these creature files instead")
    parser.add_argument("--worlds", type=Path, help="the world files (default: the package's)")
    parser.add_argument("--figures", type=Path, help="also append the speed ratios to this file")
    parser.add_argument("--probe", type=Path, default=Path("build/tests/evogym/deme_gym_probe"))
    parser.add_argument("--deme", type=Path, default=Path("build/deme"))
    return parser.parse_args()


def compare(arguments: argparse.Namespace) -> bool:
    worlds = arguments.worlds or Original().worlds
    deme = Deme(arguments.probe, worlds)
    if arguments.reference:
        return compare_reference(deme, arguments.reference)
    if unknown := set(arguments.task or []) - set(deme.tasks):
        raise RefusedError(f"no task is named {min(unknown)}")
    tasks = [deme.tasks[name] for name in arguments.task or deme.tasks]
    original = Original()
    if arguments.replay:
        replay_creatures(deme, arguments.replay)
        return True
    if arguments.part == "speed":
        compare_speed(
            deme, Deme(arguments.probe, worlds, "--avx2"), original, tasks, arguments.figures
        )
        return True
    agreed = True
    with tempfile.TemporaryDirectory() as folder:
        if arguments.part in (None, "steps"):
            agreed &= compare_steps(deme, original, tasks, Path(folder))
        if arguments.part in (None, "endings"):
            agreed &= compare_endings(deme, original, tasks, Path(folder))
        if arguments.part in (None, "champions"):
            agreed &= compare_champions(deme, original, tasks)
        if arguments.part == "downloads":
            agreed &= compare_downloads(arguments.deme, Path(folder))
    if arguments.part == "scenes" or not (arguments.part or arguments.task):
        agreed &= compare_scenes()
    print("All agree." if agreed else "Some do NOT agree.")
    return agreed


if __name__ == "__main__":
    try:
        sys.exit(0 if compare(parse_arguments()) else 1)
    except (RefusedError, OSError, ImportError) as error:
        sys.exit(f"compare-evogym: {error}")
