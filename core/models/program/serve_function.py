"""Answers deme's requests with a Python function. Arguments: its file or module, and its name."""

import json
import os
import sys
import types

# As a shell's for a command that is not there. It tells deme to try another worker.
CANNOT_LOAD = 127


def plain(value: object) -> object:
    """What JSON can hold of a NumPy or pandas value, a range or a fraction."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__iter__") and not isinstance(value, (set, frozenset, bytes)):
        return list(value)
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"an answer cannot hold a {type(value).__name__}")


def report(error: Exception) -> None:
    """Prints a traceback without the frame of this file that caught it."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    sys.excepthook(type(error), error.with_traceback(frames), frames)


def load(source: str, name: str) -> object:
    sys.path.insert(0, os.getcwd())
    sys.argv = [source]
    # Tells deme's Python package not to start the experiment again from a script's top level.
    os.environ["DEME_LOADING"] = source
    try:
        if source.endswith(".py"):
            folder, file = os.path.split(os.path.abspath(source))
            sys.path.insert(0, folder)
            module = types.ModuleType(os.path.splitext(file)[0])
            module.__file__ = os.path.abspath(source)
            sys.modules[module.__name__] = module
            with open(source, "rb") as code:
                exec(compile(code.read(), module.__file__, "exec"), vars(module))
        else:
            __import__(source)
            module = sys.modules[source]
    except Exception as error:
        report(error)
        sys.exit(CANNOT_LOAD)
    del os.environ["DEME_LOADING"]
    return getattr(module, name, None)


def serve(source: str, name: str) -> None:
    # Requests and answers get descriptors of their own, so all that the function prints is log.
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    function = load(source, name)
    if not callable(function):
        print(f"{source} has no function {name}", file=sys.stderr)
        sys.exit(CANNOT_LOAD)

    encode = json.JSONEncoder(default=plain).encode
    for line in requests:
        request = json.loads(line)
        try:
            answer = function(request["parameters"], request["seed"])
        except Exception as error:
            report(error)
            sys.exit(1)
        if not isinstance(answer, dict):
            sys.exit(f"{name} must return a dict of measures, not {type(answer).__name__}")
        if not isinstance(answer.get("measures"), dict):
            answer = {"measures": answer}
        answers.write(encode(answer).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2])
