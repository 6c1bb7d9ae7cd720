"""The flags that say what a report holds and which files are written, for `run` and `report` alike."""

import argparse
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from assess_app.command.flags import REPEATED
from assess_core.analyses import ANALYSES, recipe_for
from assess_core.errors import InputError
from assess_core.files import check_writable, writing
from assess_core.study.sql import DIALECTS
from assess_core.study.study import Study

_WORDS = {
    "title": "the report's title",
    "author": "the report's author",
    "purpose": "what the model is for",
    "cases": "what to call the rows, in the plural, such as loans",
}


def add_output_arguments(parser: argparse.ArgumentParser, *report_flags: str) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("output")
    add = group.add_argument
    add(*report_flags, dest="report", metavar="FILE.html", help="write a report that opens offline")
    add(
        "--save",
        metavar="FILE.assess",
        help="save the study, which holds every column of your tables, for the dashboard or 'assess score'",
    )
    add(
        "--export",
        metavar="FILE.xlsx",
        help="write every table, and each row's outcome, predictions and ID, "
        "to a workbook or a .zip of CSV files",
    )
    add("--card", metavar="FILE.html", help="write a points card (a scorecard) that prints on one page")
    add("--sql", metavar="FILE.sql", help="write the model as a SQL query")
    add("--dialect", choices=DIALECTS, default="sqlite", help="the query's database (default: sqlite)")
    add("--table", default="cases", metavar="NAME", help="the table that the query reads (default: cases)")
    return group


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what the report holds").add_argument
    optional = [name for name in ANALYSES if recipe_for(name).on_request and name != "added_value"]
    add(
        "--analysis",
        **REPEATED,
        choices=optional,
        metavar="NAME",
        help=f"add an analysis that is made only on request: {', '.join(optional)}",
    )
    add(
        "--omit",
        action="append",
        choices=ANALYSES,
        metavar="NAME",
        help="leave out an analysis, such as gains or tripod",
    )
    add("--added-value", metavar="A,B", help="test what these columns add to the model")
    add("--gaps", **REPEATED, metavar="COLUMN", help="check fairness: the gaps between this column's groups")
    add("--case", **REPEATED, type=int, metavar="ROW", help="explain this row's prediction; the first is 1")
    add("--case-id", **REPEATED, metavar="ID", help="explain the prediction of the row with this ID")
    for name, meaning in _WORDS.items():
        add(f"--{name}", metavar="TEXT", help=meaning)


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
        raise InputError("The outputs need a file each. Give them different names.")
    if arguments.export and Path(arguments.export).suffix.lower() not in (".xlsx", ".zip"):
        raise InputError(f"--export takes an .xlsx or a .zip file, not '{arguments.export}'.")
    read = [Path(table).resolve() for table in tables if table]
    for path in outputs:
        if not path.parent.is_dir():
            raise InputError(f"There is no folder '{path.parent}' to write '{path.name}' in.")
        if path.resolve() in read:
            raise InputError(f"'{path}' is the table itself. Give the output another name.")
        is_the_study = replaceable and path.resolve() == Path(replaceable).resolve()
        if is_the_study and path != Path(arguments.save or ""):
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
