"""The choices that decide how a file is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from assess_core.errors import InputError

COLUMN_TYPES = ("number", "category", "date")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
THOUSANDS = {"none": "", "comma": ",", "point": ".", "space": " ", "apostrophe": "'"}


def _about(label: str, kind: str, help: str, choices: Mapping[str, str] | None = None) -> dict[str, Any]:
    return {"label": label, "kind": kind, "help": help, "choices": dict(choices or {})}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a file; ``None`` means "work it out".

    Each field's metadata holds a ``label``, a one-line ``help``, a ``kind`` (text, integer, boolean,
    list or mapping) and ``choices``: the usual values by name. A name may stand for its value.
    ``read_table(source, **dataclasses.asdict(options))`` applies them, also after a trip through JSON.
    """

    separator: str | None = field(
        default=None,
        metadata=_about("Separator", "text", "The character between the columns of a text file.", SEPARATORS),
    )
    decimal: str | None = field(
        default=None,
        metadata=_about("Decimal mark", "text", "The point in 28.7 or the comma in 28,7.", DECIMALS),
    )
    thousands: str | None = field(
        default=None,
        metadata=_about("Thousands mark", "text", "What groups the digits in 1,234,567.", THOUSANDS),
    )
    encoding: str | None = field(
        default=None,
        metadata=_about("Encoding", "text", "The character set of a text file, such as utf-8 or cp1250."),
    )
    header_row: int | None = field(
        default=None,
        metadata=_about(
            "Header row", "integer", "The row of column names, counted from 1; 0 if there is none."
        ),
    )
    sheet: str | None = field(
        default=None,
        metadata=_about("Sheet", "text", "The sheet of a workbook, or the file in a zip archive, to read."),
    )
    missing: Sequence[str] | None = field(
        default=None,
        metadata=_about(
            "Missing-value markers",
            "list",
            "What means missing besides an empty cell, such as -999; in text, only these then count.",
        ),
    )
    day_first: bool | None = field(
        default=None,
        metadata=_about("Day first", "boolean", "Whether 03/04/2020 is 3 April rather than 4 March."),
    )
    keep_all_rows: bool | None = field(
        default=None,
        metadata=_about("Keep all rows", "boolean", "Keep rows that look like totals, units or remarks."),
    )
    merge_spellings: bool | None = field(
        default=None,
        metadata=_about("Merge spellings", "boolean", "Read South, SOUTH and south as one category."),
    )
    types: Mapping[str, str] | None = field(
        default=None,
        metadata=_about(
            "Column types",
            "mapping",
            "Columns to read as number, category or date, whatever they look like.",
            {kind: kind for kind in COLUMN_TYPES},
        ),
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is not None:
                object.__setattr__(self, option.name, _normalised(value, option.metadata))
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n\0'):
            raise InputError(f"The separator must be one character, such as ; not {self.separator!r}.")
        if self.decimal not in (None, *DECIMALS.values()):
            raise InputError(f"The decimal mark must be a point or a comma, not {self.decimal!r}.")
        if self.thousands not in (None, *THOUSANDS.values()):
            raise InputError(
                f"The thousands mark must be one of {', '.join(THOUSANDS)}, not {self.thousands!r}."
            )
        if self.decimal is not None and self.decimal == self.thousands:
            raise InputError("The decimal mark and the thousands mark are the same. Change one of them.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row is counted from 1. Use 0 for a file without column names.")
        for column, kind in (self.types or {}).items():
            if kind not in COLUMN_TYPES:
                raise InputError(f"The type of '{column}' must be number, category or date, not {kind!r}.")


def _normalised(value: object, about: Mapping[str, Any]) -> object:
    match about["kind"], value:
        case "text", str(text):
            return "\t" if text == r"\t" else about["choices"].get(text, text)
        case ("integer", int()) | ("boolean", bool()):
            return value
        case "list", str(marker):
            return (marker.strip(),)
        case "list", [*markers]:
            return tuple(str(marker).strip() for marker in markers)
        case "mapping", Mapping() as mapping:
            return dict(mapping)
    raise InputError(f"The option '{about['label']}' cannot be {value!r}. {about['help']}")
