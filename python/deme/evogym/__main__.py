"""`python -m deme.evogym ARGUMENTS` is `python ARGUMENTS`, with deme standing in."""

import os
import sys

from deme import evogym


def interpreter_options() -> list[str]:
    """What came before `-m deme.evogym`, which may be written with `-um` or without a space."""
    options = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    options[-1] = options[-1].removesuffix(".__main__")
    for ending in ("deme.evogym", "m"):
        if (rest := options.pop().removesuffix(ending)) not in ("", "-"):
            options.append(rest)
    return options


def main() -> None:
    if sys.argv[1:] in (["-h"], ["--help"]):
        print(evogym.__doc__, end="")
    elif len(sys.argv) == 1:
        print(evogym.__doc__, end="", file=sys.stderr)
        sys.exit(2)
    elif sys.flags.ignore_environment or sys.flags.no_site:
        sys.exit("deme.evogym works through PYTHONPATH, so start Python without -E, -I and -S")
    else:
        evogym.install()
        os.execv(sys.executable, [sys.executable, *interpreter_options(), *sys.argv[1:]])


if __name__ == "__main__":
    main()
