"""What the format readers hand to the shared clean-up."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from assess_core.arrays import Mask

Cells: TypeAlias = pa.ChunkedArray
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_ROWS_WORTH_THREADS = 50_000


@dataclass(frozen=True)
class Grid:
    """Every row of a text file or sheet, as columns of text in which an empty cell is "".

    ``lengths`` counts each line's cells, where they differ. ``stored`` marks, column by column, the cells
    that a workbook holds as numbers: their decimal mark is a point whatever the text around them uses.
    """

    columns: list[Cells]
    lengths: NDArray[np.int64] | None = None
    stored: list[Mask] | None = None


@dataclass(frozen=True)
class Column:
    """A named column: text still to interpret, or ``typed`` by its file, perhaps with value labels."""

    name: str
    cells: Cells
    typed: bool = False
    stored: Mask | None = None
    labels: Mapping[object, str] = field(default_factory=dict)
    order: tuple[str, ...] = ()
    """Its labels in the order of their codes."""
    is_ordered: bool = False
    """Whether the file says that this order means something."""
    padded: Cells | None = None
    """The cells before spaces were trimmed, if any were."""


def each_column(work: Callable[[_Item], _Result], columns: Iterable[_Item], rows: int) -> list[_Result]:
    """The results in order. Long columns are shared among threads, as Arrow and NumPy release the GIL."""
    if rows < _ROWS_WORTH_THREADS:
        return list(map(work, columns))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, columns))


def as_cells(values: object) -> Cells:
    return pa.table({"cells": values})["cells"]


def as_mask(flags: Cells) -> Mask:
    return np.asarray(flags.fill_null(False), dtype=bool)


@dataclass(frozen=True)
class Reading:
    """One way to read a column of text: null where a cell does not fit, and what should be said of it."""

    values: Cells
    remarks: tuple[str, ...] = ()
    thousands: str | None = None
