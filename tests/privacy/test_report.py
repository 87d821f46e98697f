"""report.html is sent on, so it holds nothing private, and nothing that differs between runs."""

import base64
import hashlib
import json
import socket
import sys
import time

import program as deme
from workplace import SMALL, Workplace

PATIENTS = "name,pulse\nErika Mustermann,71\n"
SCAN = bytes(range(200, 256)) * 3
MODEL = """
def simulate(parameters, seed):
    if parameters["dose"] > 0.5:
        raise ValueError("unpublished idea: " + open("patients.csv").read())
    return {"pulse": parameters["dose"]}
"""


def answers(report):
    return json.JSONDecoder().raw_decode(report[report.index('{"server":') :])[0]


class Report(Workplace):
    def report(self, study, name="out", status=0):
        done = deme.attempt("run", study, "--out", self.folder / name)
        self.assertEqual(done.returncode, status, done.stderr)
        return (self.folder / name / "report.html").read_text()

    def trial(self, **keys):
        self.write("model.py", MODEL)
        self.write("patients.csv", PATIENTS)
        (self.folder / "scan.bin").write_bytes(SCAN)
        program = {
            "function": "model.py:simulate",
            "python": sys.executable,
            "reuse": True,
            "files": ["patients.csv", "scan.bin"],
            "parameters": {"dose": 0.0, "ward": f"{self.folder}/My Wards/north.csv"},
        }
        return self.write("study.json", json.dumps({"program": program, "max_attempts": 2, **keys}))

    def assert_discreet(self, report, *more):
        held = json.dumps(answers(report))
        scan = base64.b64encode(SCAN).decode()[:40]
        machine = f"worker {socket.gethostname()}"
        for secret in ("Mustermann", "unpublished", "def simulate", scan, machine, "Wards", *more):
            self.assertFalse(secret in held, secret)
        for path in (self.folder, sys.executable, deme.HERE.parents[1]):
            self.assertFalse(str(path) in report, path)

    def test_files_are_there_by_name_size_and_hash(self):
        report = self.report(self.trial())
        self.assert_discreet(report)
        program = json.loads(answers(report)["jobs/1/experiment"]["json"])["program"]
        files = {"model.py": MODEL.encode(), "patients.csv": PATIENTS.encode(), "scan.bin": SCAN}
        self.assertEqual(
            program["files"],
            [
                {"name": name, "bytes": len(held), "sha256": hashlib.sha256(held).hexdigest()}
                for name, held in files.items()
            ],
        )
        self.assertEqual(program["parameters"]["ward"], "…/north.csv")
        self.assertIn("Mustermann", (self.folder / "out/manifest.json").read_text())

    def test_failures_keep_their_cause_but_no_name_or_log(self):
        study = self.trial(replicates=3, sweep={"program.parameters.dose": [0.1, 0.9]})
        first = self.report(study, "first", status=1)
        self.assert_discreet(first)
        self.assertIn("Mustermann", (self.folder / "first/runs.csv").read_text())
        reason = answers(first)["jobs/1"]["reason"]
        self.assertRegex(reason, "3 runs failed, among them condition 1, replicate 0: .*status 1")
        self.assertIn("(ValueError at model.py, line 4)", reason)
        self.assertTrue(first == self.report(study, "second", status=1))

    def test_nor_do_a_searchs_failures(self):
        factors = {"program.parameters.dose": {"from": 0.0, "to": 1.0}}
        search = {"maximize": "pulse", "factors": factors, "population": 8, "generations": 1}
        report = self.report(self.trial(optimize=search))
        self.assert_discreet(report)
        self.assertIn("(ValueError at model.py, line 4)", report)
        self.assertIn("Mustermann", (self.folder / "out/candidates.csv").read_text())

    def test_any_python_exception_is_named_without_its_message(self):
        study = self.trial()
        start = "class Diverged(Exception): pass\ndef simulate(p, seed):\n    "
        cases = {
            "N: int = 1 | 1 // 0": "ZeroDivisionError at model.py, line 3",
            "assert not p": "AssertionError at model.py, line 3",
            "raise Diverged('unpublished\\nMustermann: 71')": "Diverged at model.py, line 3",
            "raise OSError('unpublished ' * 30)": "OSError at model.py, line 3",
            "import json; json.loads('unpublished')": "JSONDecodeError at decoder.py, line ",
            "raise type('odd', (Exception,), {})('one\\nMustermann: 71')": "",
            "return (": "SyntaxError at model.py, line 3",
            "try: p['Mustermann']\n    except KeyError: int('x')": "ValueError at model.py, line 4",
        }
        for number, (body, exception) in enumerate(cases.items()):
            with self.subTest(body):
                self.write("model.py", f"{start}{body}\n")
                report = self.report(study, f"out{number}", status=1)
                self.assert_discreet(report)
                self.assertIn(exception, answers(report)["jobs/1"]["reason"])

    def test_swept_files_are_still_told_apart(self):
        bodies = [str(self.write(f"{name}/body.txt", f"{name} 3\n3 3\n")) for name in "12"]
        evolution = {"population": 4, "generations": 1, "width": 2, "height": 2}
        experiment = {"evolution": evolution, "sweep": {"body": bodies}}
        report = self.report(self.write("study.json", json.dumps(experiment)))
        self.assert_discreet(report)
        rows = answers(report)["jobs/1/conditions"]["rows"]
        self.assertEqual(rows, [["…/1/body.txt"], ["…/2/body.txt"]])

    def test_a_clusters_report_names_no_worker_or_person(self):
        deme.run("credentials", "--out", self.folder)
        keys = {role: str(self.folder / f"{role}.credentials") for role in ("worker", "client")}
        secured = {"DEME_CREDENTIALS": str(self.folder / "coordinator.credentials")}
        study = self.trial(sweep={"program.parameters.dose": [0.1, 0.9]})
        with deme.coordinator(self.folder / "data", **secured) as (_, address):
            client = address | {"DEME_CREDENTIALS": keys["client"], "USER": "hildegard"}
            deme.run("cancel", deme.run("submit", study, **client).strip(), **client)
            worker = ("worker", "--name", "basement rack", "--threads", "1", "--allow-programs")
            with deme.background(*worker, "--credentials", keys["worker"], **address):
                deme.attempt("wait", deme.run("submit", study, **client).strip(), **client)
            for job, name in (("1", "hildegard"), ("2", "basement rack")):
                deme.run("fetch", job, "--out", self.folder / job, **client)
                self.assertIn(name, (self.folder / job / "manifest.json").read_text())
                report = (self.folder / job / "report.html").read_text()
                self.assert_discreet(report, "hildegard", "basement", " rack")

    def test_equal_results_give_equal_bytes(self):
        study = self.write("study.yaml", SMALL)
        here = self.report(study)
        time.sleep(1)  # Times are kept to the second.
        with deme.coordinating(self.folder / "data") as address:
            deme.run("submit", study, **address)
            deme.run("submit", study, **address)
            with deme.background("worker", "--threads", "1", **address):
                deme.run("wait", "2", **address)
            deme.run("fetch", "2", "--out", self.folder / "there", **address)
            served = deme.request(address["DEME_DASHBOARD"] + "/api/v1/jobs/2/report.html")
        self.assertTrue(here == (self.folder / "there/report.html").read_text())
        self.assertTrue(here == served.body.decode())
