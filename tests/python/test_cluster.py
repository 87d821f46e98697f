import pickle
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import program
import pytest
from helpers import SMALL, ctrl_c_once, digest_by_command, python

import deme

ENDLESS = {"replicates": 10**8, "ecosystem": {"days": 20}, "record": {"series": False}}


def test_a_job_gives_the_commands_digest_and_status(cluster, secured):
    job = cluster.submit(SMALL, priority=5, max_threads=1, request_id="once")
    assert cluster.submit(SMALL, priority=5, max_threads=1, request_id="once") == job
    status = job.wait()
    address, keys = secured
    said = program.run_json("status", str(job.id), "--coordinator", address, "--credentials", keys)
    assert status == said == cluster.status(job.id) == cluster.jobs()[0]
    assert status["priority"] == 5
    results = job.fetch("out")
    assert results.digest == digest_by_command(SMALL)
    assert results.experiment["max_threads"] == 1
    assert results.runs.equals(deme.open("by-command").runs)


def test_extending_gives_the_digest_of_one_long_run(cluster):
    study = SMALL | {"sweep": {"food": [10, 50]}}
    job = cluster.submit(study)
    job.wait()
    job.extend(replicates=9, conditions="food=50", days=12)
    cluster.wait(job.id)
    longer = study | {"ecosystem": {"days": 12}, "condition_replicates": {"1": 9}}
    assert cluster.fetch(job.id).digest == digest_by_command(longer)


def test_a_job_is_paused_cancelled_resumed_and_deleted(idle_cluster):
    job = idle_cluster.submit(SMALL)
    assert job.pause()["state"] == "paused"
    with pytest.raises(TimeoutError, match="still paused"):
        job.wait(timeout=0)
    assert job.cancel()["state"] == "cancelled"
    with pytest.raises(deme.JobError, match="was cancelled"):
        job.wait()
    assert job.fetch().partial
    assert job.resume()["state"] in ("queued", "running")
    job.delete()
    with pytest.raises(deme.InputError, match="no job"):
        idle_cluster.job(job.id)


def test_priorities_filters_and_events_are_those_of_the_commands(idle_cluster):
    def said(*arguments):
        return program.run_json(*arguments, "--coordinator", idle_cluster.address)

    def ids(**filters):
        return sorted(job["id"] for job in idle_cluster.jobs(**filters))

    first, second = (idle_cluster.submit(SMALL | {"name": name}) for name in ("Hares", "lynx"))
    assert first.set_priority(7)["priority"] == said("status", str(first.id))["priority"] == 7
    second.pause()
    assert ids(name="hare") == ids(state=["queued", "running"]) == [first.id]
    assert ids(state="paused", mine=True) == [second.id]
    assert ids(owner=first.status()["owner"]) == [first.id, second.id]
    assert ids(owner="nobody else") == ids(state=[]) == []
    events = idle_cluster.events(since=timedelta(days=1))
    assert events == said("events")
    assert second.events() == [event for event in events if event["job"] == second.id] != []
    assert idle_cluster.events(limit=1) == events[-1:]
    assert idle_cluster.events(since=0) == idle_cluster.events(worker="none") == []


def test_departed_workers_are_listed_if_asked_for(idle_cluster):
    with program.background("worker", "--threads", "1", "--coordinator", idle_cluster.address):
        idle_cluster.submit(SMALL).wait()
    while idle_cluster.workers():
        pass
    (worker,) = idle_cluster.workers(all=True)
    assert idle_cluster.events(worker=worker["name"])


@pytest.mark.parametrize("method", ["submit", "run"])
@pytest.mark.parametrize("insecure", [False, True])
def test_ctrl_c_ends_an_attempt_to_connect(insecure, method):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        cluster = deme.Cluster(address, insecure=insecure, patience=0)
        with (
            pytest.raises(KeyboardInterrupt),
            ctrl_c_once(lambda: select.select([silent], [], [], 0)[0]),
        ):
            getattr(cluster, method)(SMALL)
    assert cluster._client.gave_up


def test_ctrl_c_cancels_a_run_and_keeps_what_is_finished(cluster):
    def has_results():
        return any(job["done"] for job in cluster.jobs())

    with pytest.raises(deme.Interrupted) as caught, ctrl_c_once(has_results):
        cluster.run(ENDLESS, "out")
    assert [job["state"] for job in cluster.jobs()] == ["cancelled"]
    assert (caught.value.results.runs.status == "done").any()


class InterruptedAtFirstSubmit:
    """A client that gets Ctrl-C when the coordinator has made the job, but before its answer."""

    def __init__(self, client):
        self.client = client

    def __getattr__(self, name):
        return getattr(self.client, name)

    def submit(self, *arguments):
        self.submit = self.client.submit
        self.submit(*arguments)
        raise KeyboardInterrupt


def test_ctrl_c_before_the_jobs_number_is_known_still_cancels_a_run(idle_cluster):
    idle_cluster._client = InterruptedAtFirstSubmit(idle_cluster._client)
    with pytest.raises(KeyboardInterrupt) as caught:
        idle_cluster.run(SMALL, "out")
    assert [job["state"] for job in idle_cluster.jobs()] == ["cancelled"]
    assert caught.value.results.partial


def test_ctrl_c_before_the_jobs_number_is_known_takes_a_submit_back(idle_cluster):
    idle_cluster._client = InterruptedAtFirstSubmit(idle_cluster._client)
    with pytest.raises(KeyboardInterrupt):
        idle_cluster.submit(SMALL)
    assert idle_cluster.jobs() == []


def test_a_full_folder_is_refused_before_the_work(idle_cluster):
    Path("mine.txt").touch()
    with pytest.raises(deme.InputError):
        idle_cluster.run(SMALL, ".")
    assert idle_cluster.jobs() == []


def test_threads_and_pickles_share_a_cluster(cluster):
    copy = pickle.loads(pickle.dumps(cluster))
    with ThreadPoolExecutor(4) as pool:
        digests = set(pool.map(lambda client: client.run(SMALL).digest, [cluster, copy] * 2))
    assert digests == {digest_by_command(SMALL)}


def test_the_variables_are_the_defaults(secured, monkeypatch):
    monkeypatch.setenv("DEME_COORDINATOR", secured[0])
    with pytest.raises(deme.ClusterError, match="is secured; give credentials="):
        deme.Cluster(patience=0).jobs()
    monkeypatch.setenv("DEME_CREDENTIALS", str(secured[1]))
    assert deme.Cluster().jobs() == []


def test_a_coordinator_that_is_not_there_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(deme.ClusterError, match=address):
            deme.Cluster(address, patience=0).submit(SMALL)


def test_a_fork_is_refused_and_does_not_hang(idle_cluster):
    code = f"""if True:
        import os, deme
        cluster = deme.Cluster({idle_cluster.address!r})
        cluster.jobs()
        if os.fork() == 0:
            try:
                cluster.jobs()
            except deme.Error as error:
                print(error)
        else:
            print(os.wait()[1], cluster.jobs())
    """
    assert python("-c", code).stdout.endswith('"spawn")\n0 []\n')


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: deme.Cluster("nowhere"), "^address: "),
        (lambda _: deme.Cluster(7420), "^address: expected text"),
        (lambda cluster: deme.Cluster(cluster.address, "missing"), "^credentials: .*missing"),
        (lambda cluster: cluster.submit(SMALL, priority=0), "^priority: "),
        (lambda cluster: cluster.status("7"), "^job: expected a whole number"),
        (lambda cluster: cluster.status(2**70), "^job: must be from"),
        (lambda cluster: cluster.extend(1), "say how far"),
        (lambda cluster: cluster.extend(1, days=5, conditions=[0]), "^conditions: "),
        (lambda cluster: cluster.set_priority(1, 1001), "^priority: "),
        (lambda cluster: cluster.jobs(state="asleep"), "^state: .*queued"),
        (lambda cluster: cluster.events(since="12h"), "^since: expected a number of seconds"),
        (lambda cluster: cluster.wait(1, timeout=float("nan")), "^timeout: "),
    ],
)
def test_wrong_input_is_named(cluster, call, message):
    with pytest.raises(deme.InputError, match=message):
        call(cluster)
