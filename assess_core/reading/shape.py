"""From a grid of cells to named columns: titles, header, empty rows and columns, totals and remarks."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assess_core.arrays import Mask
from assess_core.errors import InputError
from assess_core.reading.account import Account
from assess_core.reading.grid import Cells, Column, Grid, as_mask, each_column
from assess_core.reading.header import (
    Body,
    Row,
    describe_body,
    find_header,
    is_value,
    is_word,
    joined_names,
    numbers_the_columns,
    unique_names,
)
from assess_core.reading.options import ReadOptions
from assess_core.reading.text import matching, trimmed
from assess_core.reading.totals import NAMES_A_TOTAL
from assess_core.wording import counted

_TOP_ROWS = 100
_TOP_CELLS = 100_000
_MOST_FOOT_ROWS = 20
_ORANGE_ROLES = {"class", "meta", "weight", "ignore", ""}
_MOST_DESCRIPTIONS = 3
_REMARK = re.compile(r"(?i)```|\(?[\d,]+ rows?\b|[#*] |(sources?|notes?)\b.*:|(generated|exported|end of) ")
_KEEP = "Set Keep all rows to keep such rows."


def find_columns(grid: Grid, options: ReadOptions, account: Account) -> list[Column]:
    height = len(grid.columns[0]) if grid.columns else 0
    columns = each_column(trimmed, grid.columns, height)
    padded = {index: old for index, old in enumerate(grid.columns) if columns[index] is not old}
    if padded:
        account.note("Spaces around names or values were removed.")
    grid = replace(grid, columns=columns)
    filled = np.zeros(height, dtype=np.int32)
    for cells in columns:
        filled += _is_filled(cells)
    if not filled.any():
        raise InputError("The file or sheet is empty. Export it again, or choose another Sheet.")

    keep = filled > 0
    account.dropped["empty"] = int((~keep).sum())
    header, names, body = _take_header(grid, keep, options, account)
    if not options.keep_all_rows:
        if header is not None:
            names = _drop_units_and_repeats(grid, keep, header, names, body, account)
        _drop_foot(grid, keep, filled, body, account)
        account.may_hold_totals = True
    rows = np.flatnonzero(keep)
    if not len(rows):
        raise InputError("The file has names but no rows of data. If it has no names, set Header row to 0.")
    if options.keep_all_rows and (np.diff(rows) == 1).any():
        # Unless the file is double-spaced, an empty row among the data is a case with every value missing.
        keep[rows[0] if header is None else header + 1 : rows[-1]] = True
        account.dropped["empty"] -= int(keep.sum()) - len(rows)
        rows = np.flatnonzero(keep)
    elif gaps := int((filled[rows[0] : rows[-1]] == 0).sum()):
        account.note(f"Left out {counted(gaps, 'empty row')} between the rows of data.")
    below_header = keep[rows[0] if header is None else header + 1 : rows[-1]]
    account.skipped_rows = tuple(np.flatnonzero(~below_header).tolist())
    if grid.lengths is not None:
        names = _account_for_ragged_rows(grid, grid.lengths, keep, header, names, account)

    columns = each_column(lambda cells: _at(cells, rows), columns, height)
    used = [index for index, cells in enumerate(columns) if names[index] or _is_filled(cells).any()]
    names = unique_names([unicodedata.normalize("NFC", names[index]) for index in used], account)
    stored = dict(enumerate(marks[keep] for marks in grid.stored or ()))
    padded = {index: _at(cells, rows) for index, cells in padded.items()}
    named = zip(names, used, strict=True)
    return [Column(name, columns[at], stored=stored.get(at), padded=padded.get(at)) for name, at in named]


def _take_header(
    grid: Grid, keep: Mask, options: ReadOptions, account: Account
) -> tuple[int | None, Row, Body]:
    """The header's position, the names and a description of the rows below. Clears ``keep`` down to it."""
    if options.header_row and not keep[options.header_row - 1 : options.header_row].any():
        raise InputError(f"Row {options.header_row:,} is empty, so holds no names. Set another Header row.")
    start = options.header_row - 1 if options.header_row else int(keep.argmax())
    height = max(min(_TOP_ROWS, _TOP_CELLS // len(grid.columns)), 20)
    top = _rows(grid, start, height)
    body = describe_body(top)
    if options.header_row is None:
        offset, named = find_header(top, body)
    else:
        offset, named = 0, options.header_row > 0
    first = start + offset
    names = top[offset] if named else [""] * len(grid.columns)
    account.dropped["title"] = titles = int(keep[:first].sum())
    if named and titles and sum(map(bool, above := _row(grid, first - 1))) > 1:
        filled_in = [name or upper for name, upper in zip(names, above, strict=True)]
        names = names if numbers_the_columns(above, names) else joined_names(above, names) or filled_in
    if options.header_row is None:
        account.resolved["header_row"] = first + 1 if named else None if titles else 0
        if titles:
            start_at = f"in row {first + 1:,}, below {counted(titles, 'row')} of titles"
            account.note(f"The table was taken to start {start_at}. Set Header row to start elsewhere.")
        if named and body.values_in(names):
            account.note(f"Row {first + 1:,} was taken for column names. If it is data, set Header row to 0.")
        if not named:
            remedy = "If it holds names, set Header row."
            account.note(f"Row {first + 1:,} looks like data, so the columns were numbered. {remedy}")
    keep[: first + named] = False
    return first if named else None, names, body


def _drop_units_and_repeats(
    grid: Grid, keep: Mask, header: int, names: Row, body: Body, account: Account
) -> Row:
    """Returns the names, which the row below them may complete."""
    written = _row(grid, header)
    lead = next(index for index, name in enumerate(written) if name)
    repeats = keep & as_mask(pc.equal(grid.columns[lead], written[lead]))
    if repeats.any() and (body.words_in(written) or (len(written) > 1 and repeats.mean() < 0.05)):
        for cells, name in list(zip(grid.columns, written, strict=True))[lead + 1 :]:
            repeats &= as_mask(pc.equal(cells, name))
        _drop(keep, repeats, "repeated header", "repeating the column names", account)
    units = np.zeros_like(keep)
    # Orange writes each column's type below the names, and then its role.
    if header + 2 < len(keep) and {"meta"} <= set(_row(grid, header + 2)) <= _ORANGE_ROLES:
        units[header + 1 : header + 3] = True
    for index in range(header + 1, min(header + 1 + _MOST_DESCRIPTIONS, len(keep))):
        if not (keep[index] and body.is_described_by(row := _row(grid, index))):
            break
        units[index], names = True, joined_names(names, row) or names
    _drop(keep, units, "units", "giving units or descriptions", account)
    return names


def _drop_foot(grid: Grid, keep: Mask, filled: NDArray[np.int32], body: Body, account: Account) -> None:
    """Leave out subtotals, and the totals and remarks that end the table."""
    lead = next((cells for cells in grid.columns if (_is_filled(cells) & keep).any()), grid.columns[0])
    totals = keep & (filled < body.width)
    totals[totals] = as_mask(matching(lead.filter(totals), r"^(?i:sub-?total)\b"))
    remarks = np.zeros_like(keep)
    rows = np.flatnonzero(keep & ~totals)
    for end in range(len(rows) - 1, max(len(rows) - 1 - _MOST_FOOT_ROWS, 0), -1):
        index, above = rows[end], rows[:end]
        row = _row(grid, index)
        label = next(filter(None, row))
        labelled = NAMES_A_TOTAL.fullmatch(label) and (
            pc.index(_at(grid.columns[row.index(label)], above), label).as_py() < 0
        )
        words = body.words_in(row)
        if labelled and (filled[index] < body.width or words):
            totals[index] = True
        elif 2 * filled[index] <= body.width and not any(map(is_value, row)):
            # A sparse row of words may be data. It is a remark if it, or one just above, plainly is.
            if is_word(label) and (words or not filled[index - 1] or _REMARK.match(label)):
                remarks[rows[end:]] = ~totals[rows[end:]]
        else:
            if labelled and end not in account.totals:
                account.note(f"Row {index + 1:,} is labelled '{label}' but does not add up, so it was kept.")
            break
    totals[np.flatnonzero(keep & ~totals & ~remarks)[list(account.totals)]] = True
    _drop(keep, totals, "totals", "holding totals or averages", account)
    _drop(keep, remarks, "remark", "holding a remark below the table", account)


def _account_for_ragged_rows(
    grid: Grid, lengths: NDArray[np.int64], keep: Mask, header: int | None, names: Row, account: Account
) -> Row:
    width = int(np.bincount(lengths[keep]).argmax() if header is None else lengths[header])
    long = np.zeros_like(keep)
    for cells in grid.columns[width:]:
        long |= keep & _is_filled(cells)
    if long.any() and np.all(lengths[keep] == width + 1) and long.sum() > keep.sum() / 2:
        labels = grid.columns[0].filter(keep)
        if len(labels.unique()) == len(labels):
            account.note(
                "Each row has one cell more than the header, so the first was read as the "
                "row’s name, as R writes it."
            )
            return ["", *names[:-1]]
    if long.any():
        account.note(
            f"Found {_rows_at(long)} with more than {counted(width, 'cell')}. The extra cells were kept in "
            "added columns, but values may have slid right: put text that holds the separator in quotes, "
            "or set Separator."
        )
    named = max((position + 1 for position, name in enumerate(names) if name), default=width)
    if (short := keep & (lengths < min(width, named))).any():
        account.note(
            f"Found {_rows_at(short)} with fewer than {counted(width, 'cell')}; the rest are missing."
        )
    return names


def _drop(keep: Mask, rows: Mask, reason: str, description: str, account: Account) -> None:
    if rows.any():
        keep &= ~rows
        account.dropped[reason] += int(rows.sum())
        account.note(f"Left out {_rows_at(rows)} as {description}. {_KEEP}")


def _rows_at(rows: Mask) -> str:
    count, first = int(rows.sum()), int(rows.argmax()) + 1
    return f"row {first:,}" if count == 1 else f"{count:,} rows (the first is row {first:,})"


def _at(cells: Cells, rows: NDArray[np.intp]) -> Cells:
    """The cells at these ascending positions, without a copy if they are unbroken."""
    return cells.slice(rows[0], len(rows)) if rows[-1] - rows[0] + 1 == len(rows) else cells.take(rows)


def _row(grid: Grid, index: int) -> Row:
    return _rows(grid, index, 1)[0]


def _rows(grid: Grid, start: int, count: int) -> list[Row]:
    columns = (cells.slice(start, count).to_pylist() for cells in grid.columns)
    return list(map(list, zip(*columns, strict=True)))


def _is_filled(cells: Cells) -> Mask:
    return as_mask(pc.binary_length(cells).cast(pa.bool_()))
