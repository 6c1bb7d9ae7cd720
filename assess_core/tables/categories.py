"""Columns that stay text: their missing values, truth values and near-identical spellings."""

import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from assess_core.tables.account import Account
from assess_core.tables.grid import Cells, Column
from assess_core.tables.missing import SPREADSHEET_ERRORS, USUAL_MARKERS
from assess_core.tables.options import ReadOptions
from assess_core.tables.text import all_match, any_match, blanked, normalised, sample
from assess_core.wording import quoted

_MOST_CATEGORIES = 300
_OVERRIDE = "Missing-value markers changes that."


def as_text(column: Column, options: ReadOptions, account: Account) -> Cells:
    cells = column.cells
    few = len(sample(cells).unique()) <= _MOST_CATEGORIES
    distinct = pa.chunked_array([cells.unique()]) if few else cells
    distinct, found = blanked(distinct, USUAL_MARKERS if options.missing is None else options.missing)
    if options.missing is None:
        codes = "NA" in found and all_match(distinct, "^[A-Z]{2,5}$")
        if codes and not any_match(distinct, "^(YES|TRUE|FALSE|MALE)$"):
            found.remove("NA")
            account.note_column(column.name, f"'NA' was kept as a code like the others. {_OVERRIDE}")
        if found:
            remedy = "" if set(found) <= SPREADSHEET_ERRORS else f" {_OVERRIDE}"
            account.note_column(
                column.name, f"{quoted(found)} counted as missing, not as a category.{remedy}"
            )
    if distinct.null_count:
        cells, _ = blanked(cells, found)
    if few and column.name not in (options.types or {}) and all_match(distinct, "^(?i:true|false)$"):
        return pc.utf8_capitalize(cells) if cells.null_count else pc.equal(pc.utf8_lower(cells), "true")
    tidy = normalised(distinct)
    if len(tidy) <= _MOST_CATEGORIES and (twins := _near_twins(tidy)):
        account.note_column(
            column.name,
            f"{quoted(twins)} look like one category spelt in different ways, and were read as typed.",
        )
    return cells if tidy is distinct else normalised(cells)


def _near_twins(distinct: Cells) -> list[str]:
    """The first labels that differ only in letter case, letter width or a final full stop."""
    spellings: dict[str, list[str]] = {}
    for label in distinct.unique().drop_null().to_pylist():
        spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().removesuffix("."), []).append(
            label
        )
    return next((labels for labels in spellings.values() if len(labels) > 1), [])
