"""Answers deme's requests with a Python function.

Arguments: its file or module, its name and, if a target is to be compared by time, `times`.
"""

import json
import os
import sys
import types
from collections.abc import Mapping

TYPE_CHECKING = (
    False  # Importing `typing` would add a third to the time that Python takes to start.
)
if TYPE_CHECKING:
    from typing import Any, NoReturn

# As a shell's for a command that is not there. It tells deme to try another worker.
CANNOT_LOAD = 127
SECONDS_IN_DAY = 86400


def plain(value: "Any") -> object:
    """What JSON can hold of a NumPy or pandas value, a date, a range or a fraction."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    kind = getattr(getattr(value, "dtype", None), "kind", "")
    if kind in ("M", "m") and type(value).__module__ == "numpy":
        value = value.astype(f"{kind}8[us]")  # Finer ones would come out as whole numbers.
    if kind == "f" and value.ndim == 0:
        return None if type(value).__name__ == "MaskedConstant" else float(value)
    if hasattr(value, "tolist"):
        is_column = getattr(value, "shape", ())[1:] == (1,)
        return (value.ravel() if is_column else value).tolist()
    if hasattr(value, "total_seconds"):
        return value.total_seconds() / SECONDS_IN_DAY
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "to_timestamp"):  # A period of pandas'.
        return value.year if value.freqstr[0] in "YA" else value.to_timestamp()
    if hasattr(value, "__iter__") and not isinstance(value, (set, frozenset, bytes, Mapping)):
        return list(value)
    if hasattr(value, "__float__") and not isinstance(value, complex):
        return float(value)
    raise TypeError(f"an answer cannot hold a {type(value).__name__}")


def is_pandas(value: object) -> bool:
    return hasattr(value, "iloc")


def has_labels(table: "Any") -> bool:
    """Whether its index has names, and not numbers or dates."""
    return all(isinstance(label, str) and not label[:1].isdigit() for label in table.index[:1])


def has_times(value: "Any") -> bool:
    if not is_pandas(value) or has_labels(value):
        return False
    return not value.index.equals(sys.modules["pandas"].RangeIndex(len(value)))


def series_of(given: "Any", by_time: bool) -> "dict[str, Any]":
    """With `time` from an index. That of a Series within a dict counts only `by_time`."""
    if is_pandas(given) and given.ndim == 1:
        given = given.to_frame("value" if given.name is None else given.name)
    series = {str(name): values for name, values in given.items()}
    if len(series) < len(given.keys()):
        raise ValueError("two series have the same name")
    if not (by_time or is_pandas(given)) or "time" in map(str.lower, series):
        return series
    indexes = [values.index for values in series.values() if has_times(values)]
    if any(index.nlevels > 1 or not index.equals(indexes[0]) for index in indexes):
        raise ValueError("the series must share one index of times, or have a series `time`")
    dated = [
        name for name, values in series.items() if is_pandas(values) and values.dtype.kind == "M"
    ]
    if indexes or dated:
        series["time"] = indexes[0] if indexes else series.pop(dated[0])
    return series


def is_series(value: object) -> bool:
    if isinstance(value, (float, int, str, Mapping)):
        return False
    return bool(getattr(value, "ndim", hasattr(value, "__iter__")))


def answer_of(given: "Any", by_time: bool) -> "dict[str, Any]":
    """Measures and series, from those two, from a table, or from numbers and lists by name."""
    if type(given) is dict:  # The usual forms, which may come 50,000 times a second.
        if {float, int, bool}.issuperset(map(type, given.values())):
            return {"measures": given}
        if not by_time and type(given.get("measures")) is type(given.get("series", {})) is dict:
            return given
    elif not isinstance(given, Mapping) and not is_pandas(given):
        raise TypeError(f"it must return a dict or a DataFrame, not {type(given).__name__}")
    if is_pandas(given) and (given.ndim > 1 or not has_labels(given)):
        return {"measures": {}, "series": series_of(given, by_time)}
    parts = {
        name: given[name]
        for name in ("measures", "series")
        if name in given and (isinstance(given[name], Mapping) or is_pandas(given[name]))
    }
    if "measures" not in parts:
        rest = {name: value for name, value in given.items() if name not in parts}
        lists = {name: rest.pop(name) for name in list(rest) if is_series(rest[name])}
        parts["measures"] = rest
        if lists:
            series = series_of(parts.get("series", {}), by_time)
            if not series.keys().isdisjoint(lists):
                raise ValueError("two series have the same name")
            parts["series"] = {**series, **lists}
    measures = parts["measures"]
    if is_pandas(measures) and measures.ndim > 1 and len(measures) == 1:
        measures = measures.iloc[0]
    answer = {"measures": {str(name): value for name, value in measures.items()}}
    if "series" in parts:
        answer["series"] = series_of(parts["series"], by_time)
    elif "measures" in given and "series" in given:
        answer["series"] = given["series"]  # For deme to say what is wrong with it.
    return answer


def report(error: Exception) -> None:
    """Prints a traceback without the frame of this file that caught it."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    sys.excepthook(type(error), error.with_traceback(frames), frames)


def give_up(cause: str) -> "NoReturn":
    print(cause, file=sys.stderr)
    sys.exit(CANNOT_LOAD)


def unpickle(source: str, name: str) -> object:
    """Reads what deme's Python package writes: a line of JSON, cloudpickle, and a pickle."""
    import pickle
    import zlib

    cloudpickle = types.ModuleType("sent_cloudpickle")

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> "Any":
            if module == "cloudpickle.cloudpickle":
                return getattr(cloudpickle, name)
            return super().find_class(module, name)

    own = "{}.{}".format(*sys.version_info)
    cannot = f"{sys.executable} cannot load the function `{name}`"
    with open(source, "rb") as file:
        header = json.loads(file.readline())
        if header["format"] != 1:
            give_up(f"{cannot}, which a newer deme sent")
        if header["python"] != own:
            give_up(
                f"{cannot}: it is Python {own}, and the function is from Python {header['python']}."
                " Name such a one in `program.python`, or give the function as FILE.py:NAME"
            )
        exec(zlib.decompress(file.read(header["cloudpickle_bytes"])), vars(cloudpickle))
        try:
            function, modules = Unpickler(file).load()
        except (ImportError, AttributeError) as error:
            give_up(f"{cannot}: {error}. Install the same packages, or set `program.python`")
    for module, variables in modules:
        vars(module).update(variables)
        sys.modules[module.__name__] = module
    return function


def load(source: str, name: str) -> object:
    sys.path.insert(0, os.getcwd())
    sys.argv = [source]
    # Tells deme's Python package not to start the experiment again from a script's top level.
    os.environ["DEME_LOADING"] = source
    try:
        if source.endswith(".cloudpickle"):
            return unpickle(source, name)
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
    finally:
        del os.environ["DEME_LOADING"]
    return getattr(module, name, None)


def serve(source: str, name: str, by_time: bool) -> None:
    # Requests and answers get descriptors of their own, so all that the function prints is log.
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    function = load(source, name)
    if not callable(function):
        give_up(f"{source} has no function {name}")

    encode = json.JSONEncoder(default=plain).encode
    for line in requests:
        request = json.loads(line.decode())
        try:
            given = function(request["parameters"], request["seed"])
        except Exception as error:
            report(error)
            sys.exit(1)
        try:
            answer = encode(answer_of(given, by_time))
        except (TypeError, ValueError) as error:
            sys.exit(f"{name} gave no valid answer: {error}")
        answers.write(answer.encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2], "times" in sys.argv[3:])
