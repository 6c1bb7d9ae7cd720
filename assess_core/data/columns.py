"""Columns as models see them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import as_label, as_numbers, is_number
from assess_core.data.headings import in_words
from assess_core.data.text import FEWEST_NAMES, FEWEST_TEXTS, Bag, Prose, holds_names, prose_in

MAX_LEVELS = 50
"""From this many levels, even a model without a penalty pools those that have few rows."""
_MOST_TERMS = 10
_SAMPLE = 1000
_DIGIT = re.compile(r"\d")


class Unusable(StrEnum):
    """Why a column would only mislead a model, in words that follow its name."""

    DATES = "holds dates, which never recur in new rows"
    FOLLOW_UP = "is the time of follow-up, which is known only afterwards"
    ANOTHER_NAME = "is another name for the group"
    EMPTY = "is empty"
    CONSTANT = "has the same value in every row"
    MIXED = "holds numbers mixed with text, so nearly every row would be a category of its own"
    FREE_TEXT = "is free text, in too few rows to learn from"
    NAMES = "holds names or addresses"
    ID = "looks like an ID: nearly every row has its own value"
    ROW_NUMBER = "looks like a row number or an ID"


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

    @property
    def n_labels(self) -> int:
        """The levels, less that of a missing value."""
        return len(self.levels) - (self.levels[-1] is None)

    @cached_property
    def prose(self) -> Prose | None:
        """Where its words are worth reading. Of free text, a model sees nothing else."""
        return prose_in(*self._some_labels_and_all_counts) if self.n_labels >= FEWEST_TEXTS else None

    @property
    def holds_names(self) -> bool:
        if self.n_labels < FEWEST_NAMES:
            return False
        return holds_names(in_words(self.name), *self._some_labels_and_all_counts)

    @cached_property
    def bag(self) -> Bag:
        return Bag.of(self.levels, np.bincount(self.values))

    @property
    def _some_labels_and_all_counts(self) -> tuple["pd.Series", Indices]:
        codes = self.values[self.values < self.n_labels]
        some = spread_sample(pd.Series(codes))
        return pd.Series([self.levels[code] for code in some], dtype=object), np.bincount(codes)


Column = NumericColumn | CategoricalColumn


def is_free_text(column: Column) -> bool:
    return isinstance(column, CategoricalColumn) and column.prose == "free text"


def n_coefficients(columns: Iterable[Column]) -> int:
    """Of a linear model, without its intercept."""
    sizes = (
        len(column.levels) if isinstance(column, CategoricalColumn) and not is_free_text(column) else 2
        for column in columns
    )
    return sum(min(size, MAX_LEVELS) - 1 for size in sizes)


def within_reach(values: Floats) -> Floats:
    """Infinity stands a little beyond the furthest number, where it ranks the same and can be drawn."""
    if not (infinite := np.isinf(values)).any():
        return values
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 0)
    step = (high - low) / 20 or max(abs(high), 1)
    return np.where(infinite, np.where(values > 0, high + step, low - step), values)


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


def terms_in(column: Column) -> list[Floats]:
    """A few numbers for each row that stand for the column, for a check that needs no model."""
    if isinstance(column, CategoricalColumn):
        commonest = np.argsort(-np.bincount(column.values), kind="stable")[:_MOST_TERMS]
        levels = commonest[1:] if len(commonest) == 2 else commonest
        return [(column.values == level) * 1.0 for level in levels]
    is_missing = np.isnan(column.values)
    if is_missing.all():
        return []
    # A few extreme values would decide the check.
    bounded = column.values.clip(*np.nanquantile(column.values, [0.005, 0.995]))
    return [np.where(is_missing, np.nanmean(bounded), bounded), is_missing * 1.0]


def spread_sample(column: "pd.Series") -> "pd.Series":
    """A thousand cells at most, the same each time. They are drawn, since even steps can follow a cycle."""
    if len(column) <= _SAMPLE:
        return column
    return column.iloc[np.random.default_rng(0).choice(len(column), _SAMPLE, replace=False)]


def stray_text(column: "pd.Series") -> Mask:
    """The cells that hold something other than a number."""
    text = column.astype(str).str.strip()
    is_numeral = text.str.fullmatch(r"[-+]?(\d[\d,.]*|[.,]\d+)([eE][-+]?\d+)?")
    return (column.notna() & (text != "") & ~is_numeral).to_numpy(bool)


def mostly_numbers(column: "pd.Series") -> bool:
    """Whether a text column holds measurements, and not a few codes such as 1, 2 and 3+."""
    if is_number(column):
        return False
    some = spread_sample(column)
    if not any(_DIGIT.search(str(label)) for label in some.astype(str).unique()):
        return False
    some = some.dropna()
    numerals = some[~stray_text(some)].astype(str)
    if 2 * len(numerals) < max(len(some), 1) or numerals.str.match(r"0\d").any():
        return False
    return numerals.nunique() > 7 or bool(numerals.str.contains(r"[.,]").any())
