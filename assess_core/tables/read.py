"""From a path or a binary file to a table."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

import pandas as pd

from assess_core.errors import InputError
from assess_core.tables.options import ReadOptions
from assess_core.tables.table import Table

FILE_EXTENSIONS = ("csv", "tsv", "txt")


def read_table(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    name: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    missing: Sequence[str] | None = None,
    day_first: bool | None = None,
    totals_row: bool | None = None,
    types: Mapping[str, str] | None = None,
) -> Table:
    """Read a data file."""
    options = ReadOptions(separator=separator, decimal=decimal, encoding=encoding)
    try:
        raw = Path(source).read_bytes() if isinstance(source, str | os.PathLike) else source.read()
        separator = options.separator or max(",;\t|", key=lambda mark: raw[:4096].count(mark.encode()))
        frame = pd.read_csv(io.BytesIO(raw), sep=separator, decimal=decimal or ".", encoding=encoding)
    except (OSError, ValueError) as error:
        raise InputError(f"The file could not be read: {error}") from error
    return Table(frame, (), replace(options, separator=separator), "text")
