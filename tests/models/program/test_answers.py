"""What is read of an answer, and the limit on a job's names."""

from lab import Lab, deme, rows


class Answers(Lab):
    def test_a_job_has_a_limit_on_its_names(self) -> None:
        program = self.function("return {f'{seed} {i}': 1 for i in range(100)}")
        out = self.results(self.study(program, replicates=10))
        self.assertEqual(len(rows(out, "outcomes")), 1000)
        done = deme.attempt("run", self.study(program, replicates=11), "--out", out, "--resume")
        self.assertEqual(done.returncode, 1)
        self.assertIn("more than 1000 names", done.stderr)

    def test_what_surrounds_an_answers_parts_is_passed_over(self) -> None:
        plain = """echo '{"measures": {"a": 1}, "series": {"s": [2]}}'"""
        more = """
            echo '{"inner": {"measures": {"a": "x"}}, "series": 5}'
            printf '{"log": [{"series": [[]]}, "x"], "series": {"s": [9], "s": [2]}, '
            echo '"measures": {"a": 1}, "more": {"measures": 3}}'
        """
        first, second = (self.results(self.study(self.shell(text))) for text in (plain, more))
        self.assertEqual(self.digest(first), self.digest(second))
