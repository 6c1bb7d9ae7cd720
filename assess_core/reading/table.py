"""What reading a file gives."""

from dataclasses import dataclass, field

import pandas as pd

from assess_core.reading.grid import Column
from assess_core.reading.options import ReadOptions


@dataclass(frozen=True)
class DroppedRows:
    """Rows that are not data. ``reason`` is title, empty, units, repeated header, totals or remark."""

    reason: str
    count: int


@dataclass(frozen=True, eq=False)
class Table:
    """A file's data, and the account of how it was read.

    ``frame`` has unique, non-blank names, a RangeIndex, and only numeric, bool, datetime64, ``str`` and
    category columns. ``notes`` say what was assumed or changed; a clean file has none. ``options`` are as
    resolved, with ``None`` where the file did not raise the question. ``sheets`` lists what ``sheet=`` may
    name.
    """

    frame: pd.DataFrame
    notes: tuple[str, ...]
    options: ReadOptions
    format: str
    sheets: tuple[str, ...] = ()
    dropped: tuple[DroppedRows, ...] = ()
    skipped_rows: tuple[int, ...] = ()
    """The rows between the header and the last case that were not data, counted from 0."""
    cells: tuple[Column, ...] = field(default=(), repr=False)
    """Internal: the columns before they were interpreted, kept for a file that is to be scored."""
