"""Tidies text, and works on a column's distinct values."""

import unicodedata
from array import array
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assess_core.tables.grid import Cells, as_mask

_PADDING = " \t\r\n\0\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"


def offsets(chunk: pa.StringArray) -> NDArray[np.int32]:
    """Where each cell starts in the chunk's bytes, and where the last one ends."""
    return np.frombuffer(chunk.buffers()[1], np.int32, len(chunk) + 1, 4 * chunk.offset)


def byte_range(cells: Cells) -> tuple[int, int]:
    """The lowest and highest byte in the column, negative beyond ASCII: a quick way to rule things out."""
    low, high = 127, -128
    for chunk in cells.chunks:
        if data := chunk.buffers()[2]:
            start, end = offsets(chunk)[[0, -1]]
            content = np.frombuffer(data, np.int8)[start:end]
            low, high = int(content.min(initial=low)), int(content.max(initial=high))
    return low, high


def trimmed(cells: Cells) -> Cells:
    """The cells without padding; the same object if they had none."""
    if byte_range(cells)[0] > ord(" ") or not any(map(_may_be_padded, cells.chunks)):
        return cells
    result = pc.utf8_trim(cells, _PADDING)
    return cells if result.equals(cells) else result


def _may_be_padded(chunk: pa.StringArray) -> bool:
    content, bounds = np.frombuffer(chunk.buffers()[2] or b"!", np.int8), offsets(chunk)
    ends = (content.take(positions, mode="clip") for positions in (bounds[:-1], bounds[1:] - 1))
    return any(end.min(initial=127) <= ord(" ") for end in ends)


def normalised(cells: Cells) -> Cells:
    """Text that looks the same made the same: composed accents and ordinary spaces."""
    if byte_range(cells)[0] >= 0:
        return cells
    wholes = (chunk.buffers()[2].to_pybytes().decode(errors="ignore") for chunk in cells.chunks if len(chunk))
    if all("\xa0" not in whole and unicodedata.is_normalized("NFC", whole) for whole in wholes):
        return cells
    distinct = cells.unique()
    tidy = [text and unicodedata.normalize("NFC", text).replace("\xa0", " ") for text in distinct.to_pylist()]
    return pa.array(tidy, cells.type).take(pc.index_in(cells, distinct))


def blanked(cells: Cells, markers: Iterable[str]) -> tuple[Cells, list[str]]:
    """The cells with nulls for empty ones and for markers, and the markers that occurred."""
    markers = list(markers)
    low, high = byte_range(cells) if markers else (0, 0)
    possible = [
        marker
        for marker in markers
        if marker and all(low <= byte <= high for byte in array("b", marker.encode()))
    ]
    lengths = pc.binary_length(cells)
    present, found = lengths.cast(pa.bool_()), []
    if possible:
        longest = pa.scalar(max(len(marker.encode()) for marker in possible), pa.int32())
        short = cells.filter(pc.less_equal(lengths, longest))
        found = sorted(short.filter(pc.is_in(short, pa.array(possible))).unique().to_pylist())
    if found:
        present = pc.invert(pc.is_in(cells, pa.array(["", *found])))
    if pc.all(present).as_py():
        return cells, []
    if cells.null_count:
        return pc.if_else(present, cells, None), found
    mask, start, chunks = as_mask(present), 0, []
    for chunk in cells.chunks:  # a new validity bitmap spares a copy of the text
        bits = np.packbits(
            np.r_[np.zeros(chunk.offset, bool), mask[start : start + len(chunk)]], bitorder="little"
        )
        buffers = [pa.py_buffer(bits), *chunk.buffers()[1:]]
        chunks.append(pa.Array.from_buffers(cells.type, len(chunk), buffers, offset=chunk.offset))
        start += len(chunk)
    return pa.chunked_array(chunks, cells.type), found


def matching(cells: Cells, pattern: str) -> Cells:
    return pc.match_substring_regex(cells, pattern)


def any_match(cells: Cells, pattern: str) -> bool:
    return bool(pc.any(matching(cells, pattern)).as_py())


def all_match(cells: Cells, pattern: str) -> bool:
    return bool(pc.all(matching(cells, pattern)).as_py())


def sample(cells: Cells, size: int = 200) -> Cells:
    """Values from the start, the middle and the end of the column."""
    if len(cells) <= 3 * size:
        return cells.drop_null()
    parts = (cells.slice(start, size) for start in (0, len(cells) // 2, len(cells) - size))
    some = pa.chunked_array([part.combine_chunks().drop_null() for part in parts])
    return some if len(some) >= size / 10 else cells.drop_null().slice(0, size)
