"""Who may do what on a shared cluster, over gRPC and over HTTP."""

import json
import shutil
import subprocess
from pathlib import Path

import program as deme
from shared_lab import SMALL, SharedLab


class People(SharedLab):
    def test_a_person_controls_only_their_own_jobs_and_the_client_secret_all(self):
        own, bobs, shared = (self.submit(name) for name in ("alice", "bob", "client"))
        changes = [("pause",), ("resume",), ("priority", "5"), ("extend", "--replicates", "50")]
        for command, *rest in [*changes, ("cancel",), ("delete",)]:
            for job, cause in ((bobs, "belongs to bob"), (shared, "the client secret")):
                refused = self.attempt_as("alice", command, job, *rest)
                self.assertEqual(refused.returncode, 3, command)
                self.assertIn(cause, refused.stderr)
            self.run_as("alice", command, own, *rest)
        left = self.json_as("alice", "status", bobs, shared)
        self.assertEqual(
            [(j["state"], j["priority"], j["total"]) for j in left], [("queued", 1, 40)] * 2
        )

        for command, *rest in changes:
            self.run_as("client", command, bobs, shared, *rest)
        left = self.json_as("alice", "jobs")
        self.assertEqual([(job["priority"], job["total"]) for job in left], [(5, 50)] * 2)

    def test_a_login_is_no_proof(self):
        job = self.submit("client")
        self.run_as("client", "grant", "carol", "--out", self.file_of("carol"))
        status = self.json_as("carol", "status", job)
        self.assertEqual((status["owner"], status["personal"]), ("carol", False))
        self.assertEqual(self.attempt_as("carol", "cancel", job).returncode, 3)
        self.assertEqual(self.json_as("carol", "jobs", "--mine"), [])

    def test_only_the_client_secret_runs_the_cluster(self):
        out = self.folder / "out"
        for words in (
            ("grant", "eve", "--out", out),
            ("revoke", "bob"),
            ("backup", "--out", out),
            ("readmit", "w"),
        ):
            refused = self.attempt_as("alice", *words)
            self.assertIn("needs client.credentials", refused.stderr)
            self.assertFalse(out.exists())
        self.assertEqual([one["name"] for one in self.json_as("alice", "people")], ["alice", "bob"])

    def test_revoking_takes_effect_at_once_and_lasts(self):
        job = self.submit("alice")
        with deme.background("wait", job, **self.variables("alice")) as waiting:
            self.run_as("client", "revoke", "alice")
            self.assertEqual(waiting.wait(deme.PATIENCE_SECONDS), 3)
        self.assertEqual(self.http("alice", "jobs")[0], 401)
        self.restart()
        self.assertIn("revoked", self.attempt_as("alice", "jobs").stderr)
        self.assertEqual(self.json_as("bob", "status", job)["owner"], "alice")

        self.run_as("client", "grant", "alice", "--out", self.file_of("again"))
        self.run_as("again", "cancel", job)
        self.assertEqual(self.attempt_as("alice", "jobs").returncode, 3)

    def test_a_grant_replaces_the_earlier_one_unless_its_file_cannot_be_written(self):
        self.assertEqual(
            self.attempt_as("client", "grant", "bob", "--out", self.file_of("bob")).returncode, 2
        )
        self.run_as("bob", "jobs")
        self.run_as("client", "grant", "bob", "--out", self.file_of("new"))
        self.assertEqual(self.attempt_as("bob", "jobs").returncode, 3)
        secret = Path(self.file_of("new")).read_text().partition("client_secret: ")[2][:64]
        self.assertNotIn(secret.encode(), (self.folder / "data/store.db").read_bytes())
        self.assertEqual(Path(self.file_of("new")).stat().st_mode & 0o777, 0o600)

    def test_new_credentials_for_the_cluster_end_every_grant(self):
        deme.run("credentials", "--out", self.folder / "new")
        for name in ("coordinator.credentials", "client.credentials", "authority.crt"):
            shutil.copy(self.folder / "new" / name, self.folder)
        self.restart()
        self.assertEqual(self.http("alice", "jobs")[0], 401)
        self.assertEqual(self.http("client", "jobs")[0], 200)

    def test_request_ids_are_each_owners_own(self):
        ids = [
            self.submit(name, SMALL, "--request-id", "nightly")
            for name in ("alice", "bob", "alice")
        ]
        self.assertEqual(ids, ["1", "2", "1"])

    def test_filters(self):
        self.submit("alice", "{name: Größe, ecosystem: {}}")
        self.run_as("bob", "pause", self.submit("bob"))
        self.submit("client")
        for name, flags, query, wanted in [
            ("alice", ["--mine"], "mine", [1]),
            ("client", ["--owner", "bob"], "owner=bob", [2]),
            ("alice", ["--state", "Paused,done"], "state=paused,done", [2]),
            ("bob", ["--name", "GRÖ"], "name=GR%C3%96", [1]),
            ("bob", ["--mine", "--state", "queued"], "mine=1&state=queued", []),
        ]:
            self.assertEqual([job["id"] for job in self.json_as(name, "jobs", *flags)], wanted)
            self.assertEqual(
                [job["id"] for job in self.http(name, f"jobs?{query}")[1]["jobs"]], wanted
            )
        self.assertEqual([job["id"] for job in self.json_as("client", "jobs", "--mine")], [3])
        self.assertIn("one of queued", self.attempt_as("bob", "jobs", "--state", "busy").stderr)

    def test_several_ids_go_on_past_a_failure(self):
        jobs = [self.submit(name) for name in ("alice", "bob", "alice")]
        done = self.attempt_as("alice", "cancel", "9", *jobs)
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stderr, "(?s)there is no job 9.*belongs to bob")
        statuses = self.json_as("bob", "status", *jobs)
        self.assertEqual([job["state"] for job in statuses], ["cancelled", "queued", "cancelled"])
        self.assertEqual(statuses[0]["reason"], "at the request of alice")

    def test_http_submits_extends_and_deletes_for_the_owner(self):
        status, job = self.http("alice", "jobs", {"experiment": SMALL})
        self.assertEqual((status, job["owner"]), (201, "alice"))
        for change, body in (("extend", {"replicates": 60}), ("priority", {"priority": 9})):
            self.assertEqual(self.http("bob", f"jobs/1/{change}", body)[0], 403)
            for wrong in ({}, [], {"priority": 1001}, {"replicates": "many"}, {"job": 2, **body}):
                self.assertEqual(self.http("alice", f"jobs/1/{change}", wrong)[0], 400, wrong)
            _, job = self.http("alice", f"jobs/1/{change}", body)
        self.assertEqual((job["total"], job["priority"]), (60, 9))
        self.assertEqual(self.http("bob", "jobs/1/delete", {})[0], 403)
        self.assertEqual(self.http("alice", "jobs/1/delete", {}), (200, {"deleted": 1}))
        self.assertEqual(self.http("alice", "jobs/1")[0], 404)

    def test_submit_reads_standard_input_and_files_from_the_current_folder(self):
        (self.folder / "rows.csv").write_text("food\n10\n20\n")
        done = subprocess.run(
            [deme.DEME, "submit", "-", "--json", "--max-threads", "2"],
            input=b"\xef\xbb\xbf{ecosystem: {}, conditions: rows.csv}\r\n",
            env=deme.environment(self.variables("bob")),
            cwd=self.folder,
            capture_output=True,
            check=True,
        )
        job = json.loads(done.stdout)
        self.assertEqual((job["total"], job["max_threads"], job["name"]), (2, 2, "stdin"))
