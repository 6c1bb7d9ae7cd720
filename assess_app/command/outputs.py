"""The flags that say what a report holds and which files are written, for `run` and `report` alike."""

import argparse
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from assess_core.analyses import ANALYSES, recipe_for
from assess_core.errors import InputError
from assess_core.files import check_writable, writing
from assess_core.study.sql import DIALECTS
from assess_core.study.study import Study

_WORDS = {
    "title": "the report's title",
    "author": "who wrote it",
    "purpose": "what the model is for",
    "cases": "what the rows are, in the plural, such as loans",
}


def add_report_arguments(parser: argparse.ArgumentParser) -> Any:
    add = parser.add_argument_group("the output").add_argument
    slow = [name for name in ANALYSES if recipe_for(name).on_request and name != "added_value"]
    add("--analysis", action="append", default=[], choices=slow, help="add one that needs further fits")
    add("--added-value", metavar="A,B", help="test what these columns add to the model")
    add("--validate", metavar="FILE", help="judge the frozen model on a second table")
    add("--period", metavar="COLUMN", help="the dates by which performance is followed over time")
    add(
        "--gaps",
        action="append",
        default=[],
        metavar="COLUMN",
        help="report the gaps between this column's groups",
    )
    add("--case", action="append", default=[], type=int, metavar="ROW", help="explain this row, from 1")
    add("--case-id", action="append", default=[], metavar="ID", help="explain the case with this ID")
    for name, meaning in _WORDS.items():
        add(f"--{name}", metavar="TEXT", help=meaning)
    add("--omit", action="append", choices=ANALYSES, metavar="ANALYSIS", help="leave one out of the report")
    add(
        "--export",
        metavar="FILE.xlsx",
        help="write every table, and each row's outcome, predictions and --identifier, "
        "to a workbook or a .zip of CSV files",
    )
    add(
        "--save",
        metavar="FILE.assess",
        help="save the study, which holds every column of your tables, for the dashboard or 'assess score'",
    )
    add("--card", metavar="FILE.html", help="write a points card that prints on one page")
    add("--sql", metavar="FILE.sql", help="write the model as one SELECT")
    add("--dialect", choices=DIALECTS, default="sqlite", help="of the SQL (default: sqlite)")
    add("--table", default="cases", metavar="NAME", help="the table that the SQL reads (default: cases)")
    return add


def asked_analyses(arguments: argparse.Namespace, extra: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Each with its options. `extra` holds the analyses that were asked for already."""
    asked: dict[str, Any] = {name: {} for name in arguments.analysis} | dict(extra or {})
    if arguments.added_value:
        asked["added_value"] = {"columns": [name.strip() for name in arguments.added_value.split(",")]}
    if arguments.gaps:
        asked["gaps"] = [{"column": name} for name in arguments.gaps]
    if cases := cases_asked_for(arguments):
        asked["case"] = cases
    return asked


def cases_asked_for(arguments: argparse.Namespace) -> list[dict[str, Any]]:
    return [*({"row": row} for row in arguments.case), *({"id": each} for each in arguments.case_id)]


def report_decisions(arguments: argparse.Namespace, extra: Mapping[str, Any]) -> dict[str, Any]:
    asked = asked_analyses(arguments, extra)
    given = {name: value for name in (*_WORDS, "period", "omit") if (value := getattr(arguments, name))}
    return given | ({"extra_analyses": asked} if asked else {})


def check_outputs(arguments: argparse.Namespace, tables: Iterable[str | None], replaceable: str = "") -> None:
    """`replaceable` is a study that was read, which only --save may write over."""
    paths = (arguments.report, arguments.save, arguments.export, arguments.card, arguments.sql)
    outputs = [Path(path) for path in paths if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("The report, the tables and the study need a file each. Give them different names.")
    if arguments.export and Path(arguments.export).suffix.lower() not in (".xlsx", ".zip"):
        raise InputError(f"--export takes an .xlsx or a .zip file, not '{arguments.export}'.")
    read = [Path(table).resolve() for table in tables if table]
    for path in outputs:
        if not path.parent.is_dir():
            raise InputError(f"There is no folder '{path.parent}' to write '{path.name}' in.")
        if path.resolve() in read:
            raise InputError(f"'{path}' is the table itself. Give the output another name.")
        if (
            replaceable
            and path.resolve() == Path(replaceable).resolve()
            and path != Path(arguments.save or "")
        ):
            raise InputError(f"'{path}' is the study itself. Give the output another name.")
        check_writable(path)


def write_outputs(arguments: argparse.Namespace, study: Study) -> None:
    for path, write in (
        (arguments.save, study.save),
        (arguments.report, study.report),
        (arguments.export, study.export),
        (arguments.card, study.card),
    ):
        if path:
            write(path)
    if arguments.sql:  # It comes last, so that a model that cannot be written costs no other file.
        query = study.sql(arguments.dialect, arguments.table)
        with writing(arguments.sql) as file:
            file.write(query.encode())
