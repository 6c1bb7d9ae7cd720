"""A scored file's own cells, which go back to the user as they came."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from assess_core.reading import ReadOptions
from assess_core.reading.account import Account
from assess_core.reading.export import as_written
from assess_core.reading.grid import Column
from assess_core.reading.values import build_frame

T = TypeVar("T")
_NUMERAL = re.compile(r"(?=.{1,15}$)-?(0|[1-9]\d*)(\.\d+)?")


def own_cells(columns: Sequence[Column], read: pd.DataFrame) -> pd.DataFrame:
    """A column keeps the type that it was read as only if it would be written back the same."""
    own = {}
    for column in columns:
        if column.typed:
            own[column.name] = build_frame([column], ReadOptions(), Account())[column.name]
            continue
        texts, values = as_texts(column), read[column.name]
        own[column.name] = values if _is_written_as(as_written(values), texts.fillna("")) else texts
    return pd.DataFrame(own)


def named_apart(added: Mapping[str, T], own: Iterable[str], key: Callable[[str], str] = str) -> dict[str, T]:
    """So that no column of the user's is overwritten, as it would be in a file that was scored before."""
    taken, renamed = set(map(key, own)), dict[str, T]()
    for name, values in added.items():
        while key(name) in taken or name in renamed:
            name = f"new_{name}"
        renamed[name] = values
    return renamed


def as_texts(column: Column) -> "pd.Series":
    cells = column.cells if column.padded is None else column.padded
    return pd.Series(pc.if_else(pc.equal(cells, ""), None, cells), dtype="str")


def _is_written_as(values: "pd.Series", texts: "pd.Series") -> bool:
    if values.dtype in (np.float64, np.int64):  # pandas takes far longer to write the same.
        written = ("" if value != value else repr(value) for value in values.to_numpy().tolist())
        return all(map(operator.eq, written, texts.tolist()))
    return values.astype("str").fillna("").equals(texts)


def with_numerals(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """For a sheet, in which 1.10 can be a number and still show its last digit."""

    def exact(cell: object) -> object:
        return Decimal(cell) if isinstance(cell, str) and _NUMERAL.fullmatch(cell) else cell

    frame = frame.copy(deep=False)
    for name in names:
        frame[name] = frame[name].map(exact) if frame[name].dtype.kind == "O" else frame[name]
    return frame
