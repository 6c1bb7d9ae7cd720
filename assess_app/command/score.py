"""`assess score`: refit a study's model and score a new file."""

import argparse
import codecs
import sys
from pathlib import Path

from assess_app.command.checking import check_coverage
from assess_app.command.printing import finding_line, printable, scored_as_json
from assess_app.command.reading import add_reading_arguments, reading_options
from assess_app.command.requiring import add_gate_arguments, announced, conditions_in
from assess_core.analyses.threshold import sentences
from assess_core.errors import InputError
from assess_core.files import check_writable, writing
from assess_core.preparation.steps import columns_by_name
from assess_core.reading.export import csv_bytes
from assess_core.report.analysis import Analysis
from assess_core.study.gate import rulings
from assess_core.study.scoring import ScoredFile, stacked_rows, watch_of
from assess_core.study.study import Study, load_study
from assess_core.wording import unknown

_ALARMED = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s study file [later ...] [options]"
    parser.epilog = "A summary, with any drift or unseen categories, goes to standard error."
    add = parser.add_argument
    add("study", help="a .assess file, from 'assess run --save' or the dashboard")
    add("file", help="the table to score; it needs the model's predictors")
    add("later", nargs="*", help="tables of later periods, in order; --require and --strict judge the last")
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="write the table with its predictions to a .csv or .xlsx (default: CSV on standard output)",
    )
    add("--model", metavar="NAME", help="the model to use (default: the study's chosen or recommended one)")
    add("--reasons", type=int, metavar="N", help="add each row's N main reasons, in words")
    add("--coverage", type=float, metavar="X", help="for a number: add prediction intervals, such as 0.9")
    add("--period", metavar="COLUMN", help="the dates by which performance is followed over time")
    add("--json", action="store_true", help="print the figures as JSON; it needs -o")
    add(
        "--strict",
        action="store_true",
        help=f"write the scores, then exit with {_ALARMED} on any warning, on miscalibration, or on worse "
        "performance than expected",
    )
    add_gate_arguments(parser)
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    paths = [arguments.file, *arguments.later]
    output = Path(arguments.output) if arguments.output else None
    if output:
        _check_output(output, paths)
    elif arguments.json:
        raise InputError("--json needs -o, since the scored rows would otherwise go to the same place.")
    conditions, study = conditions_in(arguments), load_study(arguments.study)
    given = {name: vars(arguments)[name] for name in ("model", "reasons", "coverage", "period")}
    if changes := {name: value for name, value in given.items() if value is not None}:
        study = study.decide(**changes)
    check_coverage(study)
    for condition in conditions:
        condition.check_against(study, has_new_rows=True)
    files = [study.score(file, **reading_options(arguments)) for file in paths]
    scored = stacked_rows(files)
    own = scored.frame.drop(columns=list(scored.added))
    if arguments.period and not columns_by_name(own, [arguments.period]):
        raise InputError(unknown("column", arguments.period, own.columns))
    _write(scored, output)
    watch, gate = watch_of(files), rulings(study, conditions, scored.trial)
    if arguments.json:
        print(scored_as_json(study, scored, watch, gate), flush=True)
    _give_account(study, scored, watch)
    is_off = scored.promise is not None and (scored.promise.is_broken or scored.promise.is_miscalibrated)
    is_alarmed = is_off or any(finding.severity != "info" for finding in scored.findings)
    return announced(gate) or (_ALARMED if arguments.strict and is_alarmed else 0)


def _check_output(output: Path, tables: list[str]) -> None:
    if output.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"The output must be a .csv or .xlsx file, not '{output.name}'.")
    if output.resolve() in [Path(table).resolve() for table in tables]:
        raise InputError(f"'{output}' is the table itself. Give the output another name.")
    check_writable(output)


def _write(scored: ScoredFile, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(csv_bytes(scored.frame).removeprefix(codecs.BOM_UTF8))
        sys.stdout.flush()
        return
    with writing(output) as file:
        file.write(csv_bytes(scored.frame) if output.suffix.lower() == ".csv" else scored.as_workbook())


def _give_account(study: Study, scored: ScoredFile, watch: Analysis | None) -> None:
    lines = [scored.headline, scored.promise.text if scored.promise else study.expected.text]
    if study.makes_calls:
        lines.append(f"In the study: {sentences.headline(study.decision)}")
    if watch:
        lines.append(f"{watch.title}: {watch.text}")
    for line in (*lines, *map(finding_line, scored.findings)):
        print(printable(line), file=sys.stderr)
