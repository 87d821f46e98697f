"""The services, messages and enums of the .proto files, as protoc describes them."""

import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from facts import Facts
from program import HERE

PROTOC = os.environ.get("PROTOC", "protoc")
PROTOS = Path(os.environ.get("DEME_PROTOS", HERE.parents[1] / "proto"))
# Tasks and their results, which are never stored.
WIRE_ONLY = re.compile(r"deme\.v1\.(\w*Task|TaskResult|PopulationPiece|\w+sResult)\.")


class Descriptor:
    """A message in protoc's text format, which has one field or brace to a line."""

    def __init__(self) -> None:
        self.values: defaultdict[str, str] = defaultdict(str)
        self.parts: defaultdict[str, list[Descriptor]] = defaultdict(list)


def protoc(*arguments: str | Path, given: bytes = b"") -> bytes:
    return subprocess.check_output([PROTOC, *arguments], input=given)


def described_files() -> list[Descriptor]:
    encoded = protoc(f"-I{PROTOS}", "-o/dev/stdout", *sorted(PROTOS.rglob("*.proto")))
    text = protoc(
        "--decode=google.protobuf.FileDescriptorSet",
        "google/protobuf/descriptor.proto",
        given=encoded,
    )
    stack = [Descriptor()]
    for line in map(str.strip, text.decode().splitlines()):
        if line == "}":
            stack.pop()
        elif line.endswith(" {"):
            stack.append(Descriptor())
            stack[-2].parts[line.removesuffix(" {")].append(stack[-1])
        else:
            name, value = line.split(": ", 1)
            stack[-1].values[name] = value.strip('"').removeprefix(".")
    return stack[0].parts["file"]


def scope_facts(scope: str, described: Descriptor) -> Facts:
    facts = {}
    for service in described.parts["service"]:
        for method in (each.values for each in service.parts["method"]):
            up, down = (
                ("stream " if method[f"{side}_streaming"] == "true" else "") + method[message]
                for side, message in (("client", "input_type"), ("server", "output_type"))
            )
            facts[f"rpc {scope}.{service.values['name']}.{method['name']}"] = f"{up} -> {down}"
    for field in (each.values for each in described.parts["field"] + described.parts["extension"]):
        kind = field["type_name"] or field["type"].removeprefix("TYPE_").lower()
        repeated = "repeated " if field["label"] == "LABEL_REPEATED" else ""
        name = f"field {field['extendee'] or scope}.{field['name']}"
        facts[name] = f"{field['number']}, {repeated}{kind}"
    for enum in described.parts["enum_type"]:
        for value in (each.values for each in enum.parts["value"]):
            facts[f"enum {scope}.{enum.values['name']}.{value['name']}"] = value["number"]
    for message in described.parts["message_type"] + described.parts["nested_type"]:
        facts |= scope_facts(f"{scope}.{message.values['name']}", message)
    return facts


def rpc_facts() -> Facts:
    facts: Facts = {}
    for file in described_files():
        # Only a coordinator and workers of its own version speak these.
        if file.values["name"] != "deme/v1/worker.proto":
            facts |= scope_facts(file.values["package"], file)
    return {name: meaning for name, meaning in facts.items() if not WIRE_ONLY.search(name)}
