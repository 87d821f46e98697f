"""Makes DataFrames of the native module's columns."""

import enum

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# A name, each row's kind and value, and the texts. See python/native/typed_table.h.
Column = tuple[str, NDArray[np.uint8], NDArray[np.int64], list[str]]

# Text, even where no row has any.
_TEXT_COLUMNS = ("condition_name", "failure", "hash")


class Kind(enum.IntEnum):
    MISSING = 0
    WHOLE = 1
    REAL = 2
    TEXT = 3
    TRUTH = 4


def frame(columns: list[Column]) -> pd.DataFrame:
    return pd.DataFrame({column[0]: _series(*column) for column in columns}, copy=False)


def _series(
    name: str, kinds: NDArray[np.uint8], values: NDArray[np.int64], texts: list[str]
) -> "pd.Series":
    present = {kind for kind in Kind if (kinds == kind.value).any()}
    if present == {Kind.WHOLE}:
        return pd.Series(values)
    if present == {Kind.TRUTH}:
        return pd.Series(values.astype(bool))
    reals = values.view(np.float64)
    if present <= {Kind.MISSING, Kind.WHOLE, Kind.REAL} and name not in _TEXT_COLUMNS:
        numbers = np.where(kinds == Kind.WHOLE.value, values, reals)
        return pd.Series(np.where(kinds == Kind.MISSING.value, np.nan, numbers))

    cells = np.full(len(kinds), np.nan, dtype=object)
    for kind, source in ((Kind.WHOLE, values), (Kind.REAL, reals), (Kind.TRUTH, values != 0)):
        cells[kinds == kind.value] = source[kinds == kind.value]
    is_text = kinds == Kind.TEXT.value
    cells[is_text] = np.array(texts, dtype=object)[values[is_text]]
    # Whichever type this version of pandas has for text.
    text_type = pd.Series([""]).dtype
    return pd.Series(cells, dtype=text_type if present <= {Kind.MISSING, Kind.TEXT} else object)
