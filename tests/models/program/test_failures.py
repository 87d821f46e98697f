"""Programs that crash, hang, flood or leave processes behind, under `deme run`."""

import signal
from collections import Counter
from typing import Any

from lab import Lab, deme, rows

ANSWER = """echo '{"measures": {"x": 1}}'"""
FAULTS = {
    "echo out of luck >&2; exit 3": "ended with exit status 3; its log ends: out of luck",
    "kill -SEGV $$": r"killed by signal 11 \(SIGSEGV\)",
    "echo goodbye; exit 0": "exit status 0, but gave no answer; its log ends: goodbye",
    "printf thinking; sleep 100": r"no answer for 3 s \(task_timeout\).*ends: thinking",
    "yes $(seq -s - 200) >&2": "more than 64 MiB of log.*-19",
    "cat /dev/zero": "a line of more than 32 MiB",
    """echo '{"measures": {"x": 1,}}'""": r"malformed answer: .* valid JSON.*1,\}\}",
    """echo '{"measures": {"x": "high"}}'""": "malformed answer: `x` has text",
    """echo '{"measures": {}, "series": {"s": 4}}'""": "the series `s` is not a list",
    """printf '{"measures": {}}\\n{"measures": {}}\\n'""": "answered one request twice",
    r"printf 'bad \377 byte\033[0m' >&2; exit 1": r"its log ends: bad \? byte\?\[0m",
}


class Failures(Lab):
    def failure_of(self, program: dict[str, Any], **keys: Any) -> str:
        out, done = self.attempt(self.study(program, **({"max_attempts": 1} | keys)))
        self.assertEqual(done.returncode, 1, done.stderr)
        (run,) = rows(out, "runs", status="failed")
        return run["failure"]

    def test_a_fault_fails_its_run_alone(self) -> None:
        for number, (fault, message) in enumerate(FAULTS.items()):
            with self.subTest(fault):
                script = f"""
                    while read -r request; do
                      case $request in *'"replicate": 1}}') {fault} ;; *) {ANSWER} ;; esac
                    done
                """
                program = self.shell(script, reuse=number % 2 == 1 and "goodbye" not in fault)
                timeout = 3 if "sleep" in fault else 300
                study = self.study(program, replicates=4, max_attempts=1, task_timeout=timeout)
                out, done = self.attempt(study, "--threads", "1")
                self.assertEqual(done.returncode, 1)
                runs = rows(out, "runs")
                self.assertEqual([run["x"] for run in runs], ["1", "", "1", "1"])
                self.assertRegex(runs[1]["failure"], message)
                self.assertEqual(len(rows(out, "outcomes", n=3, failed=1)), 1)

    def test_a_fatal_signal_is_named(self) -> None:
        harmless = {"CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "WINCH"}
        for number in map(signal.Signals, range(1, 32)):
            if number.name.removeprefix("SIG") not in harmless:
                name = "SIGPOLL" if number == signal.SIGPOLL else number.name  # Also named SIGIO.
                failure = self.failure_of(self.shell(f"ulimit -c 0; kill -{number:d} $$"))
                self.assertIn(f"signal {number:d} ({name})", failure)

    def test_an_answer_does_not_excuse_a_crash(self) -> None:
        self.assertIn("exit status 4", self.failure_of(self.shell(f"{ANSWER}; exit 4")))

    def test_what_cannot_start_says_why(self) -> None:
        self.write("script", "#!/no/such/interpreter\n")
        self.write("text", "echo no first line\n")
        for program, message in [
            ({"command": ["no-such-program"]}, "`no-such-program` is neither among its files"),
            ({"command": ["script"], "files": ["script"]}, "interpreter that `script` names"),
            ({"command": ["./text"], "files": ["text"]}, "nor starts with #!"),
            (self.function("pass", python="python0"), "`python0` is neither"),
        ]:
            self.assertIn(message, self.failure_of(program))

    def test_a_python_error_keeps_its_traceback(self) -> None:
        start = 'its log ends: Traceback (most recent call last): | File "model.py", line 3, in f |'
        failure = self.failure_of(self.function("return 1 / 0"))
        self.assertIn(start, failure)
        self.assertTrue(failure.endswith("ZeroDivisionError: division by zero"), failure)
        self.assertRegex(self.failure_of(self.function("return (")), "status 127.*SyntaxError")
        self.assertIn("must return a dict", self.failure_of(self.function("return 1")))

    def test_a_run_gets_its_attempts(self) -> None:
        log = self.folder / "attempts"
        program = self.shell(f'echo >>{log}; [ "$(wc -l <{log})" -ge 3 ] && {ANSWER}')
        self.assertIn("after 2 attempts", self.failure_of(program, max_attempts=2))
        log.unlink()
        self.results(self.study(program, max_attempts=3))

    def test_attempts_are_exact_wherever_in_a_task_a_run_fails(self) -> None:
        log = self.folder / "attempts"
        body = f"""
            with open({str(log)!r}, 'a') as log: print(seed, file=log)
            if seed % 100 == 0: os._exit(7)
            return {{'x': 1}}
        """
        for attempts in (1, 3):
            log.unlink(missing_ok=True)
            study = self.study(self.function(body), replicates=500, max_attempts=attempts)
            out, _ = self.attempt(study, "--threads", "2")
            tries = Counter(map(int, log.read_text().split()))
            self.assertEqual(len(tries), 500)
            self.assertEqual(tries, {seed: 1 if seed % 100 else attempts for seed in tries})
            failed = rows(out, "runs", status="failed")
            self.assertEqual(len(failed), sum(seed % 100 == 0 for seed in tries))
            self.assertGreater(len(failed), 1)

    def test_a_program_that_fails_everywhere_stops_early(self) -> None:
        program = self.shell("echo licence expirée >&2; exit 9")
        sweep = {"parameters.a": {"from": 1, "to": 20000, "step": 1}}
        for design in ({"replicates": 100000}, {"sweep": sweep}):
            out, done = self.attempt(self.study(program, **design), "--threads", "2")
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, "stopped early.*exit status 9.*licence expirée")
            self.assertLess(len(rows(out, "runs", status="failed")), 100)

    def test_a_program_that_fails_only_in_its_first_conditions_goes_on(self) -> None:
        program = self.shell(f'[ "$1" -gt 50 ] && {ANSWER}', "{a}")
        sweep = {"parameters.a": {"from": 1, "to": 60, "step": 1}}
        out, _ = self.attempt(self.study(program, sweep=sweep, replicates=2, max_attempts=1))
        self.assertEqual(
            [run["status"] for run in rows(out, "runs")], ["failed"] * 100 + ["done"] * 20
        )

    def test_a_reused_program_may_end_between_requests(self) -> None:
        program = self.shell(f"read -r request; {ANSWER}", reuse=True)
        self.results(self.study(program, replicates=30, max_attempts=1))

    def test_compare_keeps_pairs_together_round_a_failed_run(self) -> None:
        script = """[ "$1$2" != 01 ] && echo "{\\"measures\\": {\\"x\\": $(($1 + $2 * $2))}}\""""
        program = self.shell(script, "{a}", "{replicate}")
        out, _ = self.attempt(self.study(program, replicates=6, sweep={"parameters.a": [0, 5]}))
        (comparison,) = deme.run_json("compare", out)["comparisons"]
        self.assertEqual((comparison["difference"], comparison["undefined_pairs"]), (5, 1))

    def test_a_timeout_ends_the_whole_family(self) -> None:
        self.assertIn("waiting for ever", self.failure_of(self.family(), task_timeout=3))
        self.assert_ended(self.await_family())

    def test_what_a_program_leaves_running_is_ended(self) -> None:
        log = self.folder / "child"
        self.results(self.study(self.shell(f"setsid sleep 100 & echo $! >{log}; {ANSWER}")))
        self.assert_ended([int(log.read_text())])

    def test_the_family_ends_with_deme(self) -> None:
        for number in (signal.SIGINT, signal.SIGKILL):
            study, out = self.study(self.family()), self.folder / number.name
            (self.folder / "family").unlink(missing_ok=True)
            with deme.background("run", study, "--out", out, TMPDIR=str(self.scratch)) as run:
                family = self.await_family()
                run.send_signal(number)
                self.assert_ended(family)
