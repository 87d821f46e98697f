"""The formats of `deme compare` say the same."""

import re
import statistics

import program
from study import Study, parsed, table

NAMES = ["plain", '=50% of "a_b", & c']
NAMED = {
    "replicates": 6,
    "ecosystem": {"days": 5},
    "conditions": [{"name": NAMES[0]}, {"name": NAMES[1], "ecosystem.food": 50}],
}
MEASURES = ("--measure", "final_swift", "--measure", "extinct_titan")


class Compare(Study):
    def test_csv_has_every_value_of_the_json_in_full(self) -> None:
        folder = self.results(NAMED)
        rows = parsed(program.run("compare", folder, *MEASURES, "--format", "csv"))
        comparisons = program.run_json("compare", folder, *MEASURES)["comparisons"]
        for row, expected in zip(rows, comparisons, strict=True):
            for side in ("baseline", "other"):
                expected |= {f"{side}_{key}": value for key, value in expected.pop(side).items()}
            expected["other_label"] = "'" + NAMES[1]
            self.assertEqual(row.keys(), expected.keys())
            for key, value in expected.items():
                is_number = isinstance(value, int | float)
                self.assertEqual(float(row[key]) if is_number else row[key] or None, value, key)
        finals = [int(run["final_swift"]) for run in table(folder, "runs")]
        difference = statistics.mean(finals[6:]) - statistics.mean(finals[:6])
        self.assertAlmostEqual(float(rows[0]["difference"]), difference, 12)

    def test_latex_has_the_cells_of_the_text(self) -> None:
        arguments = ("compare", self.results(NAMED), "--measure", "final_swift")
        text = [line for line in program.run(*arguments).splitlines() if "final" in line]
        latex = program.run(*arguments, "--format", "latex").splitlines()
        rows = [line.removesuffix(r" \\").split(" & ") for line in latex if "final" in line]
        self.assertEqual(len(rows), 2)
        for line, row in zip(text, rows, strict=True):
            self.assertEqual(row[0], r"1 (=50\% of \texttt{\char34}a\_b\texttt{\char34}, \& c)")
            for plain, cell in zip(re.split("  +", line)[2:], row[2:], strict=True):
                number = re.sub(r"\\times10\^\{(.*?)\}", r"e\1", cell.replace("$", ""))
                self.assertEqual(
                    [*map(float, number.split("to"))], [*map(float, plain.split("to"))]
                )

    def test_the_ending_of_a_new_file_picks_the_format(self) -> None:
        folder = self.results(NAMED)
        for ending, name in {"txt": "text", "json": "json", "CSV": "csv", "tex": "latex"}.items():
            out = self.scratch / f"table.{ending}"
            self.assertEqual(program.run("compare", folder, "--out", out), "")
            self.assertEqual(out.read_text(), program.run("compare", folder, "--format", name))
            self.assert_refused("never overwritten", "compare", folder, "--out", out)
        self.assert_refused("give --format", "compare", folder, "--out", self.scratch / "a.xlsx")
        self.assert_refused("disagree", "compare", folder, "--json", "--format", "csv")
        self.assert_refused("text, json, csv or latex", "compare", folder, "--format", "xml")
