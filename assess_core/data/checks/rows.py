"""Rows that are not independent: copies, repeated entities and an order in time."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from assess_core.data.checks.finding import Finding, Fix, Severity, first_rows
from assess_core.data.columns import as_numbers, is_number, names_an_entity, spread_sample, words_of
from assess_core.data.dataset import Dataset
from assess_core.wording import counted

_CODE = r"[A-Za-z]{1,8}[-_ ]?\d{2,}|[0-9a-fA-F-]{16,}"
_ISO_DATE = r"\d{4}-\d\d-\d\d([ T].*)?"
_NOT_WHEN_OBSERVED = re.compile(r"birth|born|\bdob\b|expir")
_FEWEST_ENTITIES = 10


def duplicates(data: Dataset) -> Iterator[Finding]:
    if data.copies is None:
        return
    is_copy = pd.Series(data.copies).duplicated().to_numpy()
    count = int(is_copy.sum())
    found = (
        f"{counted(count, 'row')} ({100 * count / data.n_rows:.2g}%) {'repeats' if count == 1 else 'repeat'}"
    )
    if data.first_test_row is not None:
        is_test = data.rows >= data.first_test_row
        if (seen := is_test & np.isin(data.copies, data.copies[~is_test])).any():
            message = (
                f"The main file also holds {counted(int(seen.sum()), 'row')} of the test file. A model that "
                "remembers them will look better than it is, so remove them from one file."
            )
            yield Finding("duplicate_rows", "warning", message, rows=first_rows(data.rows[seen]))
            return
    message = (
        f"{found} an earlier row in a model's predictors and the outcome. Copies stay on one side of each "
        "split, so no model is tested on a row that it has seen, but they count more than once in every fit."
    )
    severity: Severity = "warning" if count > 0.05 * data.n_rows else "info"
    yield Finding("duplicate_rows", severity, message, rows=first_rows(data.rows[is_copy]))


def repeated_entity(data: Dataset) -> Iterator[Finding]:
    if data.groups is not None:
        return
    others = set(data.roles.special) - {data.roles.identifier}
    distinct_rows = data.n_rows if data.copies is None else int(data.copies.max()) + 1
    entities = {}
    for name in data.frame.columns:
        named = name == data.roles.identifier or names_an_entity(name)
        if name in others or not (named or _holds_codes(data.series(name))):
            continue
        column = data.series(name).dropna()
        if len(column) < 0.9 * data.n_rows or (is_number(column) and (as_numbers(column) % 1).any()):
            continue
        count = column.nunique()
        fewest = _FEWEST_ENTITIES if named else max(50, len(column) / 50)
        if fewest <= count <= 0.95 * distinct_rows * len(column) / data.n_rows:
            entities[name] = count
    if entities:
        name = max(entities, key=lambda name: entities[name])
        message = (
            f"'{name}' looks like an entity that repeats: {entities[name]:,} values in {data.n_rows:,} rows. "
            "With one entity's rows on both sides of a split, models look better than they will be on new "
            "ones."
        )
        fix = Fix("Make it the group", (name,), role="group")
        yield Finding("repeated_entity", "warning", message, (name,), fix=fix)


def time_order(data: Dataset) -> Iterator[Finding]:
    if data.times is not None or data.first_test_row is not None:
        return
    for name in data.frame.columns:
        if name in data.roles.special or name in data.roles.exclude:
            continue
        column = data.series(name)
        if not _holds_dates(column) or _NOT_WHEN_OBSERVED.search(" ".join(words_of(name))):
            continue
        if column.notna().mean() >= 0.9 and column.nunique() >= 5:
            message = (
                f"'{name}' holds dates. If the model will be used on later rows, shuffled splits let it "
                "learn from the future and can flatter it; forward-in-time splits do not."
            )
            yield Finding(
                "time_order", "info", message, (name,), fix=Fix("Split by time", (name,), role="time")
            )
            return


def _holds_codes(column: "pd.Series") -> bool:
    return _text_like(column, _CODE)


def _holds_dates(column: "pd.Series") -> bool:
    return pd.api.types.is_datetime64_any_dtype(column) or _text_like(column, _ISO_DATE)


def _text_like(column: "pd.Series", pattern: str) -> bool:
    if is_number(column):
        return False
    some = spread_sample(column).dropna().astype(str)
    return len(some) > 0 and bool(some.str.fullmatch(pattern).all())
