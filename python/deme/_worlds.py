"""Finds the world files of Evolution Gym's tasks."""

import importlib.util
import os
from pathlib import Path

VARIABLE = "DEME_WORLDS"


def worlds_folder() -> Path | None:
    """That of DEME_WORLDS, or else of an installed `evogym`, which is not imported."""
    if named := os.environ.get(VARIABLE):
        return Path(named)
    try:
        package = importlib.util.find_spec("evogym")
    except ValueError:  # Something else stands in its place in sys.modules.
        return None
    places = (package and package.submodule_search_locations) or []
    folders = (Path(place) / "envs" / "sim_files" for place in places)
    return next((folder for folder in folders if folder.is_dir()), None)


def offer_installed_worlds() -> None:
    """Lets the reader of experiments, which knows only the variable, find them too."""
    if folder := worlds_folder():
        os.environ[VARIABLE] = str(folder)
