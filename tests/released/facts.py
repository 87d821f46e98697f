"""The interface as named facts, and the rule for which changes of them break a user."""

from collections import defaultdict
from pathlib import Path
from typing import Any

Facts = dict[str, str]

# The meaning of a fact that only has to be there.
PRESENT = "present"
SEPARATOR = " = "


def read(file: Path) -> Facts:
    lines = file.read_text(encoding="utf-8").splitlines()
    return dict(line.split(SEPARATOR, 1) for line in lines)


def write(file: Path, facts: Facts) -> None:
    text = "".join(f"{name}{SEPARATOR}{meaning}\n" for name, meaning in facts.items())
    file.write_text(text, encoding="utf-8")


def keeps(name: str, released: str, now: str) -> bool:
    if name.endswith(" lowest"):
        return float(now) <= float(released)
    if name.endswith(" highest"):
        return float(now) >= float(released)
    if name.endswith(" needs"):
        return set(now.split(", ")) <= {*released.split(", "), "nothing"}
    return released in (now, PRESENT)


def breaks(released: Facts, now: Facts) -> list[str]:
    """What went or changed its meaning. Additions and wider bounds are no break."""
    found = []
    for name, meaning in released.items():
        if name not in now:
            found.append(f"{name} is gone")
        elif not keeps(name, meaning, now[name]):
            found.append(f"{name} was {meaning}, and is {now[name]}")
    return found


def shape(source: str, document: Any) -> Facts:
    """The type at each path of a JSON document, and the columns of the tables in it."""
    types: defaultdict[str, set[str]] = defaultdict(set)

    def visit(path: str, value: Any) -> None:
        if isinstance(value, dict):
            for column in value.get("columns", []):
                types[f"{path} column {column}"].add(PRESENT)
            for key, child in value.items():
                is_table_body = key == "rows" and "columns" in value
                visit(f"{path}.{key}", [] if is_table_body else child)
        elif isinstance(value, list):
            types[f"{path}[]"].add(PRESENT)
            for child in value:
                visit(f"{path}[]", child)
        else:
            names = {type(None): PRESENT, bool: "boolean", str: "string"}
            types[path].add(names.get(type(value), "number"))

    visit("", document)
    return {
        f"{source} {path.strip()}": " or ".join(sorted(found - {PRESENT})) or PRESENT
        for path, found in sorted(types.items())
    }
