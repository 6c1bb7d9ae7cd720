"""A scored file's own cells, which go back to the user as they came."""

import re
from collections.abc import Sequence
from decimal import Decimal

import pandas as pd

from assess_core.tables import ReadOptions
from assess_core.tables.account import Account
from assess_core.tables.export import as_written
from assess_core.tables.grid import Column
from assess_core.tables.values import build_frame

_NUMERAL = re.compile(r"(?=.{1,15}$)-?(0|[1-9]\d*)(\.\d+)?")


def own_cells(columns: Sequence[Column], read: pd.DataFrame) -> pd.DataFrame:
    """A column keeps the type that it was read as only if it would be written back the same."""
    own = {}
    for column in columns:
        if column.typed:
            own[column.name] = build_frame([column], ReadOptions(), Account())[column.name]
            continue
        text = pd.Series(column.cells if column.padded is None else column.padded, dtype="str")
        if as_written(read[column.name]).astype("str").fillna("").equals(text):
            own[column.name] = read[column.name]
        else:
            own[column.name] = text.mask(text == "")
    return pd.DataFrame(own)


def with_numerals(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """For a sheet, in which 1.10 can be a number and still show its last digit."""

    def exact(cell: object) -> object:
        return Decimal(cell) if isinstance(cell, str) and _NUMERAL.fullmatch(cell) else cell

    frame = frame.copy(deep=False)
    for name in names:
        frame[name] = frame[name].map(exact) if frame[name].dtype.kind == "O" else frame[name]
    return frame
