"""The `deme` command, whose program is inside this package."""

import os
import sys
from pathlib import Path

from deme._worlds import offer_installed_worlds


def main() -> None:
    offer_installed_worlds()
    os.execv(Path(__file__).parent / "bin" / "deme", ["deme", *sys.argv[1:]])


if __name__ == "__main__":
    main()
