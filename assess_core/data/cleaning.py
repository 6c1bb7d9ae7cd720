"""What a mend does to a column's cells. It travels inside a downloaded model."""

import re
from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd

from assess_core.cells import as_labels, is_number
from assess_core.errors import InputError

MendKind = Literal["merge", "missing", "types", "divide", "part", "horizon", "leave_out"]
_PIECE, _BETWEEN = r"(?:[^\W\d_]++|\d++)", r"[\W_]*+"


def cleaned(column: "pd.Series", kind: MendKind, value: str, into: str) -> tuple["pd.Series", int]:
    """The column after a merge, a missing code, a division or a part, and how many cells that touched."""
    if kind == "part":
        return part_of(column, int(value)), int(column.count())
    if kind == "divide":
        if not is_number(column):
            raise InputError(
                f"'{column.name}' holds text, so it cannot be divided. Read it as a number first."
            )
        return column / float(value), int(column.count())
    if is_number(column) and column.dtype.kind != "b":
        with suppress(ValueError):
            matches = (column == float(value)).fillna(False)
            if matches.any():
                column = column.astype(float).mask(matches, np.nan if kind == "missing" else float(into))
            return column, int(matches.sum())
    labels = as_labels(column)
    if not (matches := labels == value).any():
        return column, 0
    return column.mask(matches) if kind == "missing" else labels.mask(matches, into), int(matches.sum())


def part_of(column: "pd.Series", pieces: int) -> "pd.Series":
    """Labels without their first runs of letters or of digits or, if `pieces` is negative, their last."""
    start = re.compile(rf"(?:{_BETWEEN}{_PIECE}){{0,{abs(pieces)}}}{_BETWEEN}")
    way = 1 if pieces > 0 else -1
    codes, labels = pd.factorize(as_labels(column))
    parts = [start.sub("", label[::way], count=1)[::way] for label in labels.tolist()]
    return pd.Series(pd.array([*parts, None], dtype="str")[codes], column.index, name=column.name)
