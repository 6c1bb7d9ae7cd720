"""CSV, TSV and other delimited text."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.csv
from pyarrow.csv import ConvertOptions, ParseOptions, read_csv

from assess_core.errors import InputError
from assess_core.reading import limits
from assess_core.reading.account import Account
from assess_core.reading.grid import Grid
from assess_core.reading.options import ReadOptions

_SAMPLE_BYTES = 1_000_000
_SAMPLE_ROWS = 100
_BLOCK = 8 * limits.MEGABYTE
_MOST_UNEVEN_ROWS = 50
_BATCH_ROWS = 5_000
_SEPARATORS = "\t;|,"  # the comma loses a tie, since it also occurs inside numbers
_NUMBER_IN_LINE = re.compile(r'(^|[\t;|, ])"?-?\d[\d.]*"?($|[\t;|, ])')


def read_delimited(raw: bytes, options: ReadOptions, account: Account) -> Grid:
    # Old Windows programs end a file with Ctrl-Z.
    data = decode(raw, options.encoding, account).encode(errors="replace").removesuffix(b"\x1a")
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", sample[:4096])) > len(sample[:4096]) / 4:
        raise InputError("The file is not a table in a known format. If it is text, name its Encoding.")
    if re.match(r"\s*<(\?xml|!doctype|html|table)\b", sample, re.IGNORECASE):
        raise InputError("The file holds HTML or XML, not a table. Save it as CSV or xlsx.")
    declared = re.match(r'"?sep=([^"\r\n])"?[\r\n]', sample)
    separator = options.separator or (declared[1] if declared else _find_separator(sample))
    account.resolved["separator"] = separator

    width = mode([len(row) for row in _sample_rows(sample, separator)] or [1])
    lines = (data.count(b"\n") or data.count(b"\r")) + (data[-1:] not in b"\r\n")
    limits.check_shape(lines, width)
    # Arrow is several times faster, but knows nothing of padding before a quotation mark.
    if separator.isascii() and separator != " " and f'{separator} "' not in sample:
        for use_threads in (True, False):  # Threads lose count of the lines, so they cannot set one aside.
            with suppress(pa.ArrowInvalid):
                grid = _read_with_arrow(data, separator, width, use_threads)
                if len(grid.columns[0]) == lines:  # else a quotation spans lines, and needs checking
                    return grid
                break
    return _read_line_by_line(data, separator)


def decode(raw: bytes, encoding: str | None, account: Account) -> str:
    if encoding is not None:
        try:
            return raw.decode(encoding).removeprefix("\ufeff")
        except (LookupError, ValueError) as error:
            raise InputError(f"The file cannot be read as {encoding!r}. Name another Encoding.") from error
    from charset_normalizer import from_bytes

    # Its own ranking asks how much text looks like prose, and so takes some tables in UTF-8 for cp1252.
    matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None:
        raise InputError("The file is not a table in a known format. If it is text, name its Encoding.")
    account.resolved["encoding"] = match.encoding.replace("_", "-")
    if match.encoding == "cp1252":
        account.note(
            "The text was read as Western European (cp1252). If letters or signs look wrong, set "
            "Encoding, for example to utf-8."
        )
    return str(match)


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    lines = (line.strip(" \r\n") for line in io.StringIO(sample, newline=""))
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows.extend(islice(filter(None, reader), _SAMPLE_ROWS))
    return rows


def _find_separator(sample: str) -> str:
    """The mark that splits most lines evenly, above all if it also splits a line of names that way."""
    first, *rest = [line.strip() for line in sample.strip().splitlines()[:_SAMPLE_ROWS]] or [""]
    lone_numbers = not re.search(r"[\t;|,]", first) and all(
        re.fullmatch(r"(-?[\d.]+(,\d+)?%?)?", line) for line in rest
    )
    scores = {}
    for mark in "" if lone_numbers else _SEPARATORS:
        rows = _sample_rows(sample, mark)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if widths and (len(rows[0]) > 1 or widths.total() > len(rows) / 2):
            width, count = widths.most_common(1)[0]
            top = mark.join(next(row for row in rows if len(row) == width))
            scores[mark] = count / len(rows) + 0.5 * (not _NUMBER_IN_LINE.search(top))
    if scores:
        return max(scores, key=lambda mark: scores[mark])
    spaced = [len(row) for row in _sample_rows(sample, " ")]
    even = len(set(spaced[1:])) == 1 and spaced[0] > 1 and spaced[1] - spaced[0] in (0, 1)
    if even and (_NUMBER_IN_LINE.search(rest[-1] if rest else "") or '" "' in first):
        return " "
    return next((mark for mark in ",;\t|" if mark not in sample), ",")


def _read_with_arrow(data: bytes, separator: str, width: int, use_threads: bool) -> Grid:
    """A few short lines, such as titles, are set aside and then put back in their places."""
    short: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        is_short = row.actual_columns < width and len(row.text) <= 10_000
        if use_threads or not is_short or len(short) == _MOST_UNEVEN_ROWS:
            return "error"
        short[row.number - 1] = next(csv.reader([row.text], delimiter=separator))
        return "skip"

    types = {str(position): pa.string() for position in range(width)}
    table = read_csv(
        pa.py_buffer(data),
        pyarrow.csv.ReadOptions(use_threads=use_threads, column_names=list(types), block_size=_BLOCK),
        ParseOptions(delimiter=separator, ignore_empty_lines=False, invalid_row_handler=set_aside),
        ConvertOptions(column_types=types, check_utf8=False),
    )
    if not short:
        return Grid(table.columns)
    lengths = np.full(len(table) + len(short), width)
    for index, cells in short.items():
        row = pa.table({name: [cell] for name, cell in zip_longest(table.column_names, cells, fillvalue="")})
        table = pa.concat_tables([table.slice(0, index), row, table.slice(index)])
        lengths[index] = len(cells)
    return Grid(table.columns, lengths=lengths)


def _read_line_by_line(data: bytes, separator: str) -> Grid:
    """For lines of uneven length and cells that hold line breaks."""
    records = _records(data, separator)
    lengths: list[int] = []
    chunks: list[list[pa.Array]] = []
    while batch := list(islice(records, _BATCH_ROWS)):
        while len(chunks) < max(map(len, batch)):
            chunks.append([pa.repeat("", len(lengths))])
        for column, cells in zip_longest(chunks, zip_longest(*batch, fillvalue="")):
            column.append(pa.array(cells or [""] * len(batch), pa.string()))
        lengths.extend(map(len, batch))
    return Grid([pa.chunked_array(column) for column in chunks], lengths=np.array(lengths))


def _records(data: bytes, separator: str) -> Iterator[list[str]]:
    pending: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline=""):
            if len(line) > _SAMPLE_BYTES:
                limits.check_shape(1, line.count(separator))
            pending.append(line)
            yield line.strip(" \r\n") + "\n" if separator == " " else line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    width = 0
    try:
        for count, record in enumerate(reader, start=1):
            if len(pending) > 1:  # a stray quotation mark would swallow the lines below it
                list(csv.reader(pending, delimiter=separator, skipinitialspace=True, strict=True))
            if len(record) > width or count % _BATCH_ROWS == 0:
                width = max(width, len(record))
                limits.check_shape(count, width)
            pending.clear()
            yield record
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num - len(pending) + 1:,} has a quotation mark that is never "
            f"closed, or a cell of over {csv.field_size_limit():,} characters. Fix it, or set Separator."
        ) from error
