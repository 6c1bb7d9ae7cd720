"""Columns as models see them, and the ones that no model should see."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices

_FEWEST_ROWS_FOR_AN_ID = 20
_ID_NAME = re.compile(r"(^|[\W_])(?i:id|uuid|rowid|index)$|[a-z]I[dD]$|^(?i:id)[\W_]")


@dataclass(frozen=True, eq=False)
class NumericColumn:
    name: str
    values: Floats
    """NaN where missing or infinite."""


@dataclass(frozen=True, eq=False)
class CategoricalColumn:
    name: str
    values: Indices
    """Positions in `levels`."""
    levels: tuple[str | None, ...]
    """Sorted, with None last if any value is missing."""


Column = NumericColumn | CategoricalColumn


def is_number(column: "pd.Series") -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_complex_dtype(column)


def as_label(value: object) -> str:
    """A cell as text, so that 1 and 1.0 are the same label."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def as_numbers(column: "pd.Series") -> Floats:
    """Numbers, or dates as days since 1970, with NaN for missing and infinite values."""
    if pd.api.types.is_datetime64_any_dtype(column):
        column = (column - pd.Timestamp(0, tz=column.dt.tz)) / pd.Timedelta(days=1)
    values: Floats = column.to_numpy(float, na_value=np.nan)
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def encode(column: "pd.Series") -> Column:
    name = str(column.name)
    if is_number(column) or pd.api.types.is_datetime64_any_dtype(column):
        return NumericColumn(name, as_numbers(column))
    codes, distinct = pd.factorize(column)
    labels = [as_label(value) for value in distinct]
    levels: list[str | None] = [*sorted(set(labels)), *([None] if (codes < 0).any() else [])]
    position = {level: index for index, level in enumerate(levels)}
    # A missing value has code -1, which picks the last entry.
    recode = np.array([*(position[label] for label in labels), len(levels) - 1], dtype=np.int32)
    return CategoricalColumn(name, recode[codes], tuple(levels))


def reason_to_set_aside(column: "pd.Series") -> str | None:
    """Why a column would only mislead a model, in words that follow its name; None for a usable one."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return "holds dates, which never recur in new rows"
    if is_number(column):
        return _numeric_reason(str(column.name), as_numbers(column))
    present = column.dropna()
    distinct = present.nunique()
    if distinct == 0:
        return "is empty"
    if distinct == 1 and len(present) == len(column):
        return "has the same value in every row"
    if len(present) < _FEWEST_ROWS_FOR_AN_ID or distinct <= 0.9 * len(present):
        return None
    sample = present.iloc[:1000].astype(str)
    if pd.to_numeric(sample, errors="coerce").notna().mean() > 0.5 and not sample.str.isdigit().all():
        return "holds numbers mixed with text, so nearly every row would be a category of its own"
    if sample.str.count(" ").mean() >= 3:
        return "is free text"
    return "looks like an ID: nearly every row has its own value"


def _numeric_reason(name: str, values: Floats) -> str | None:
    missing = np.isnan(values)
    if missing.all():
        return "is empty"
    if missing.any():
        return None
    low, high = values.min(), values.max()
    if low == high:
        return "has the same value in every row"
    if len(values) < _FEWEST_ROWS_FOR_AN_ID or (values[:100] % 1).any() or (values % 1).any():
        return None
    # A little slack, for rows that were deleted or copied after the numbering.
    dense = high - low < 1.25 * len(values)
    if (dense or _ID_NAME.search(name)) and len(pd.unique(values)) >= 0.98 * len(values):
        return "looks like a row number or an ID: every row has its own whole number"
    return None
