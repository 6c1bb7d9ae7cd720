"""Changes that a user makes to a table without editing its file."""

import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
import pandas as pd

from assess_core.arrays import Mask
from assess_core.cells import as_label, as_labels, is_number
from assess_core.data.cleaning import MendKind, cleaned
from assess_core.data.frames import require_columns
from assess_core.errors import InputError
from assess_core.reading import ReadOptions
from assess_core.reading.account import Account
from assess_core.reading.grid import Column, as_cells
from assess_core.reading.values import build_frame
from assess_core.wording import counted, quoted, shortened, unknown

MEND_KINDS: tuple[MendKind, ...] = get_args(MendKind)
"""Each is an argument of Dataset. They are carried out in this order."""
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
IS_MISSING = "is missing"
_CONDITION = re.compile(rf"\s*(?:([<>!=]=|[<>=])\s*(\S.*?)|{IS_MISSING})\s*", re.DOTALL)
_ROWS = re.compile(r"(?i)\s*(?:rows?\s*)?(\d[\d\s,;–-]*)")


@dataclass(frozen=True)
class Mend:
    kind: MendKind
    column: str
    """Empty where rows are left out by number."""
    value: str
    """A label, a code, a type, a number, a condition such as '> 120', or rows such as '3-7, 12'."""
    into: str = ""

    def __str__(self) -> str:
        match self.kind:
            case "merge":
                return f"'{self.value}' is merged into '{self.into}' in '{self.column}'"
            case "missing":
                return f"{self.value} counts as missing in '{self.column}'"
            case "types":
                return f"'{self.column}' is read as a {self.value}"
            case "divide":
                return f"'{self.column}' is divided by {self.value}"
            case "horizon":
                return f"The event is predicted by a horizon of {self.value}, from '{self.column}'"
            case "part":
                end, pieces = "last" if int(self.value) < 0 else "first", abs(int(self.value))
                return (
                    f"'{part_name(self.column)}' is '{self.column}' without its {end} "
                    f"{f'{pieces} pieces' if pieces > 1 else 'piece'}"
                )
        return f"Left out: {shortened(self.rule, 80)}"

    def __post_init__(self) -> None:
        is_positive = re.fullmatch(r"[1-9]\d*(\.\d+)?|0\.\d*[1-9]", self.value)
        if self.kind == "divide" and not is_positive:
            raise InputError(f"A column is divided by a positive number, such as 100, not by {self.value}.")
        if self.kind == "horizon" and not is_positive:
            raise InputError(f"A horizon is a positive number, such as 365 or 2.5, not {self.value}.")
        if self.kind == "part" and not re.fullmatch(r"-?[1-9]", self.value):
            raise InputError(f"A part drops 1 to 9 pieces, such as -1 for the last, not {self.value}.")

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that it reads or adds."""
        if self.kind == "part":
            return self.column, part_name(self.column)
        return (self.column,) if self.column else ()

    @property
    def changes(self) -> str | None:
        """The column whose cells it changes, or that it adds."""
        return None if self.kind in ("horizon", "leave_out") else self.columns[-1]

    @property
    def last_row(self) -> int:
        """Of those that it names by number, or 0."""
        return 0 if self.column else max((last for _, last in _ranges(self.value)), default=0)

    @property
    def subject(self) -> tuple[str, ...]:
        """Two mends of one subject contradict each other."""
        if self.kind == "horizon":
            return (self.kind,)
        if self.kind in ("types", "divide", "part"):
            return self.kind, self.column
        return self.kind, self.column, self.value

    @property
    def reason(self) -> str:
        """For the account of rows."""
        return f"left out on request ({shortened(self.rule, 80)})"

    @property
    def rule(self) -> str:
        """Which rows are left out, as `leave_out` takes it."""
        return f"{self.column or ('row' if self.value.isdecimal() else 'rows')} {self.value}"


def leaving_out(positions: Iterable[int]) -> Mend:
    numbers = np.unique(np.fromiter(positions, int)) + 1
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return Mend(
        "leave_out", "", ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
    )


def read_mends(columns: Sequence[str], **given: Any) -> tuple[Mend, ...]:
    """From the arguments of Dataset."""
    mends: list[Mend] = []
    for kind in MEND_KINDS[:-1]:
        if not isinstance(by_column := given.get(kind) or {}, Mapping):
            raise InputError(f"{kind}= takes a mapping from names of columns, not {by_column!r}.")
        for column, value in by_column.items():
            if kind == "merge" and not isinstance(value, Mapping):
                raise InputError("merge= takes labels and what they become, as in {'paid': {'Y': 'yes'}}.")
            pairs = value.items() if kind == "merge" else ((each, "") for each in _several(value))
            for old, new in pairs:
                mends.append(_mend(kind, str(column), old, new, mends))
    rules = _several(given.get("leave_out"))
    if any(not isinstance(rule, str) and not (pd.api.types.is_integer(rule) and rule >= 0) for rule in rules):
        raise InputError("leave_out= takes positions from 0, or text such as 'rows 3-7' or 'age > 120'.")
    if positions := [rule for rule in rules if not isinstance(rule, str)]:
        mends.append(leaving_out(positions))
    require_columns(columns, (mend.column for mend in mends if mend.kind != "leave_out"))
    added = [part_name(mend.column) for mend in mends if mend.kind == "part"]
    if taken := [name for name in added if name in columns]:
        raise InputError(f"The table already has a column {quoted(taken)}. Use it, or rename it.")
    mends += [read_rule(rule, [*columns, *added]) for rule in rules if isinstance(rule, str)]
    return tuple(dict.fromkeys(mends))


def _mend(kind: MendKind, column: str, old: Any, new: Any, earlier: list[Mend]) -> Mend:
    if pd.isna(new) is True:
        raise InputError(f"'{old}' cannot be merged into a missing value. Declare it as a missing code.")
    if kind == "merge" and ("merge", column, as_label(new)) in (each.subject for each in earlier):
        raise InputError(f"In '{column}', '{new}' is already merged into another label. Choose that one.")
    return Mend(kind, column, as_label(old), as_label(new))


def as_arguments(mends: Iterable[Mend]) -> dict[str, Any]:
    """The inverse of `read_mends`."""
    given: dict[str, Any] = {}
    for mend in mends:
        if mend.kind == "leave_out":
            given.setdefault(mend.kind, []).append(mend.rule)
        elif mend.kind == "merge":
            given.setdefault(mend.kind, {}).setdefault(mend.column, {})[mend.value] = mend.into
        elif mend.kind == "missing":
            given.setdefault(mend.kind, {}).setdefault(mend.column, []).append(mend.value)
        else:
            value = int(mend.value) if mend.kind == "part" else mend.value
            given.setdefault(mend.kind, {})[mend.column] = value
    return given


def read_rule(text: str, columns: Sequence[str]) -> Mend:
    """The text is matched against the columns' names, and never evaluated."""
    text = text.strip()
    for name in sorted(columns, key=len, reverse=True):
        written = next(filter(text.startswith, (name, f"'{name}'", f'"{name}"')), None)
        if written is not None and (match := _CONDITION.fullmatch(text[len(written) :])):
            condition = f"{match[1].replace('==', '=')} {match[2]}" if match[1] else IS_MISSING
            return Mend("leave_out", name, condition)
    if match := _ROWS.fullmatch(text):
        return Mend("leave_out", "", match[1].strip())
    if match := _CONDITION.search(text):
        raise InputError(unknown("column", re.split(f"[<>!=]|{IS_MISSING}", text)[0].strip(), columns))
    raise InputError(
        f"'{text}' names no rows. Give numbers such as 3-7, 12, or a condition such as age > 120, "
        f"region = South or income {IS_MISSING}."
    )


def rows_left_out(frame: pd.DataFrame, mend: Mend) -> Mask:
    """A missing value meets no comparison."""
    if not mend.column:
        return _numbered(mend.value, len(frame))
    column = frame[mend.column]
    if mend.value == IS_MISSING:
        return column.isna().to_numpy()
    sign, _, text = mend.value.partition(" ")
    wanted: Any = re.sub(r"""^(['"])(.*)\1$""", r"\2", text)
    try:
        if pd.api.types.is_datetime64_any_dtype(column):
            wanted = pd.to_datetime(wanted, format="ISO8601").tz_localize(column.dt.tz)
        elif is_number(column) and column.dtype.kind != "b":
            wanted = float(wanted)
        elif sign in ("=", "!="):
            if column.dtype.kind == "b":
                wanted = {"1": "True", "0": "False"}.get(wanted, wanted.title())
            column = as_labels(column)
        else:
            raise InputError(f"'{mend.column}' holds categories, which can only be compared with = or !=.")
    except InputError:
        raise
    except (ValueError, TypeError):
        example = "a number such as 12.5" if is_number(column) else "a date such as 2024-03-31"
        raise InputError(f"'{mend.column}' cannot be compared with '{text}'. Give {example}.") from None
    met: Mask = (COMPARISONS[sign](column, wanted) & column.notna()).to_numpy(bool)
    return met


def mended(frames: Sequence[pd.DataFrame], mends: Iterable[Mend]) -> tuple[list[pd.DataFrame], list[str]]:
    """The frames with their cells mended, and a sentence on what each mend did. No row is removed."""
    frames, told = [frame.copy(deep=False) for frame in frames], []
    for mend in mends:
        if mend.changes is None:
            continue
        account, count = Account(), 0
        for frame in frames:
            if mend.column in frame.columns:
                frame[mend.changes], changed = _changed(frame[mend.column], mend, account)
                count += changed
        told.append(" ".join([f"{mend} ({counted(count, 'row')}).", *account.notes()]))
    return frames, told


def part_name(column: str) -> str:
    return f"{column} (part)"


def retyped(column: "pd.Series", kind: str, account: Account) -> "pd.Series":
    name, cells = str(column.name), as_cells(as_labels(column) if column.dtype.kind == "O" else column)
    read = build_frame([Column(name, cells, typed=True)], ReadOptions(types={name: kind}), account)
    return read[name].set_axis(column.index)


def _changed(column: "pd.Series", mend: Mend, account: Account) -> tuple["pd.Series", int]:
    if mend.kind != "types":
        return cleaned(column, mend.kind, mend.value, mend.into)
    read = retyped(column, mend.value, account)
    return read, int(read.count())


def _numbered(text: str, n_rows: int) -> Mask:
    rows = np.zeros(n_rows, bool)
    for first, last in _ranges(text):
        if not 1 <= first <= last <= n_rows:
            wrong = f"row {first:,}" if first == last else f"rows {first:,} to {last:,}"
            raise InputError(f"The table has no {wrong}. Its rows run from 1 to {n_rows:,}.")
        rows[first - 1 : last] = True
    return rows


def _ranges(text: str) -> Iterator[tuple[int, int]]:
    if doubtful := re.search(r"\b\d\d?,\d{3}\b", text):
        raise InputError(f"'{doubtful[0]}' could be one row or two. Drop the comma, or put a space after it.")
    for entry in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text))):
        if not (match := re.fullmatch(r"([1-9]\d{0,11}|0)(?:-([1-9]\d{0,11}))?", entry)):
            raise InputError(f"'{entry}' is no row or range. Write rows as in 3-7, 12, 1024.")
        yield int(match[1]), int(match[2] or match[1])


def _several(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
