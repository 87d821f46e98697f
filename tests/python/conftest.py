import os

import program
import pytest
from helpers import write_worlds

import deme


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("DEME_")]:
        monkeypatch.delenv(name)
    yield
    os.environ.pop("DEME_WORLDS", None)


@pytest.fixture(scope="session")
def worlds(tmp_path_factory):
    return write_worlds(tmp_path_factory.mktemp("worlds"))


@pytest.fixture(scope="session")
def secured(tmp_path_factory):
    """A coordinator with credentials, and two workers that run programs."""
    folder = tmp_path_factory.mktemp("cluster")
    program.run("credentials", "--out", folder / "keys")
    keys = {role: str(folder / f"keys/{role}.credentials") for role in ("coordinator", "worker")}
    with program.coordinator(folder / "data", DEME_CREDENTIALS=keys["coordinator"]) as (_, found):
        address = found["DEME_COORDINATOR"]
        worker = ("worker", "--threads", "1", "--allow-programs", "--coordinator", address)
        with (
            program.background(*worker, DEME_CREDENTIALS=keys["worker"]),
            program.background(*worker, DEME_CREDENTIALS=keys["worker"]),
        ):
            yield address, folder / "keys/client.credentials"


@pytest.fixture
def cluster(secured):
    client = deme.Cluster(*secured)
    yield client
    for job in client.jobs():
        client.delete(job["id"])


@pytest.fixture
def idle_cluster(tmp_path):
    """It has no workers."""
    with program.coordinating(tmp_path / "data") as found:
        yield deme.Cluster(found["DEME_COORDINATOR"])
