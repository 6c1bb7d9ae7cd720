"""Columns as models see them, and the ones that no model should see."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import as_label, as_numbers, is_number
from assess_core.data.date_parts import is_of_birth
from assess_core.data.text import Bag, Prose, holds_names, prose_in
from assess_core.errors import InputError
from assess_core.wording import unknown

_FEWEST_ROWS_FOR_AN_ID = 20
MAX_LEVELS = 50
"""From this many levels, even a model without a penalty pools those that have few rows."""
_MOST_TERMS = 10
_SAMPLE = 1000
_PEOPLE = (
    "customer|cust|client|patient|subject|user|member|person|participant|respondent|household|employee"
    "|student|borrower|company|firm"
)
# On its own, 'loan' or 'account' is as likely to be an amount.
_ENTITY_NAME = re.compile(
    rf"(.* )?(id|uuid|guid)|id .*|{_PEOPLE}"
    rf"|({_PEOPLE}|account|acct|policy|loan|device) ?(id|no|nr|nbr|num|number|key|ref|name)"
)
_PERSON_NAME = re.compile(rf"({_PEOPLE}|account|acct|device) ?(id|no|nr|nbr|num|number|key|ref|name)?|id")
_NAMES_A_CODE = re.compile(r".*(code|\b(ref|reference|no|nr|key))")
_COUNTS_TIME = re.compile(r"year|yr|month|week|day|time|period|age")
_ROW_NAME = re.compile(
    r"index|unnamed 0|no|nr|key|(row|obs|record|case|serial) ?(id|no|nr|num|number|names)?"
)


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

    @cached_property
    def prose(self) -> Prose | None:
        """Where its words are worth reading. Of free text, a model sees nothing else."""
        return prose_in(*self._some_labels_and_all_counts)

    @property
    def holds_names(self) -> bool:
        return holds_names(in_words(self.name), *self._some_labels_and_all_counts)

    @cached_property
    def bag(self) -> Bag:
        return Bag.of(self.levels, np.bincount(self.values))

    @property
    def _some_labels_and_all_counts(self) -> tuple["pd.Series", Indices]:
        n_labels = len(self.levels) - (self.levels[-1] is None)
        codes = self.values[self.values < n_labels]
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
        return [(column.values == level) * 1.0 for level in commonest[len(commonest) == 2 :]]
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


def words_of(name: str) -> list[str]:
    """'customerID' and 'Customer_id' both give customer and id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def in_words(name: str) -> str:
    return " ".join(words_of(name))


def names_an_entity(name: str) -> bool:
    return bool(_ENTITY_NAME.fullmatch(in_words(name)))


def names_a_person(name: str) -> bool:
    """Or a firm or a device: something of which new ones keep coming."""
    return bool(_PERSON_NAME.fullmatch(in_words(name)))


def counts_time(name: str) -> bool:
    return bool(_COUNTS_TIME.fullmatch(in_words(name)))


def stray_text(column: "pd.Series") -> Mask:
    """The cells that hold something other than a number."""
    text = column.astype(str).str.strip()
    is_numeral = text.str.fullmatch(r"[-+]?(\d[\d,.]*|[.,]\d+)([eE][-+]?\d+)?")
    return (column.notna() & (text != "") & ~is_numeral).to_numpy(bool)


def mostly_numbers(column: "pd.Series") -> bool:
    """Whether a text column holds measurements, and not a few codes such as 1, 2 and 3+."""
    if is_number(column):
        return False
    some = spread_sample(column).dropna()
    numerals = some[~stray_text(some)].astype(str)
    if 2 * len(numerals) < max(len(some), 1) or numerals.str.match(r"0\d").any():
        return False
    return numerals.nunique() > 7 or bool(numerals.str.contains(r"[.,]").any())


def reason_to_set_aside(column: "pd.Series") -> Unusable | None:
    """None for a column that a model can use."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return None if is_of_birth(str(column.name)) and column.nunique() > 1 else Unusable.DATES
    if is_number(column):
        return _numeric_reason(str(column.name), as_numbers(column))
    present = column.dropna()
    distinct = present.nunique()
    if distinct == 0:
        return Unusable.EMPTY
    if distinct == 1 and len(present) == len(column):
        return Unusable.CONSTANT
    labels = encode(column) if distinct >= _FEWEST_ROWS_FOR_AN_ID else None
    if isinstance(labels, CategoricalColumn) and labels.holds_names:
        return Unusable.NAMES
    if len(present) < _FEWEST_ROWS_FOR_AN_ID / 2 or distinct <= 0.9 * len(present):
        return None
    if labels and is_free_text(labels):
        return None
    # The text may stand in a row that was set aside. Decimals are no ID in any case.
    if mostly_numbers(column) and (stray_text(present) | present.astype(str).str.contains(r"\.\d")).any():
        return Unusable.MIXED
    return (
        Unusable.FREE_TEXT if spread_sample(present).astype(str).str.count(" ").mean() >= 3 else Unusable.ID
    )


def names_the_same(column: "pd.Series", groups: "pd.Series") -> bool:
    """Whether a column of text has a label of its own for nearly every group, as an e-mail address does."""
    if is_number(column) or (n_groups := groups.nunique()) < _FEWEST_ROWS_FOR_AN_ID / 2:
        return False
    if not 0.9 * n_groups <= column.nunique() <= 1.1 * n_groups:
        return False
    return len(pd.concat([column, groups], axis=1).dropna().drop_duplicates()) <= 1.1 * n_groups


def _numeric_reason(name: str, values: Floats) -> Unusable | None:
    missing = np.isnan(values)
    if missing.all():
        return Unusable.EMPTY
    if missing.mean() > 0.05:
        return None
    present = values[~missing] if missing.any() else values
    low, high = present.min(), present.max()
    if low == high:
        return None if missing.any() else Unusable.CONSTANT
    if len(present) < _FEWEST_ROWS_FOR_AN_ID / 2 or (present[:100] % 1).any() or (present % 1).any():
        return None
    words = in_words(name)
    # A little slack, for rows that were deleted or copied after the numbering.
    dense = high - low < 1.25 * len(present) and len(present) >= _FEWEST_ROWS_FOR_AN_ID
    if counts_time(name):
        return None
    if names_an_entity(name) or (np.diff(present) == 1).mean() >= 0.9:
        # Each value may come twice: the count starts again in a test file, or every row was copied.
        needed = 0.49
    elif dense or _ROW_NAME.fullmatch(words) or _NAMES_A_CODE.fullmatch(words) or _was_issued(present):
        needed = 0.98
    else:
        return None
    distinct = len(pd.unique(present))
    return Unusable.ROW_NUMBER if distinct >= max(needed * len(present), _FEWEST_ROWS_FOR_AN_ID / 2) else None


def counts_evenly(numbers: Floats) -> bool:
    """Whether whole numbers run down the table as an ID with gaps does, or a sorted measurement."""
    rises = np.diff(numbers)
    is_sorted = (
        len(rises) >= 2 * _FEWEST_ROWS_FOR_AN_ID and max((rises > 0).mean(), (rises < 0).mean()) >= 0.95
    )
    return bool(is_sorted and not (numbers % 1).any() and _is_even(np.sort(numbers)))


def _was_issued(numbers: Floats) -> bool:
    """Whether whole numbers look handed out, with gaps, and not measured."""
    some = numbers[:_SAMPLE]
    if len(some) < 2 * _FEWEST_ROWS_FOR_AN_ID or len(np.unique(some)) < 0.98 * len(some):
        return False
    ordered = np.sort(numbers)
    gaps, width = np.diff(ordered), len(as_label(ordered[0]))
    # Measurements that often fall side by side also fall together, half as often.
    if (gaps == 1).sum() >= 20 + 20 * (gaps == 0).sum():
        return True
    if width >= 7:
        return _is_even(ordered)
    return len(as_label(ordered[-1])) == width >= 4 and counts_evenly(numbers)


def _is_even(ordered: Floats) -> bool:
    shares = (ordered - ordered[0]) / (ordered[-1] - ordered[0])
    return bool(np.abs(shares - np.linspace(0, 1, len(shares))).max() < 0.05 + 1 / np.sqrt(len(shares)))


def expand_ranges(text: str, columns: Iterable[str]) -> list[str]:
    """The columns named in text such as 'age, v1-v61, score_*', in the order given and without repeats.

    Entries are set apart by commas, semicolons, line breaks or spaces. A range takes every column from one
    to the other, as they stand in the table. A column's own name always wins over any other reading.
    """
    names = list(columns)
    entries = _entries(text, r"[,;\t\r\n]", names)
    return list(dict.fromkeys(name for entry in entries for name in _expand(entry, names)))


def _entries(text: str, separator: str, names: list[str]) -> Iterator[str]:
    """A name may itself hold the separator, so the longest run of pieces that is a name comes first."""
    pieces, known, start = re.split(f"({separator})", text), set(names), 0
    reach = 2 * max((len(re.findall(separator, name)) for name in names), default=0) + 1
    while start < len(pieces):
        ends = range(min(start + reach, len(pieces)), start, -2)
        end = next((end for end in ends if "".join(pieces[start:end]).strip() in known), start + 1)
        if entry := "".join(pieces[start:end]).strip():
            yield entry
        start = end + 1


def _expand(entry: str, names: list[str]) -> list[str]:
    def find(typed: str) -> int | None:
        typed = typed.strip().strip("'\"")
        alike = [place for place, name in enumerate(names) if name.casefold() == typed.casefold()]
        return names.index(typed) if typed in names else alike[0] if len(alike) == 1 else None

    if entry in names:
        return [entry]
    if (place := find(entry)) is not None:
        return [names[place]]
    misspelt = entry
    for mark in re.finditer(r"[-–:]|\.\.| to ", entry):
        left, right = entry[: mark.start()].strip(), entry[mark.end() :].strip()
        first, last = find(left), find(right)
        if last is None and right.isdecimal():
            last = find(left.rstrip("0123456789") + right)
        if first is not None and last is not None:
            return names[min(first, last) : max(first, last) + 1]
        if (first, last) != (None, None) and left and right:
            misspelt = left if first is None else right
    if entry.count("*") == 1:
        head, tail = entry.casefold().split("*")
        if matches := [
            name for name in names if name.casefold().startswith(head) and name.casefold().endswith(tail)
        ]:
            return matches
    # Lines that are pasted into a one-line box arrive set apart by spaces.
    words = list(_entries(entry, " ", names))
    if len(words) > 1:
        if misspelt == entry and any(find(word) is not None for word in words):
            return [name for word in words for name in _expand(word, names)]
        with suppress(InputError):
            return [name for word in words for name in _expand(word, names)]
    raise InputError(unknown("column", misspelt, names))
