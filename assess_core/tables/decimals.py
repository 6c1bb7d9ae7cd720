"""Finds the columns of a long text file that Arrow may parse straight to numbers."""

import csv

import pyarrow as pa

from assess_core.tables.header import Row, is_value, is_word
from assess_core.tables.numbers import are_plain_decimals
from assess_core.tables.options import ReadOptions
from assess_core.tables.text import trimmed

_LEAST_BYTES = 4_000_000
_WINDOW_BYTES = 500_000
_WINDOW_LINES = 200


def find_decimals(data: bytes, separator: str, width: int, options: ReadOptions) -> tuple[Row, list[int]]:
    """The first line, if it plainly holds names, and the positions of the plain decimals below it.

    Whole numbers are not among them, since one leading zero anywhere makes their column a code.
    """
    text_matters = options.types or options.missing or options.decimal == "," or options.thousands == "."
    if len(data) < _LEAST_BYTES or text_matters or options.header_row not in (None, 1):
        return [], []
    lines = [
        *data[:_WINDOW_BYTES].splitlines()[:-1][:_WINDOW_LINES],
        *data[len(data) // 2 : len(data) // 2 + _WINDOW_BYTES].splitlines()[1:-1][:_WINDOW_LINES],
        *data[-_WINDOW_BYTES:].splitlines()[1:][-_WINDOW_LINES:],
    ]
    try:
        rows = [next(csv.reader([line.decode()], delimiter=separator, strict=True)) for line in lines]
    except csv.Error:
        return [], []
    if len(rows) < _WINDOW_LINES or not all(len(row) == width and any(row) for row in rows):
        return [], []
    names, *below = rows
    heading = pa.chunked_array([names])
    if trimmed(heading) is not heading:
        return [], []
    if is_value(names[0]) or not all(map(is_word, names[1:])) or len(set(names)) < width:
        return [], []
    return names, [
        position
        for position, cells in enumerate(zip(*below, strict=True))
        if is_word(names[position]) and are_plain_decimals(pa.chunked_array([cells]))
    ]
