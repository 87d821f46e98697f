"""Where the `deme` command is, inside this package."""

from pathlib import Path

PROGRAM = Path(__file__).parent / "bin" / "deme"
