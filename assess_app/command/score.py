"""`assess score`: refit a study's model and score a new file."""

import argparse
import sys
from pathlib import Path

from assess_app.command.checking import check_coverage
from assess_app.command.printing import finding_line, printable, scored_as_json
from assess_app.command.reading import add_reading_arguments, reading_options
from assess_app.command.requiring import add_gate_arguments, announced, conditions_in
from assess_core.analyses.threshold import sentences
from assess_core.errors import InputError
from assess_core.files import check_writable, writing
from assess_core.preparation.matching import columns_by_name
from assess_core.reading.export import csv_bytes
from assess_core.report.analysis import Analysis
from assess_core.study.gate import rulings
from assess_core.study.scoring import ScoredFile, stacked_rows, watch_of
from assess_core.study.study import Study, load_study
from assess_core.wording import unknown

_ALARMED = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The account of drift, unseen categories and changed versions goes to standard error."
    parser.add_argument("study", help="a .assess file")
    parser.add_argument("file", help="the table to score; it needs the model's predictors")
    parser.add_argument("later", nargs="*", help="those of later periods; the last is held to any condition")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a .csv or .xlsx, with all of the file's own columns (default: CSV on standard output)",
    )
    parser.add_argument("--model", metavar="NAME", help="by default the study's chosen or recommended model")
    parser.add_argument("--reasons", type=int, metavar="N", help="add each row's N main reasons, in words")
    parser.add_argument("--coverage", type=float, metavar="X", help="for a number: add ranges, such as 0.9")
    parser.add_argument(
        "--strict",
        action="store_true",
        help=f"exit with {_ALARMED}, after writing the scores, on any warning or on worse performance "
        "than expected",
    )
    parser.add_argument("--period", metavar="COLUMN", help="the dates by which the model is watched")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON; it needs -o")
    add_gate_arguments(parser)
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    paths, output = [arguments.file, *arguments.later], arguments.output and Path(arguments.output)
    if output and output.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"The output must be a .csv or .xlsx file, not '{output.name}'.")
    if arguments.json and not output:
        raise InputError("--json needs -o, since the scored rows would otherwise go to the same place.")
    if output and output.resolve() in [Path(file).resolve() for file in paths]:
        raise InputError(f"'{output}' is the table itself. Give the output another name.")
    if output:
        check_writable(output)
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
    if output:
        with writing(output) as file:
            is_csv = output.suffix.lower() == ".csv"
            file.write(csv_bytes(scored.frame) if is_csv else scored.as_workbook())
    else:
        sys.stdout.buffer.write(csv_bytes(scored.frame).removeprefix(b"\xef\xbb\xbf"))
        sys.stdout.flush()
    watch, gate = watch_of(files), rulings(study, conditions, scored.trial)
    if arguments.json:
        print(scored_as_json(study, scored, watch, gate), flush=True)
    _give_account(study, scored, watch)
    is_off = scored.promise is not None and (scored.promise.is_broken or scored.promise.is_miscalibrated)
    is_alarmed = is_off or any(finding.severity != "info" for finding in scored.findings)
    return announced(gate) or (_ALARMED if arguments.strict and is_alarmed else 0)


def _give_account(study: Study, scored: ScoredFile, watch: Analysis | None) -> None:
    lines = [scored.headline, scored.promise.text if scored.promise else study.expected.text]
    if study.makes_calls:
        lines.append(f"In the study: {sentences.headline(study.decision)}")
    if watch:
        lines.append(f"{watch.title}: {watch.text}")
    for line in (*lines, *map(finding_line, scored.findings)):
        print(printable(line), file=sys.stderr)
