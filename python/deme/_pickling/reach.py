"""Works out which of the user's own modules and variables a function can get at."""

import contextlib
import dis
import importlib.machinery
import importlib.util
import io
import pickle
import re
import site
import sys
import sysconfig
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cloudpickle

from deme._pickling.decorated import reduce_decorated

# Of a module's special names, only these say nothing of where it is.
_MODULE_NAMES = {"__package__", "__all__", "__getattr__", "__version__"}
# Code with one of these may reach any variable of a module.
_REFLECTION = {"getattr", "attrgetter", "globals", "vars", "eval", "exec", "__dict__"}
# What IPython puts among a notebook's variables.
_HISTORY = re.compile(r"_+|_i+|_i?\d+|_[iod]h|_exit_code|In|Out|exit|quit|open|get_ipython")


def is_installed(place: Path) -> bool:
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return not {"site-packages", "dist-packages"}.isdisjoint(place.parts) or any(
        place.resolve().is_relative_to(Path(folder).resolve()) for folder in folders
    )


def _is_own(name: str, spec: importlib.machinery.ModuleSpec | None) -> bool:
    """Whether a top-level module is the user's own, and all in Python."""
    if spec is None or name in ("__main__", "deme"):
        return False
    if spec.submodule_search_locations is None:
        return str(spec.origin).endswith(".py") and not is_installed(Path(str(spec.origin)))
    if any(is_installed(Path(place)) for place in spec.submodule_search_locations):
        return False
    return not any(
        isinstance(getattr(module, "__loader__", None), importlib.machinery.ExtensionFileLoader)
        for inner, module in list(sys.modules.items())
        if inner.startswith(f"{name}.")
    )


def is_library(module: types.ModuleType) -> bool:
    """Whether workers import it for themselves."""
    top = module.__name__.partition(".")[0]
    spec = getattr(sys.modules.get(top), "__spec__", None)
    return spec is not None and top != "__main__" and not _is_own(top, spec)


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from codes_in(constant)


def _imports(code: types.CodeType) -> Iterator[tuple[str, Any, int]]:
    """The name, the list after `import` and the level of each import statement."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            yield step.argval, names.argval, level.argval


def _names_imported_by_call(code: types.CodeType) -> Iterator[str | None]:
    """What `import_module` is given, or None where that is worked out when it runs."""
    steps = [s for s in dis.get_instructions(code) if s.opname not in ("EXTENDED_ARG", "PUSH_NULL")]
    for step, name, call in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname.startswith("LOAD") and step.argval in ("import_module", "__import__"):
            yield name.argval if name.opname == "LOAD_CONST" and "CALL" in call.opname else None


def _looks_up_globals(code: types.CodeType) -> bool:
    """Whether it may reach a variable of its script without naming it."""
    loaded = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return (
        not loaded.isdisjoint({"globals", "eval", "exec"})
        or "__main__" in code.co_names
        or ("modules" in code.co_names and ("__name__" in loaded or "__main__" in code.co_consts))
    )


class _Trial(cloudpickle.Pickler):  # type: ignore[misc]
    """Finds out whether a variable that may never be used can go along."""

    def reducer_override(self, obj: Any) -> Any:
        home = obj.__name__ if isinstance(obj, types.ModuleType) else getattr(obj, "__module__", "")
        if str(home).partition(".")[0] == "deme":
            raise pickle.PicklingError("workers need not have this package")
        reduced = reduce_decorated(obj)
        return super().reducer_override(obj) if reduced is NotImplemented else (*reduced[:3],)


def _can_be_pickled(value: object) -> bool:
    try:
        _Trial(io.BytesIO()).dump(value)
    except Exception:
        return False
    return True


class Reach:
    """What the code that has been pickled so far can get at."""

    def __init__(self, stack: contextlib.ExitStack) -> None:
        self.names: set[str] = set()
        self.modules: dict[str, types.ModuleType] = {}
        self._stack = stack
        self._tops: dict[str, bool] = {}

    def is_own(self, module_name: object) -> bool:
        top = str(module_name).partition(".")[0]
        if top not in self._tops:
            spec = None
            with contextlib.suppress(ImportError, ValueError):
                spec = importlib.util.find_spec(top)
            self._tops[top] = _is_own(top, spec)
        return self._tops[top]

    def add_module(self, name: object) -> None:
        """With the packages that it is in, if it is the user's own."""
        if not isinstance(name, str) or name in self.modules or name not in sys.modules:
            return
        if not self.is_own(name):
            return
        module = self.modules[name] = sys.modules[name]
        if name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._stack.callback(cloudpickle.unregister_pickle_by_value, module)
        self.add_module(name.rpartition(".")[0])

    def add_function(self, function: types.FunctionType) -> None:
        variables = function.__globals__
        for code in codes_in(function.__code__):
            self.names.update(code.co_names, (c for c in code.co_consts if isinstance(c, str)))
            # A first call would import these, and it must not matter whether there has been one.
            for name, names, level in _imports(code):
                with contextlib.suppress(ImportError):
                    if level > 0 or self.is_own(name):
                        imported = __import__(name, variables, None, names, level)
                        self.add_module(imported.__name__ if names else name)
            for called in _names_imported_by_call(code):
                self._add_imported(called, variables)
            if variables is vars(sys.modules["__main__"]) and _looks_up_globals(code):
                self.modules["__main__"] = sys.modules["__main__"]
            for value in map(variables.get, code.co_names):
                if isinstance(value, types.ModuleType):
                    for name in sorted(set(code.co_names).intersection(dir(value))):
                        getattr(value, name, None)

    def _add_imported(self, name: str | None, variables: dict[str, Any]) -> None:
        if name is None:
            for value in variables.values():
                is_module = isinstance(value, types.ModuleType)
                if is_module or isinstance(value, (type, types.FunctionType)):
                    self.add_module(value.__name__ if is_module else value.__module__)
        elif self.is_own(name):
            with contextlib.suppress(ImportError):
                self.add_module(importlib.import_module(name).__name__)

    def variables_of(self, module: types.ModuleType) -> dict[str, object]:
        if module.__name__ == "__main__":
            is_notebook = "get_ipython" in vars(module)
            return {
                name: value
                for name, value in sorted(vars(module).items())
                if not name.startswith("__") and not (is_notebook and _HISTORY.fullmatch(name))
                if _can_be_pickled(value)
            }
        is_open = not self.names.isdisjoint(_REFLECTION)
        variables = {
            name: value
            for name, value in sorted(vars(module).items())
            if name in _MODULE_NAMES or not name.startswith("__")
            if name in _MODULE_NAMES or name in self.names or (is_open and _can_be_pickled(value))
        }
        if hasattr(module, "__path__"):  # Its other modules may be among the job's files.
            variables["__path__"] = [module.__name__.replace(".", "/")]
        return variables
