"""The `deme` command, whose program is inside this package."""

import os
import sys

from deme._program import PROGRAM
from deme._worlds import offer_installed_worlds


def main() -> None:
    offer_installed_worlds()
    os.execv(PROGRAM, ["deme", *sys.argv[1:]])


if __name__ == "__main__":
    main()
