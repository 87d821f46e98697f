"""What a program is given, and what becomes of its answers."""

import importlib.util
import json
import math
import os
import subprocess
from typing import Any

from lab import Lab, deme, rows

ANSWER = """echo '{"measures": {"x": 1}}'"""


class Requests(Lab):
    def requests(self, text: str, *flags: str) -> list[Any]:
        """Those that a program gets, whose other keys and design are in `text`."""
        log = self.folder / "requests"
        log.unlink(missing_ok=True)
        self.shell(f"cat >>{log}; {ANSWER}")
        study = self.write(
            "study.yaml", f"program:\n  command: model.sh\n  files: model.sh\n{text}"
        )
        self.results(study, "--threads", "1", *flags)
        return [json.loads(line) for line in log.read_text().splitlines()]

    def test_parameters_keep_their_names_and_types(self) -> None:
        given = (
            """{N: 1e3, n: -2.0, β: .5, a: "7", b: two words, c: true, d: [1, [2.5, x]], e: 0}"""
        )
        listed = f"  parameters: {given}\n  parameters.Z: 0"
        (request,) = self.requests(listed, "--set", "program.parameters.Z=[-1]")
        expected = {"N": 1000, "Z": [-1], "a": "7", "b": "two words", "c": True}
        expected |= {"d": [1, [2.5, "x"]], "e": 0, "n": -2.0, "β": 0.5}
        self.assertEqual(repr(request["parameters"]), repr(expected))

    def test_sweeps_take_lists_and_ranges(self) -> None:
        text = "  parameters: {K: 1, V: 0}\nsweep: {parameters.K: {from: -1, to: 0}}"
        requests = self.requests(text, "--set", "sweep.program.parameters.V=[[1, 2], low]")
        found = sorted(json.dumps(request["parameters"]) for request in requests)
        expected = [json.dumps({"K": k, "V": v}) for k in (-1, 0) for v in ("low", [1, 2])]
        self.assertEqual(found, expected)

    def test_samples_are_whole_or_real_as_written(self) -> None:
        factors = "{parameters.a: [-2, 1], parameters.b: [0, 1], parameters.c: [0.0, 1]}"
        text = f"  parameters: {{a: 0, b: 0.5, c: 0}}\nsample: {{size: 8, factors: {factors}}}"
        points = [request["parameters"] for request in self.requests(text)]
        self.assertEqual(
            repr(sorted(point["a"] for point in points)), "[-2, -2, -1, -1, 0, 0, 1, 1]"
        )
        for name in "bc":
            self.assertEqual(sorted(int(8 * point[name]) for point in points), list(range(8)))

    def test_conditions_from_a_spreadsheet_have_numbers(self) -> None:
        self.write("conditions.csv", "parameters.Rate;parameters.kind\n0,25;a,b\n3;NA\n")
        found = [request["parameters"] for request in self.requests("conditions: conditions.csv")]
        self.assertCountEqual(found, [{"Rate": 0.25, "kind": "a,b"}, {"Rate": 3}])

    def test_seeds_follow_from_the_seed_and_the_replicate_alone(self) -> None:
        def seeds(seed: int, condition: int) -> list[int]:
            sweep = {"parameters.a": list(range(condition + 1))}
            program = self.function("return {'seed': seed}")
            out = self.results(self.study(program, seed=seed, replicates=2000, sweep=sweep))
            return [int(float(row["seed"])) for row in rows(out, "runs", condition=condition)]

        first = seeds(1, 0)
        self.assertEqual(len(set(first)), 2000)
        self.assertTrue(0 <= min(first) < 2**24 and 2**31 - 2**24 < max(first) < 2**31)
        self.assertEqual(seeds(1, 1), first)
        self.assertLess(len(set(seeds(2, 0)) & set(first)), 3)

    def test_arguments_pass_through_no_shell(self) -> None:
        log, text = self.folder / "arguments", "a b; $(echo c) '{n}' *"
        script = f"printf '%s\\n' \"$@\" >{log}; {ANSWER}"
        arguments = ("{text}", "-n={n},{replicate}", "{print}", "")
        self.results(self.study(self.shell(script, *arguments, parameters={"text": text, "n": 3})))
        self.assertEqual(log.read_text().splitlines(), [text, "-n=3,0", "{print}", ""])

    def test_a_program_inherits_nothing_of_demes(self) -> None:
        log = self.folder / "seen"
        script = f"{{ env; ls -l /proc/self/fd; grep ^Sig /proc/self/status; ls -ld .; }} >{log}"
        study = self.study(self.shell(f"{script}; {ANSWER}"))
        with self.write("inherited", "").open() as file:
            # The tester's own variables are left out, since their values may hold the words sought.
            variables = {"PATH": os.defpath, "DEME_CREDENTIALS": "", "DEME_X": "1", "OWN": "kept"}
            command = [str(deme.DEME), "run", str(study), "--out", str(self.folder / "out")]
            subprocess.run(
                command, env=variables, pass_fds=[file.fileno()], capture_output=True, check=True
            )
        seen = log.read_text()
        self.assertIn("OWN=kept", seen)
        self.assertNotRegex(seen, "DEME_|inherited|socket|anon_inode|checkpoint")
        self.assertRegex(seen, r"SigBlk:\s+0+\nSigIgn:\s+0+\n")
        self.assertIn("drwx------", seen)

    def test_each_process_has_a_fresh_folder_with_the_files(self) -> None:
        self.write("data/n.txt", "7")
        body = """
            found = len(os.listdir('.'))
            open(str(seed), 'w').close()
            return {'found': found, 'n': int(open('data/n.txt').read()), 'id': os.getpid()}
        """
        for reuse, found in [(False, "222"), (True, "234")]:
            program = self.function(body, reuse=reuse, files=["./data/n.txt"])
            out = self.results(self.study(program, replicates=3), "--threads", "1")
            runs = rows(out, "runs", n=7)
            self.assertEqual("".join(run["found"] for run in runs), found)
            self.assertEqual(len({run["id"] for run in runs}), 1 if reuse else 3)
            self.assert_ended([int(run["id"]) for run in runs])

    def test_mistakes_are_named(self) -> None:
        self.write("a.py", "")
        (self.folder / "large").write_bytes(bytes(9 << 20))
        for program, message in [
            ("{}", "needs a `command`"),
            ("{command: python3 a.py}", "expected a list"),
            ("{command: [a], function: 'a.py:f'}", "not both"),
            ("{function: a.py}", "such as sir.py:simulate"),
            ("{function: 'b.py:f'}", "program.function: .*b.py"),
            ("{command: [a], files: [../a.py]}", "in the experiment's folder or below"),
            (f"{{command: [a], files: [{self.folder}/a.py]}}", "in the experiment's folder"),
            ("{command: [a], files: [{name: x/../../y, text: z}]}", "in the experiment's folder"),
            ("{command: [a], files: [large]}", "more than 8 MiB"),
            ("{command: [a, {seed}], reuse: true}", "cannot hold values in braces"),
            ("{command: [a], parameters: {x: }}", "parameters.x: expected a number"),
            ("{command: [a], files: [a.py]}\nsweep: {files: [[a.py], []]}", "the same in every"),
        ]:
            done = deme.attempt("check", self.write("study.yaml", f"program: {program}"))
            self.assertEqual(done.returncode, 2, program)
            self.assertRegex(done.stderr, f"study.yaml:\\d.*{message}")


class Answers(Lab):
    def test_other_lines_are_log_and_spelling_does_not_count(self) -> None:
        plain = """echo '{"measures": {"a": 1, "b": 0}, "series": {"s": [null, 2]}}'"""
        noisy = r"""
            echo starting; echo '{"level": "info", "about": "measures"}'; echo '{not json'
            echo '{"measures": {"c": 5}}' >&2
            printf ' {"series":{"s":[NaN,2e0],"t":[]},"measures":{"b":-0.0,"a":true,"c":-nan}}\r'
        """
        first, second = (self.results(self.study(self.shell(text))) for text in (plain, noisy))
        self.assertEqual(self.digest(first), self.digest(second))
        self.assertEqual(rows(first, "runs"), rows(second, "runs"))
        other = self.results(self.study(self.shell(plain.replace("2", "3"))))
        self.assertNotEqual(self.digest(first), self.digest(other))

    def test_a_function_may_print_and_return_numpy_values(self) -> None:
        if importlib.util.find_spec("numpy") is None:
            self.skipTest("NumPy is not installed")
        body = """
            import numpy as np
            print('{"measures": {"a": 9}}'); os.system('echo more'); sys.stdout.write('no end')
            measures = {'a': np.float32(0.5), 'b': np.int64(3), 'c': np.bool_(True), 'd': np.nan}
            return {'measures': measures, 'series': {'s': np.arange(3) / 2, 't': range(1)}}
        """
        out = self.results(self.study(self.function(body), replicates=2))
        self.assertEqual(len(rows(out, "runs", a=0.5, b=3, c=1)), 2)
        values = [row["value"] for row in rows(out, "series", replicate=1, series="s")]
        self.assertEqual(values, ["0", "0.5", "1"])

    def test_measures_may_be_missing_and_series_of_any_length(self) -> None:
        script = """
            [ "$1" = 3 ] && late='"Late one": 4,' || late=
            printf '{"measures": {%s "status": %s}, ' "$late" "$1"
            printf '"series": {"s": [%s]}}' "$(seq -s, 0 "$1")"
        """
        study = self.study(self.shell(script, "{replicate}"), replicates=5, record={"every": 2})
        out = self.results(study)
        runs = rows(out, "runs", status="done")
        self.assertEqual([run["Late one"] for run in runs], ["", "", "", "4", ""])
        self.assertEqual([run["measures/status"] for run in runs], list("01234"))
        self.assertEqual(
            [(row["n"], row["mean"]) for row in rows(out, "outcomes")], [("1", "4"), ("5", "2")]
        )
        self.assertEqual([row["step"] for row in rows(out, "series", replicate=3)], list("023"))
        self.assertEqual(
            [row["step"] + row["n"] for row in rows(out, "summary")], ["05", "23", "41"]
        )
        self.assertTrue(deme.run_json("verify", out, "--allow-programs")["verified"])

    def test_stop_when_and_compare_use_its_measures(self) -> None:
        program = self.function("return {'Y': random.Random(seed).gauss(p['mu'], 1)}")
        rule = {"measure": "Y", "half_width": 0.2}
        sweep = {"parameters.mu": [0, 2]}
        out = self.results(self.study(program, replicates=1000, stop_when=rule, sweep=sweep))
        for condition in rows(out, "conditions"):
            # (1.96 / 0.2)^2 is 96.
            self.assertTrue(60 <= int(condition["n"]) <= 160, condition)
        (comparison,) = deme.run_json("compare", out)["comparisons"]
        self.assertEqual(comparison["measure"], "Y")
        self.assertAlmostEqual(comparison["difference"], 2)
        self.assertIn("choose one of Y", deme.attempt("compare", out, "--measure", "z").stderr)

    def test_a_measure_that_no_run_has_is_pointed_out(self) -> None:
        rule = {"measure": "X", "half_width": 1}
        _, done = self.attempt(self.study(self.shell(ANSWER), replicates=21, stop_when=rule))
        self.assertIn("no run has its measure, X", done.stdout)

    def test_sobol_indices_of_the_ishigami_function(self) -> None:
        body = """
            from math import sin
            return {'y': sin(p['a']) * (1 + p['c']**4 / 10) + 7 * sin(p['b'])**2}
        """
        factors = {f"parameters.{name}": [-math.pi, math.pi] for name in "abc"}
        sample = {"method": "sobol", "size": 1024, "measure": "y", "factors": factors}
        indices = rows(self.results(self.study(self.function(body), sample=sample)), "sensitivity")
        for row, total in zip(indices, [0.5576, 0.4424, 0.2437], strict=True):
            self.assertAlmostEqual(float(row["total"]), total, delta=0.08)

    def test_morris_effects_of_a_plane_are_its_slopes(self) -> None:
        program = self.function("return {'y': 3 * p['a'] - p['b']}")
        factors = {"parameters.a": [0.0, 2], "parameters.b": [0.0, 1], "parameters.c": [0.0, 1]}
        sample = {"method": "morris", "size": 5, "measure": "y", "factors": factors}
        effects = rows(self.results(self.study(program, sample=sample)), "sensitivity")
        for row, slope in zip(effects, [6, -1, 0], strict=True):
            self.assertAlmostEqual(float(row["mu"]), slope)

    def test_resume_adds_runs_of_the_same_files_only(self) -> None:
        study = self.study(self.function("return {'x': seed}"), replicates=9)
        whole, part = self.results(study), self.results(study, "--set", "replicates=4")
        deme.run("run", study, "--out", part, "--resume")
        self.assertEqual(self.digest(part), self.digest(whole))
        self.function("return {'x': seed + 1}")
        self.assertIn("program.files", deme.attempt("run", study, "--out", part, "--resume").stderr)
        (self.folder / "model.py").unlink()
        self.assertEqual(self.digest(self.results(whole / "manifest.json")), self.digest(whole))


class Permission(Lab):
    def test_only_run_and_the_flag_run_a_program(self) -> None:
        mark = self.folder / "mark"
        study = self.study(
            self.shell(f"touch {mark}; {ANSWER}"), replicates=3, sweep={"parameters.a": [1, 2]}
        )
        out = self.results(study)
        mark.unlink()
        self.assertIn("--allow-programs", deme.attempt("check", study).stderr)
        refused = deme.attempt("verify", out)
        self.assertEqual(refused.returncode, 2)
        self.assertIn("--allow-programs", refused.stderr)
        deme.run("compare", out)
        with deme.viewing(out) as server:
            for path in ["conditions", "conditions/1", "conditions/1/runs", "measures/x"]:
                answer = deme.request(f"{server}/api/v1/jobs/1/{path}").body.decode()
                self.assertTrue(f'"jobs/1/{path}":{answer}' in (out / "report.html").read_text())
        self.assertFalse(mark.exists())
        self.assertGreater(
            deme.run_json("check", study, "--allow-programs")["estimate"]["seconds"], 0
        )
        self.assertTrue(mark.exists())

    def test_verify_says_whether_a_program_repeats(self) -> None:
        for value, status, note in [
            ("seed", 0, "repeats"),
            ("random.random()", 1, "does not repeat"),
        ]:
            out = self.results(self.study(self.function(f"return {{'x': {value}}}"), replicates=5))
            done = deme.attempt("verify", out, "--allow-programs")
            self.assertEqual(done.returncode, status)
            self.assertIn(f"The program {note}", done.stderr)
