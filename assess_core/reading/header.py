"""Finds the row of column names among a table's first rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from statistics import median

from assess_core.reading.account import Account
from assess_core.reading.missing import NOT_A_VALUE
from assess_core.wording import quoted

Row = list[str]

_VALUE = re.compile(
    r"[-+−(]?[$€£¥]? ?[-−]?[.,]?\d[\d.,'’/:\sT-]*([eE][-+]?\d+)?[$€£¥%)Z]?|(?i:true|false|-?inf)"
    r"|\d\d?[ -][A-Za-z]{3,9}[ -]\d{2,4}"
)


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number, a date or a truth value rather than a word."""
    return len(cell) < 40 and _VALUE.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    return cell not in NOT_A_VALUE and not is_value(cell)


@dataclass(frozen=True)
class Body:
    """What a table's ordinary rows look like: how many cells they fill, and which columns hold values."""

    rows: list[Row]
    width: float
    numeric: list[int]

    def words_in(self, row: Row) -> int:
        """How many words the row has where the body has values."""
        return sum(is_word(row[column]) for column in self.numeric)

    def values_in(self, row: Row) -> int:
        return sum(is_value(row[column]) for column in self.numeric)

    def is_described_by(self, row: Row) -> bool:
        """Whether a row below the names holds units, questions or a rule."""
        cells, words = [row[column] for column in self.numeric], self.words_in(row)
        ruled = any("-" in cell for cell in row) and not "".join(row).strip("-=:+ ")
        others = [each for each in self.rows if each != row]
        marked = any(re.fullmatch(r"[(\[{].*[)\]}]|[$€£¥%]", cell) for cell in cells if is_word(cell))
        is_case = any(is_word(cell) and cell in below for cell, *below in zip(row, *others, strict=True))
        return ruled or ((marked or words > max(1, len(cells) / 2)) and not (self.values_in(row) or is_case))


def describe_body(top: list[Row]) -> Body:
    filled = [row for row in top if any(row)] or top
    widest = max(map(_width, filled))
    full = [row for row in filled if 2 * _width(row) > widest]
    rows = full[len(full) // 2 :] if len(full) > 2 else filled[len(filled) // 2 :]
    numeric = [
        position
        for position, cells in enumerate(zip(*rows, strict=True))
        if sum(map(is_value, cells)) >= max(sum(map(is_word, cells)), 1)
    ]
    return Body(rows, median(map(_width, rows)), numeric)


def find_header(top: list[Row], body: Body) -> tuple[int, bool]:
    """The position of the table's first row, and whether that row holds names."""
    wide = [index for index, row in enumerate(top) if 2 * _width(row) > body.width]
    half = len(body.numeric) / 2
    data_start = next((index for index in wide if body.values_in(top[index]) > half), len(top))
    after_gap = {index for index in wide if index and not any(top[index - 1])}
    # Export details above a gap can look like data, as in "Exported, 2024-01-31".
    early = [index for index in wide if index < data_start or (index in after_gap and index < 10)]
    # So can a row that only numbers the columns.
    named = next((index for index, row in enumerate(top[:3]) if any(map(is_word, row))), 0)
    if named > 0 and sum(map(is_word, top[named])) >= body.width:
        early.append(named)

    def merit(index: int) -> tuple[int, int, bool, int]:
        return _width(top[index]), len({*top[index], ""}), index in after_gap and index < data_start, -index

    if wordy := [index for index in early if body.words_in(top[index]) > half]:
        return max(wordy, key=merit), True
    bare = [index for index, row in enumerate(top) if any(map(is_value, row)) and not any(map(is_word, row))]
    first = min(wide[:1] + bare[:1], default=0)
    return first, _holds_names(top[first], top[first + 1 :], body)


def _holds_names(row: Row, below: list[Row], body: Body) -> bool:
    """For a first row that the types of its cells do not give away."""
    if not below or body.words_in(row) >= max(body.values_in(row), 1):
        return True
    columns = [set(cells) for cells in zip(*below, strict=True)]
    words = [(cell, others) for cell, others in zip(row, columns, strict=True) if is_word(cell)]
    if not body.values_in(row):
        return not words or not all(cell in others for cell, others in words)
    strangers = [cell not in others and len(others) < len(below) / 4 for cell, others in words]
    return (bool(words) and all(strangers)) or _counts_upwards([cell for cell in row if is_value(cell)])


def numbers_the_columns(upper: Row, names: Row) -> bool:
    """Whether a row counts 1, 2, 3 over the names one by one, and so heads no group of them."""
    start = next((place for place, cell in enumerate(upper) if cell), 0)
    numbers = [cell for cell, name in zip(upper[start:], names[start:], strict=True) if cell or name]
    return _counts_upwards(numbers) and int(numbers[0]) <= 1


def joined_names(upper: Row, lower: Row) -> Row | None:
    """From a header of two levels, if neither alone tells the columns apart but both together do."""
    spread: Iterator[str] = accumulate(upper, lambda earlier, name: name or earlier)
    joined = [" ".join(dict.fromkeys(filter(None, pair))) for pair in zip(spread, lower, strict=True)]
    distinct = [len(set(filter(None, names))) for names in (upper, lower, joined)]
    repeats = distinct[1] < sum(map(bool, lower))
    return joined if repeats and max(distinct[:2]) < distinct[2] == sum(map(bool, joined)) else None


def unique_names(names: Row, account: Account) -> list[str]:
    """Give blank names their position, and repeated names a number."""
    names = [" ".join(name.split()) for name in names]
    taken, result = set(names), dict[str, None]()
    copies: Counter[str] = Counter()
    for position, name in enumerate(names, start=1):
        base = candidate = name or f"Column {position}"
        while candidate in result or (candidate != name and candidate in taken):
            copies[base] += 1
            candidate = f"{base} ({copies[base] + 1})"
        result[candidate] = None
    renamed = [new for old, new in zip(names, result, strict=True) if old != new]
    if renamed and any(names):
        account.note(f"Blank or repeated column names were replaced by {quoted(renamed)}.")
    return list(result)


def _width(row: Row) -> int:
    """Filled cells, counting the blank corner above row labels as one."""
    filled = sum(map(bool, row))
    return filled + (filled > 0 and not row[0] and bool(row[1]))


def _counts_upwards(cells: Row) -> bool:
    """Whether the cells are successive years, or positions such as 0, 1, 2."""
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    start = int(cells[0])
    plausible = 1900 <= start <= 2100 or (start <= 1 and len(cells) > 2)
    return plausible and [int(cell) for cell in cells] == list(range(start, start + len(cells)))
