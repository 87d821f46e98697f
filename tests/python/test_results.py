import json

import pandas as pd
import program
import pytest
from helpers import SMALL

import deme

ANSWER = {"command": ["echo", '{"measures": {"x": 2.5}}']}


def assert_tables_are_the_files(results):
    assert {file.stem for file in results.folder.glob("*.csv")} == set(results.tables)
    for name in results.tables:
        table = getattr(results, name)
        texts = [column for column in table if not pd.api.types.is_numeric_dtype(table[column])]
        file = pd.read_csv(
            results.folder / f"{name}.csv",
            dtype=dict.fromkeys(texts, str),
            float_precision="round_trip",
        )
        pd.testing.assert_frame_equal(table, file, check_dtype=False, check_exact=True)


@pytest.mark.filterwarnings("ignore:.*float_precision")
@pytest.mark.parametrize(
    "study",
    [
        SMALL | {"sweep": {"food": [10, 50]}},
        {"evolution": {"population": 8, "generations": 2, "algorithm": "map_elites"}},
        SMALL | {"sample": {"method": "sobol", "size": 4, "measure": "total_population",
                            "factors": {"food": {"from": 10, "to": 90}}}},
        {"ecosystem": {"days": 3}, "sweep": {"optimize.population": [4, 6]},
         "optimize": {"maximize": "total_population", "generations": 2,
                      "factors": {"food": {"from": 10, "to": 90}}}},
    ],
)  # fmt: skip
def test_tables_have_the_values_of_the_files(study):
    results = deme.run(study)
    assert_tables_are_the_files(results)
    assert results.runs.replicate.dtype == "int64"
    assert results.outcomes["mean"].dtype == "float64"
    assert not results.runs.failure.str.contains("x", na=False).any()


@pytest.mark.parametrize("names", [["None", "NA", "007", "7", "=x", "nan", "1.5", "é"], ["1", "2"]])
def test_names_and_texts_stay_text(names):
    conditions = [{"name": name, "program.parameters.label": name} for name in names]
    deme.run({"program": ANSWER, "conditions": conditions}, "out")
    for table in (deme.open("out").runs, deme.open("out").conditions):
        assert list(table.condition_name) == list(table["program.parameters.label"]) == names


def test_varied_keys_have_the_types_of_their_values():
    values = {"flag": [True, False], "real": [1.0, 2.0], "whole": [1, 2], "mixed": [7, "7", 0.5]}
    sweep = {f"program.parameters.{name}": each for name, each in values.items()}
    runs = deme.run({"program": ANSWER, "sweep": sweep}).runs
    types = [runs[key].dtype for key in sweep]
    assert types == ["bool", "float64", "int64", "object"]
    assert [repr(value) for value in runs["program.parameters.mixed"].unique()] == [
        "7",
        "'7'",
        "0.5",
    ]


@pytest.mark.parametrize("archive", program.ARCHIVES, ids=lambda archive: archive.name)
def test_released_folders_open(archive):
    with program.unpacked(archive) as release:
        folders = list((release / "folders").iterdir())
        assert folders
        for folder in folders:
            results = deme.open(folder)
            assert results.digest == json.loads((folder / "manifest.json").read_text())["digest"]
            stored = pd.read_csv(folder / "runs.csv", dtype={"hash": str})
            assert list(results.runs["hash"]) == list(stored["hash"])
            assert all(len(results.table(name).columns) for name in results.tables)


def test_a_notebook_shows_the_overview_with_its_text_escaped():
    conditions = [{"name": "<img src=x>"}, {"name": "a&b", "food": 5}]
    page = deme.run(SMALL | {"name": "<script>", "conditions": conditions}, "<b>")._repr_html_()
    assert all(text in page for text in ("&lt;script&gt;", "<td>&lt;img src=x&gt;</td>", "a&amp;b"))
    assert not any(text in page for text in ("<script", "<img", "/<b>"))


def test_what_is_missing_is_named(tmp_path):
    results = deme.run(SMALL | {"record": {"series": False}}, "out")
    assert not hasattr(results, "series")
    with pytest.raises(deme.InputError, match="no table `lineage`; they have runs"):
        results.table("lineage")
    with pytest.raises(deme.InputError, match="not a result folder"):
        deme.open(tmp_path)
    (tmp_path / "out/checkpoint.db").write_text("damaged" * 1000)
    with pytest.raises(deme.Error, match="checkpoint.db"):
        deme.open("out")
