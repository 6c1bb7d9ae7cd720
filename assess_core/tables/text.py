"""Tidies text, and works on a column's distinct values."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assess_core.tables.grid import Cells

_PADDING = " \t\r\n\0\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"


def trimmed(cells: Cells) -> Cells:
    """The cells without padding; the same object if they had none."""
    buffers = (chunk.buffers()[2] for chunk in cells.chunks)
    # As signed bytes, every byte of a padding character is at most 32, so one scan clears most columns.
    if all(not data or np.frombuffer(data, np.int8).min() > 32 for data in buffers):
        return cells
    result = pc.utf8_trim(cells, _PADDING)
    return cells if result.equals(cells) else result


def normalised(cells: Cells) -> Cells:
    """Text that looks the same made the same: composed accents and ordinary spaces."""
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    distinct = cells.unique()
    tidy = [text and unicodedata.normalize("NFC", text).replace("\xa0", " ") for text in distinct.to_pylist()]
    return pa.array(tidy, cells.type).take(pc.index_in(cells, distinct))


def blanked(cells: Cells, markers: Iterable[str]) -> tuple[Cells, list[str]]:
    """The cells with nulls for empty ones and for markers, and the markers that occurred."""
    hit = pc.is_in(cells, pa.array(["", *markers], cells.type))
    if not pc.any(hit).as_py():
        return cells, []
    found = sorted(filter(None, cells.filter(hit).unique().to_pylist()))
    return pc.if_else(hit, pa.scalar(None, cells.type), cells), found


def matching(cells: Cells, pattern: str) -> Cells:
    return pc.match_substring_regex(cells, pattern)


def any_match(cells: Cells, pattern: str) -> bool:
    return bool(pc.any(matching(cells, pattern)).as_py())


def all_match(cells: Cells, pattern: str) -> bool:
    return bool(pc.all(matching(cells, pattern)).as_py())


def sample(cells: Cells, size: int = 200) -> Cells:
    """Values from all along the column."""
    present = cells.drop_null() if cells.null_count else cells
    return present.take(np.linspace(0, len(present) - 1, min(size, len(present)), dtype=int))
