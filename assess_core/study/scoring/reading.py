"""Reading a new file as the study's own was read."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from assess_core.data.source import Source
from assess_core.errors import InputError
from assess_core.files import Place, reading
from assess_core.preparation.recipes import type_of
from assess_core.preparation.steps import Parse, Tidy, columns_by_name
from assess_core.reading import ReadOptions, Table
from assess_core.reading.centuries import moved_into
from assess_core.reading.read import read_bytes, read_content
from assess_core.reading.spellings import SHORT_YEAR, days_and_clocks
from assess_core.study.final_model import FinalModel
from assess_core.study.scoring.own_cells import as_texts


def read_new_file(
    place: Place, final: FinalModel, source: Source | None, *, name: str | None = None, **given: Any
) -> Table:
    """The study's reading options settle what is ambiguous, such as 1.234 or 03/04/2020.

    A file that was plainly saved another way is read on its own terms instead. `given` options always win.
    """
    with reading(place) as file:
        content, name = read_bytes(file), name or str(getattr(file, "name", ""))
    stored = asdict(source.options if source and source.options else ReadOptions())
    always = {"missing": stored["missing"], "keep_all_rows": None}
    like_the_study = stored | always | {"types": None} | given
    afresh = asdict(ReadOptions()) | always | given
    readings: list[tuple[float, Table]] = []
    for options in [afresh] if like_the_study == afresh else [like_the_study, afresh]:
        try:
            table = _with_known_labels(_with_types(content, name, final, options), final)
            table = table if given.get("earliest_year") else _with_known_centuries(table, final)
            readings.append((final.match(table.frame).n_misfits, table))
        except InputError as error:
            refusal = error
            continue
        if readings[-1][0] == 0:
            break
    if not readings:
        raise refusal
    return min(readings, key=lambda reading: reading[0])[1]


def _with_types(content: bytes, name: str, final: FinalModel, options: Mapping[str, Any]) -> Table:
    """Each column that the model knows takes its type from the study, so that the code 07 stays 07."""
    table, data = _read(content, name, options), final.result.data
    dropped = {rows.reason for rows in table.dropped} - {"title"}
    if dropped and dropped <= {"empty", "remark"} and options["keep_all_rows"] is None:
        # These may be cases with few values or none, unless totals or units show the file to be a report.
        options = {**options, "keep_all_rows": True}
        table = _read(content, name, options)
    given = data.unmended
    sources = [recipe.source for recipe in final.preparation().recipes]
    names_in_file = columns_by_name(table.frame, [*sources, data.outcome])
    types = {
        theirs: wanted
        for ours, theirs in names_in_file.items()
        if (wanted := type_of(given[ours])) != type_of(table.frame[theirs])
        and "b" not in (given[ours].dtype.kind, table.frame[theirs].dtype.kind)
        and (ours != data.outcome or wanted == "category" or not data.classes)
    }
    if not types:
        return table
    return _read(content, name, {**options, "types": types | (options["types"] or {})})


def _with_known_labels(table: Table, final: FinalModel) -> Table:
    """Reading takes NA for missing and trims spaces, but the study may have such labels as categories."""
    written = {column.name: column for column in table.cells if not column.typed}
    for recipe, cells in final.preparation().located(table.frame):
        if cells.name in written and isinstance(first := recipe.steps[0], Tidy) and first.kept:
            table.frame[cells.name] = as_texts(written[str(cells.name)])
    return table


def _with_known_centuries(table: Table, final: FinalModel) -> Table:
    """A two-digit year means what it meant in the study, whatever the new rows would suggest."""
    written = {column.name: column for column in table.cells if not column.typed}
    for recipe, dates in final.preparation().located(table.frame):
        parse = next((step for step in recipe.steps if isinstance(step, Parse)), None)
        if parse and dates.name in written and dates.dtype.kind == "M":
            days, _ = days_and_clocks(written[str(dates.name)].cells.to_pandas())
            is_short = days.str.match(SHORT_YEAR)
            table.frame[dates.name] = dates.mask(is_short, moved_into(dates, parse.earliest_year))
    return table


def _read(content: bytes, name: str, options: Mapping[str, Any]) -> Table:
    return read_content(content, name, ReadOptions(**options), keep_cells=True)
