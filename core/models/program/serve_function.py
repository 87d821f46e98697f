"""Answers deme's requests with a Python function. Arguments: its file and its name."""

import importlib
import json
import os
import sys


def plain(value: object) -> object:
    """What JSON can hold of a NumPy or pandas value, a range or a fraction."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__iter__") and not isinstance(value, (set, frozenset, bytes)):
        return list(value)
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"an answer cannot hold a {type(value).__name__}")


def serve(path: str, name: str) -> None:
    # Requests and answers get descriptors of their own, so all that the function prints is log.
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    folder, file = os.path.split(os.path.abspath(path))
    sys.path[:0] = [folder, os.getcwd()]
    sys.argv = [path]
    module = os.path.splitext(file)[0]
    # The user's file may be named like a module that is loaded already.
    sys.modules.pop(module, None)
    function = getattr(importlib.import_module(module), name, None)
    if not callable(function):
        sys.exit(f"{path} has no function {name}")

    encode = json.JSONEncoder(default=plain).encode
    for line in requests:
        request = json.loads(line)
        answer = function(request["parameters"], request["seed"])
        if not isinstance(answer, dict):
            sys.exit(f"{name} must return a dict of measures, not {type(answer).__name__}")
        if not isinstance(answer.get("measures"), dict):
            answer = {"measures": answer}
        answers.write(encode(answer).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2])
