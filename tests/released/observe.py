"""Finds the program's interface by using it. As a script, it adds to the lists in interface/."""

import csv
import json
import math
import re
import socket
from pathlib import Path

import facts
from facts import PRESENT, Facts, shape
from program import (
    HERE,
    attempt,
    background,
    coordinating,
    request,
    run,
    run_json,
    unpacked,
    viewing,
)
from rpc_facts import rpc_facts

LISTS = HERE / "interface"
# The lists hold the answers to these inputs, so later archives do not replace it here.
INPUTS = HERE / "archives/283dad2.tar.xz"
# Likewise for tasks, programs and searches over keys.
LATER_INPUTS = HERE / "archives/cfb6a92.tar.xz"
PAUSED_JOB = "3"

JOB_ROUTES = ["", "/experiment", "/conditions", "/conditions/0", "/conditions/0/runs?first=1"]
RUN = "/conditions/0/runs/0"
# By the name of the folder that is asked.
VIEW_ROUTES = {
    "sweep": [
        *JOB_ROUTES,
        "/report.html",
        "/tables/runs.csv",
        "/measures/final_seeker",
        f"{RUN}/days/2?add=1:food:5",
        f"{RUN}/branch.yaml?add=1:0:5",
        "/conditions/99",
    ],
    "islands": [*JOB_ROUTES, RUN, f"{RUN}/creatures/first", f"{RUN}/creatures/best/trials/1"],
    "archive": [RUN, f"{RUN}/creatures/elite-2-1"],
    "sobol": ["/sensitivity"],
}
LATER_VIEW_ROUTES = {
    "task": [
        *JOB_ROUTES,
        RUN,
        *(
            f"{RUN}/creatures/best{part}"
            for part in ("", "/trials/0", "/robot.npz", "/actions.npy")
        ),
    ],
    "episode": JOB_ROUTES,
    "program": JOB_ROUTES,
    "fit": JOB_ROUTES,
    "front": JOB_ROUTES,
}


def help_entries(text: str, heading: str) -> list[tuple[str, str]]:
    """The terms of one list in a help text, each with its description."""
    section = re.search(rf"^{heading}\n(.*?)\n\n", text, re.MULTILINE | re.DOTALL)
    lines = re.sub(r"\n {3,}", " ", section[1]).splitlines() if section else []
    return [(term, rest.strip()) for term, rest in (x.strip().split("  ", 1) for x in lines)]


def command_facts() -> Facts:
    found = {}
    for command in re.findall(r"^  ([a-z]+)  +[A-Z]", run("--help"), re.MULTILINE):
        text = run(command, "--help")
        required = re.sub(r"\[.*?\]", "", text.split("Usage\n")[1].splitlines()[0]).split()
        needs = []
        place = 0
        for term, description in help_entries(text, "Arguments"):
            word, *value = term.removesuffix("...").split()
            if word.startswith("--"):
                name = f"deme {command} {word}"
                found[name] = "takes a value" if value else "switch"
            else:
                place += 1
                name = f"deme {command} argument {place}"
                found[name] = word
            if word in required:
                needs.append(name.removeprefix(f"deme {command} "))
            if term.endswith("..."):
                found[f"{name} repeatable"] = PRESENT
            for label, said in re.findall(r"(Default|Variable): (\S+)\.(?: |$)", description):
                found[f"{name} {label.lower()}"] = said
        found[f"deme {command} needs"] = ", ".join(needs) or "nothing"
    return found


def key_facts(dashboard: str) -> Facts:
    found = {}
    for key in request(f"{dashboard}/api/v1/schema").json()["keys"]:
        path = key["path"]
        found[path] = key["type"]
        if key["default"]:
            found[f"{path} default"] = key["default"]
        if key["type"] in ("integer", "number", "duration"):
            above = None if key["above"] is None else math.nextafter(key["above"], math.inf)
            lowest = next((x for x in (key["min"], above) if x is not None), -math.inf)
            found[f"{path} lowest"] = str(lowest)
            found[f"{path} highest"] = str(math.inf if key["max"] is None else key["max"])
        for choice in key["choices"]:
            found[f"{path} choice {choice}"] = PRESENT
    return found


def folder_facts(release: Path, name: str) -> Facts:
    """Of a folder that is written now, from the released experiment of that name."""
    folder = release / f"new-{name}"
    run("run", release / f"experiments/{name}.yaml", "--out", folder)
    found = {f"{name}/{file.name}": PRESENT for file in sorted(folder.iterdir())}
    for table in sorted(folder.glob("*.csv")):
        for column in next(csv.reader(table.read_text(encoding="utf-8").splitlines())):
            found[f"{name}/{table.name} column {column}"] = PRESENT
    return found


def file_facts(release: Path) -> Facts:
    found = {}
    sobol = (release / "experiments/sobol.yaml").read_text()
    (release / "experiments/morris.yaml").write_text(sobol.replace("sobol", "morris"))
    for name in ("sweep", "names", "sobol", "morris", "archive"):
        found |= folder_facts(release, name)
        if name in ("sweep", "archive"):
            manifest = (release / f"new-{name}/manifest.json").read_text(encoding="utf-8")
            found |= shape(f"{name}/manifest.json", json.loads(manifest))
    creature = (release / "new-archive/champions/c0-r0-best.json").read_text()
    return found | shape("creature file", json.loads(creature))


def json_facts(release: Path, address: dict[str, str]) -> Facts:
    names = release / "experiments/names.yaml"
    commands: list[list[str | Path]] = [
        ["run", names, "--out", release / "ran"],
        ["check", names],
        ["evaluate", release / "folders/ga/champions/c0-r0-best.json"],
        ["verify", release / "folders/names"],
        ["compare", release / "folders/sweep"],
        ["submit", names],
        ["wait", "4"],
        ["status", "1"],
        ["fetch", "1", "--out", release / "fetched"],
        ["jobs"],
        ["workers"],
        ["events"],
        ["tasks"],
    ]
    found: Facts = {}
    for command in commands:
        found |= shape(f"deme {command[0]}", run_json(*command, **address))
    return found


def answer_facts(name: str, url: str, body: bytes | None = None) -> Facts:
    answer = request(url, body)
    found = {name: f"{answer.status} {answer.content_type}"}
    if answer.content_type == "application/json":
        document = answer.json()
        # These are experiments, whose keys have their own list.
        if "defaults" in document:
            document["defaults"] = dict.fromkeys(document["defaults"])
        found |= shape(name, document)
    return found


def route_facts(release: Path, dashboard: str) -> Facts:
    found: Facts = {}
    lists = [f"/api/v1/{name}" for name in ("server", "jobs", "workers", "events", "schema")]
    for path in ["/", "/healthz", "/readyz", "/metrics", *lists, "/api/v1/jobs/1/experiment"]:
        found |= answer_facts(f"GET {path}", dashboard + path)
    submission = {
        "experiment": "ecosystem: {days: 1}\nconditions: c.csv",
        "files": {"c.csv": "ecosystem.food\n10\n20\n"},
        "request_id": "once",
    }
    for path, case, body in [
        ("check", "", json.dumps(submission).encode()),
        ("check", " (refused)", b'{"experiment": "ecosystem: {food: -1}"}'),
        ("jobs", "", json.dumps(submission).encode()),
        ("evaluate", "", (release / "folders/ga/champions/c0-r0-best.json").read_bytes()),
        ("text", "", b"plain"),
        (f"jobs/{PAUSED_JOB}/priority", "", b'{"priority": 2}'),
        *((f"jobs/{PAUSED_JOB}/{action}", "", b"{}") for action in ("resume", "pause", "cancel")),
        ("jobs/4/extend", "", b'{"replicates": 1000}'),
        ("jobs/4/delete", "", b"{}"),
    ]:
        found |= answer_facts(f"POST /api/v1/{path}{case}", f"{dashboard}/api/v1/{path}", body)
    return found | view_facts(release, VIEW_ROUTES)


def view_facts(release: Path, routes: dict[str, list[str]]) -> Facts:
    found: Facts = {}
    for folder, paths in routes.items():
        with viewing(release / "folders" / folder) as address:
            for path in (f"/api/v1/jobs/1{path}" for path in paths):
                found |= answer_facts(f"GET {path} ({folder})", address + path)
    return found


def metric_facts(dashboard: str, address: dict[str, str]) -> Facts:
    # Some metrics exist only while a job is active.
    run("resume", PAUSED_JOB, **address)
    text = request(f"{dashboard}/metrics").body.decode()
    run("pause", PAUSED_JOB, **address)
    found = dict(re.findall(r"^# TYPE (\S+) (\S+)$", text, re.MULTILINE))
    for metric, labels in re.findall(r"^(\w+)\{(.*)\}", text, re.MULTILINE):
        for label, value in re.findall(r'(\w+)="(.*?)"', labels):
            found[f"{metric} label {label}" + (f" {value}" if label == "state" else "")] = PRESENT
    return found


def exit_facts(release: Path, address: dict[str, str]) -> Facts:
    names = release / "experiments/names.yaml"
    altered = release / "folders/ga"
    with (altered / "runs.csv").open("a") as table:
        table.write("0\n")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nobody = ["--coordinator", f"127.0.0.1:{deaf.getsockname()[1]}"]
        cases: dict[str, list[str | Path]] = {
            "--version": ["--version"],
            "an unknown command": ["frobnicate"],
            "an unknown flag": ["check", names, "--frobnicate"],
            "check of a missing file": ["check", release / "missing.yaml"],
            "check of a value out of bounds": ["check", names, "--set", "replicates=0"],
            "run into a folder with results": ["run", names, "--out", altered],
            "resume with another model": ["run", names, "--out", altered, "--resume"],
            "verify of an altered table": ["verify", altered],
            "verify of what is no result folder": ["verify", release / "experiments"],
            "status of a cancelled job": ["status", PAUSED_JOB],
            "fetch of a cancelled job": ["fetch", PAUSED_JOB, "--out", release / "cancelled"],
            "wait for a cancelled job": ["wait", PAUSED_JOB],
            "wait for a finished job": ["wait", "1"],
            "status of an unknown job": ["status", "99"],
            "jobs without a coordinator": ["jobs", *nobody, "--patience", "100ms"],
            "a worker that never joins": ["worker", *nobody, "--idle-exit", "2s"],
            "a worker that falls idle": ["worker", "--name", "idle", "--idle-exit", "2s"],
        }
        return {case: str(attempt(*words, **address).returncode) for case, words in cases.items()}


def observe() -> dict[str, Facts]:
    """The facts, by the name of their list."""
    found = {"commands": command_facts(), "rpcs": rpc_facts()}
    with unpacked(INPUTS) as release, coordinating(release / "store") as address:
        dashboard = address["DEME_DASHBOARD"]
        found["keys"] = key_facts(dashboard)
        found["files"] = file_facts(release)
        found["files"] |= {f"address file {variable}": PRESENT for variable in address}
        found["metrics"] = metric_facts(dashboard, address)
        with background("worker", "--threads", "1", **address):
            found["json"] = json_facts(release, address)
            found["routes"] = route_facts(release, dashboard)
        found["exit-statuses"] = exit_facts(release, address)
    with unpacked(LATER_INPUTS) as release:
        for name in LATER_VIEW_ROUTES:
            found["files"] |= folder_facts(release, name)
        found["routes"] |= view_facts(release, LATER_VIEW_ROUTES)
        creature = release / "new-task/champions/c0-r0-best.json"
        found["files"] |= shape("task's creature file", json.loads(creature.read_text()))
        found["json"] |= shape("deme evaluate (task)", run_json("evaluate", creature))
    return found


def record() -> None:
    for name, now in observe().items():
        file = LISTS / f"{name}.txt"
        released = facts.read(file) if file.exists() else {}
        if broken := facts.breaks(released, now):
            raise SystemExit("\n".join(broken))
        facts.write(file, now)


if __name__ == "__main__":
    record()
