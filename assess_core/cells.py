"""Cells as labels and as numbers, whatever type pandas holds them in."""

from collections import Counter

import numpy as np
import pandas as pd

from assess_core.arrays import Floats

TRUTHS = {"true": "1", "false": "0"}


def is_number(column: "pd.Series") -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_complex_dtype(column)


def as_label(value: object) -> str:
    """A cell as text, so that 1 and 1.0 are the same label."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def as_labels(column: "pd.Series") -> "pd.Series":
    """Each cell as `as_label` gives it. A missing one stays missing."""
    if isinstance(column.dtype, pd.StringDtype):
        return column.astype("str")
    codes, distinct = pd.factorize(column)
    return pd.Series(
        pd.array([*map(as_label, distinct), None], dtype="str")[codes], column.index, name=column.name
    )


def label_counts(column: "pd.Series") -> dict[str, int]:
    """The rows that have each label, from the commonest. Of two as common, the earlier comes first."""
    codes, distinct = pd.factorize(column)
    counts = Counter[str]()
    for value, count in zip(distinct.tolist(), np.bincount(codes[codes >= 0]).tolist(), strict=True):
        counts[as_label(value)] += count
    return dict(counts.most_common())


def folded(label: object) -> str:
    """Text without its case and its extra spaces."""
    return " ".join(as_label(label).split()).casefold()


def is_placeholder(dates: "pd.Series") -> "pd.Series":
    """Dates such as 9999-12-31 and 0001-01-01, which stand for none, and slips such as 2302 for 2023."""
    years = dates.dt.year
    is_buddhist = years.between(2400, 2700)
    is_far: pd.Series = dates.notna() & ~years.between(1000, 2261) & ~is_buddhist
    return is_far


def real_dates(column: "pd.Series") -> "pd.Series":
    """With placeholders as missing. A column of anything but dates is unchanged."""
    return column.mask(is_placeholder(column)) if column.dtype.kind == "M" else column


def as_numbers(column: "pd.Series") -> Floats:
    """Numbers, or dates as days since 1970, with NaN for missing, infinite and placeholder values."""
    if column.dtype.kind == "M":
        # Nanoseconds, the unit of a bare Timestamp(0), reach only from 1677 to 2262.
        epoch = pd.Timestamp(0, tz=column.dt.tz).as_unit("s")
        column = (real_dates(column) - epoch) / pd.Timedelta(days=1)
    values: Floats = (
        column.to_numpy() if column.dtype == np.float64 else column.to_numpy(float, na_value=np.nan)
    )
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def is_known(column: "pd.Series") -> "pd.Series":
    """Whether each cell holds a value: not missing, blank, infinite or a placeholder for a date."""
    if column.dtype.kind == "M":
        return real_dates(column).notna()
    if is_number(column):
        return pd.Series(np.isfinite(column.to_numpy(float, na_value=np.nan)), index=column.index)
    blanks = [value for value in column.dropna().unique() if not str(value).strip()]
    return column.notna() & ~column.isin(blanks)


def numbers_in(column: "pd.Series") -> Floats:
    """Text that is no number counts as missing."""
    if is_number(column):
        return as_numbers(column)
    text = column.astype("str").str.strip().str.lower().replace(TRUTHS)
    return as_numbers(pd.to_numeric(text, errors="coerce"))


def lacking(values: Floats) -> np.ndarray:
    return np.isnan(values.reshape(len(values), -1)[:, 0])
