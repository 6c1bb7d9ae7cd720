"""A table described for people: its columns, its rows and what is predicted."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.cells import as_label, as_labels, as_numbers, is_number
from assess_core.data.cleaning import part_of
from assess_core.data.columns import encode, is_free_text, spread_sample
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend
from assess_core.reading import Table
from assess_core.wording import cell_value, counted, listed, shortened
from assess_core.words import words_in

_BARS = 16
_LETTERS = 42
_MOST_LABELS = 500


def profile(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each column: column, type, missing (a share), distribution (counts for bars) and values."""
    rows = [(name, *_describe(frame[name])) for name in frame.columns]
    return pd.DataFrame(rows, columns=["column", "type", "missing", "distribution", "values"])


def _describe(column: "pd.Series") -> tuple[str, float, list[int], str]:
    is_date = pd.api.types.is_datetime64_any_dtype(column)
    if not is_date and (not is_number(column) or pd.api.types.is_bool_dtype(column)):
        counts = column.value_counts()
        commonest = ", ".join(as_label(label) for label in counts.index[:_LETTERS])
        commonest = shortened(commonest, _LETTERS)
        values = f"{counted(len(counts), 'category', 'categories')}: {commonest}" if len(counts) else ""
        if is_free_text(encode(column)):
            n_words = spread_sample(column.dropna()).astype("str").map(words_in).map(len).median()
            values = f"Free text, of about {counted(int(n_words), 'word')}"
        return "category", 1 - counts.sum() / len(column), counts.iloc[:_BARS].tolist(), values
    numbers = as_numbers(column)
    present = numbers[~np.isnan(numbers)]
    kind, missing = "date" if is_date else "number", 1 - len(present) / len(column)
    if len(present) == 0:
        return kind, missing, [], ""
    if is_date:
        return kind, missing, _bars(present), f"{column.min():%Y-%m-%d} to {column.max():%Y-%m-%d}"
    low, middle, high = (cell_value(value, 4) for value in (present.min(), np.median(present), present.max()))
    return kind, missing, _bars(present), f"{low} to {high}, median {middle}"


def _bars(values: Floats) -> list[int]:
    low, span = values.min(), values.max() / 2 - values.min() / 2
    if span == 0:
        return [len(values)]
    # A few whole numbers get a bar each, where even bins would leave false gaps.
    n_bars = int(2 * span) + 1 if 2 * span < 2 * _BARS and not (values % 1).any() else _BARS
    places = ((values / 2 - low / 2) / span * n_bars).astype(int).clip(max=n_bars - 1)
    counts: list[int] = np.bincount(places, minlength=n_bars).tolist()
    return counts


def row_account(data: Dataset, tables: Iterable[Table] = ()) -> list[tuple[str, int]]:
    """What became of the rows below or around the header: each fate with its count. They add up."""
    fates = [(f"Not data: {item.reason}", item.count) for table in tables for item in table.dropped]
    fates += [(f"Set aside: {reason}", count) for reason, count in data.set_aside_rows.items()]
    is_test = data.is_test
    parts = {"Used": ~is_test}
    if data.first_test_row is not None:
        parts = {"Used for fitting": ~is_test, "Used for testing": is_test}
    codes, clauses = data.target.fates
    for part, rows in parts.items():
        labels = [f"{part}: {clause}" for clause in clauses] or [part]
        counts = np.bincount(codes[rows], minlength=len(labels))
        fates += zip(labels, counts.tolist(), strict=True)
    return fates


def mend_effects(data: Dataset) -> dict[Mend, str]:
    """A sentence for each mend, with the rows that it touched."""
    notes = data.notes_on_mends
    return {
        mend: f"{mend} ({counted(data.set_aside_rows.get(mend.reason, 0), 'row')})."
        if mend.kind == "leave_out"
        else notes.get(mend, f"{mend}.")
        for mend in data.roles.mends
    }


def labels_of(column: "pd.Series") -> list[str]:
    """The commonest, in order."""
    return sorted(map(as_label, column.value_counts().index[:_MOST_LABELS]))


def part_examples(column: "pd.Series") -> dict[int, str]:
    """What each count of pieces leaves of the first label."""
    first = as_labels(column.dropna().iloc[:1])
    parts = {pieces: "".join(part_of(first, pieces)) for pieces in (-1, -2, -3, 1, 2, 3)}
    return {pieces: f"{part} of {first.iloc[0]}" for pieces, part in parts.items() if part}


def question(data: Dataset, n_scores: int = 0) -> str:
    """What is predicted, from what, in a sentence."""
    means = []
    if data.predictors or not n_scores:
        means.append(counted(len(data.predictors), "predictor"))
    if n_scores:
        means.append(counted(n_scores, "existing score"))
    return f"Predicting {data.target.question()} from {listed(means)}."
