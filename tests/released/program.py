"""Runs the program under test, which $DEME names, on copies of what releases wrote."""

import contextlib
import json
import os
import shlex
import subprocess
import tarfile
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
DEME = Path(os.environ.get("DEME", HERE.parents[1] / "build/deme")).resolve()
ARCHIVES = sorted((HERE / "archives").glob("*.tar.xz"))
PATIENCE_SECONDS = 300
ANY_PORT = "127.0.0.1:0"

Argument = str | Path


def environment(variables: dict[str, str]) -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if not k.startswith("DEME_")} | variables


def attempt(*arguments: Argument, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [DEME, *arguments],
        env=environment(variables),
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
        check=False,
    )


def run(*arguments: Argument, **variables: str) -> str:
    """The output of a command that must succeed."""
    done = attempt(*arguments, **variables)
    if done.returncode != 0:
        command = shlex.join(map(str, arguments))
        raise AssertionError(f"deme {command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def run_json(*arguments: Argument, **variables: str) -> Any:
    return json.loads(run(*arguments, "--json", **variables))


@contextlib.contextmanager
def unpacked(archive: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(archive) as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(scratch)
        yield Path(scratch) / archive.name.removesuffix(".tar.xz")


@contextlib.contextmanager
def background(*arguments: Argument, **variables: str) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        [DEME, *arguments],
        env=environment({"DEME_LOG_LEVEL": "error"} | variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@dataclass
class Answer:
    status: int
    content_type: str
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


def request(url: str, body: bytes | None = None) -> Answer:
    """A GET, or a POST if there is a body."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    asked = urllib.request.Request(url, body, {"Content-Type": "application/json"} if body else {})
    try:
        response = opener.open(asked, timeout=PATIENCE_SECONDS)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return Answer(response.status, response.headers.get_content_type(), response.read())


@contextlib.contextmanager
def viewer(folder: Path) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """`deme view`, and the address at which it serves the folder."""
    with background("view", folder, "--http", ANY_PORT) as process:
        assert process.stdout is not None
        said = ""
        for line in process.stdout:
            said += line
            if "http://" in line:
                yield process, line[line.index("http://") :].split()[0].rstrip("/")
                return
        raise AssertionError(f"deme view {folder} printed no address: {said}")


@contextlib.contextmanager
def viewing(folder: Path) -> Iterator[str]:
    with viewer(folder) as (_, address):
        yield address


@contextlib.contextmanager
def coordinator(
    data: Path, **variables: str
) -> Iterator[tuple[subprocess.Popen[str], dict[str, str]]]:
    """A coordinator that runs on `data`, and the variables in its address file."""
    file = data.parent / "address"
    ports = ("--listen", ANY_PORT, "--http", ANY_PORT)
    with background(
        "coordinator", "--data", data, *ports, "--address-file", file, **variables
    ) as process:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not file.exists():
            if process.poll() is not None or time.monotonic() > deadline:
                process.kill()
                raise AssertionError(f"the coordinator did not start: {process.communicate()[0]}")
            time.sleep(0.02)
        yield process, dict(word.split("=", 1) for word in shlex.split(file.read_text()))


@contextlib.contextmanager
def coordinating(data: Path) -> Iterator[dict[str, str]]:
    with coordinator(data) as (_, variables):
        yield variables
