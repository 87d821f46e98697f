"""pandas' and NumPy's values as a function's answers, and as a target."""

import datetime
import decimal
import fractions

import numpy as np
import pandas as pd
import pytest

import deme

AMOUNTS = [64.0, 32, 16, 8, 4]
HALVES = np.arange(5) / 2
DAYS = pd.date_range("2020-02-27", periods=5)
BY_STEP = "day,amount\n1,32\n3,8\n"
BY_HALF = "day,amount\n0.5,32\n1.25,12\n"
BY_DATE = "date,amount\n2020-02-28,32\n2020-03-01,8\n"


def run(answer, **keys):
    return deme.run({"program": {"function": lambda p, seed: answer}, "max_attempts": 1, **keys})


@pytest.mark.parametrize(
    ("answer", "target"),
    [
        ({"series": pd.DataFrame({"amount": AMOUNTS})}, BY_STEP),
        (pd.DataFrame({"amount": AMOUNTS}, index=list("abcde")), BY_STEP),
        ({"amount": np.array(AMOUNTS, np.float32).reshape(5, 1)}, BY_STEP),
        (pd.DataFrame({"Time": HALVES, "amount": AMOUNTS}, index=range(5, 10)), BY_HALF),
        (pd.Series(AMOUNTS, HALVES, name="amount"), BY_HALF),
        ({"measures": {}, "series": {"amount": pd.Series(AMOUNTS, HALVES)}}, BY_HALF),
        (pd.DataFrame({"amount": AMOUNTS}, pd.to_timedelta(HALVES, "D")), BY_HALF),
        (pd.DataFrame({"amount": AMOUNTS}, DAYS), BY_DATE),
        (pd.DataFrame({"date": DAYS, "amount": AMOUNTS}), BY_DATE),
        (pd.DataFrame({"amount": AMOUNTS}, DAYS.to_period()), BY_DATE),
        ({"time": DAYS.to_numpy("datetime64[ns]"), "amount": AMOUNTS}, BY_DATE),
    ],
)
def test_an_answer_brings_its_times(answer, target):
    assert run(answer, target=target).runs.target_error[0] == 0


def test_missing_values_and_numbers_of_any_type():
    missing = [np.nan, pd.NA, pd.NaT, None, np.ma.masked, np.datetime64("NaT", "s")]
    ones = [np.longdouble(1), np.uint8(1), np.array(1.0), decimal.Decimal(1), fractions.Fraction(1)]
    values = [*missing, *ones]
    series = {"s": values, "t": pd.array([pd.NA, 1], "Int64"), 7: np.ma.array([5, 1], mask=[1, 0])}
    results = run({"measures": {f"m{i:02}": v for i, v in enumerate(values)}, "series": series})
    assert list(results.outcomes.measure) == [f"m{i:02}" for i in range(6, 11)]
    assert set(results.outcomes["mean"]) == {1}
    found = results.series.fillna({"value": 0}).groupby("series").value.apply(list).to_dict()
    assert found == {"s": [0] * 6 + [1] * 5, "t": [0, 1], "7": [0, 1]}


def test_a_series_with_names_is_measures():
    assert run(pd.DataFrame({"a": [1, 3], "b": [2, 6]}).mean()).runs.b[0] == 4


def test_what_an_answer_cannot_hold_is_named():
    apart = {"a": pd.Series([1], [2]), "amount": pd.Series([1], [3])}
    for answer, message in (({"x": 1j}, "cannot hold a complex"), (apart, "share one index")):
        with pytest.raises(deme.JobError, match=message):
            run(answer, target=BY_STEP)


@pytest.mark.parametrize(
    ("target", "keys"),
    [
        (pd.DataFrame({"day": [1, 2, 3], "amount": [32, pd.NA, 8]}, index=[7, 8, 9]), {}),
        (pd.DataFrame({"amount": AMOUNTS}), {}),
        (pd.Series([32, 8], pd.to_timedelta([24, 72], "h"), name="amount"), {}),
        (pd.Series(AMOUNTS, DAYS, name="amount")[2:], {"target_start": DAYS[0]}),
        (pd.Series(AMOUNTS, DAYS, name="amount")[2:], {"target_start": datetime.date(2020, 2, 27)}),
        (
            pd.DataFrame({"Year": [1991, 1992], "Site": ["a, b", "c"], "N": [32, -9]}),
            {
                "target_start": np.int64(1990),
                "target_columns": {"amount": "N"},
                "target_missing": -9,
            },
        ),
    ],
)
def test_a_frame_is_a_target(target, keys):
    assert run({"amount": AMOUNTS}, target=target, **keys).runs.target_error[0] == 0
