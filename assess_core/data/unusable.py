"""The columns that no model should see: IDs, names, constants and the like."""

import re

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.cells import as_label, is_number
from assess_core.data.columns import (
    CategoricalColumn,
    Column,
    Unusable,
    is_free_text,
    mostly_numbers,
    spread_sample,
    stray_text,
)
from assess_core.data.date_parts import is_of_birth
from assess_core.data.headings import counts_time, in_words, names_an_entity

_FEWEST_ROWS_FOR_AN_ID = 20
_FIRST_ROWS = 1000
_NAMES_A_CODE = re.compile(r".*(code|\b(ref|reference|no|nr|key))")
_ROW_NAME = re.compile(
    r"index|unnamed 0|no|nr|key|(row|obs|record|case|serial) ?(id|no|nr|num|number|names)?"
)


def reason_to_set_aside(cells: "pd.Series", column: Column) -> Unusable | None:
    """None for a column that a model can use. `column` is the cells, encoded."""
    if pd.api.types.is_datetime64_any_dtype(cells):
        return None if is_of_birth(column.name) and cells.nunique() > 1 else Unusable.DATES
    if isinstance(column, CategoricalColumn):
        return _text_reason(cells, column)
    return _numeric_reason(cells, column.values)


def _text_reason(cells: "pd.Series", column: CategoricalColumn) -> Unusable | None:
    if column.n_labels == 0:
        return Unusable.EMPTY
    if len(column.levels) == 1:
        return Unusable.CONSTANT
    if column.holds_names:
        return Unusable.NAMES
    present = cells.dropna()
    labels_recur = len(present) < _FEWEST_ROWS_FOR_AN_ID / 2 or column.n_labels <= 0.9 * len(present)
    if labels_recur or is_free_text(column):
        return None
    # The text may stand in a row that was set aside. Decimals are no ID in any case.
    if mostly_numbers(cells) and (stray_text(present) | present.astype(str).str.contains(r"\.\d")).any():
        return Unusable.MIXED
    n_spaces = spread_sample(present).astype(str).str.count(" ").mean()
    return Unusable.FREE_TEXT if n_spaces >= 3 else Unusable.ID


def names_the_same(column: "pd.Series", groups: "pd.Series") -> bool:
    """Whether a column of text has a label of its own for nearly every group, as an e-mail address does."""
    if is_number(column) or (n_groups := groups.nunique()) < _FEWEST_ROWS_FOR_AN_ID / 2:
        return False
    if not 0.9 * n_groups <= column.nunique() <= 1.1 * n_groups:
        return False
    return len(pd.concat([column, groups], axis=1).dropna().drop_duplicates()) <= 1.1 * n_groups


def _numeric_reason(cells: "pd.Series", values: Floats) -> Unusable | None:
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
    if counts_time(str(cells.name)):
        return None
    words = in_words(str(cells.name))
    # A little slack, for rows that were deleted or copied after the numbering.
    dense = high - low < 1.25 * len(present) and len(present) >= _FEWEST_ROWS_FOR_AN_ID
    if names_an_entity(cells) or (np.diff(present) == 1).mean() >= 0.9:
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
    some = numbers[:_FIRST_ROWS]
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
