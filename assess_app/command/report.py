"""`assess report`: write a saved study's report, after validating it on a new file if one is given."""

import argparse

from assess_app.command.checking import check_requests
from assess_app.command.cohort import add_cohort_arguments, matching_advice, validation, with_cohort_from
from assess_app.command.outputs import (
    add_output_arguments,
    add_report_arguments,
    check_outputs,
    report_decisions,
    write_outputs,
)
from assess_app.command.printing import printable
from assess_app.command.reading import add_reading_arguments, reading_options
from assess_core.analyses.writing import sentences
from assess_core.errors import InputError
from assess_core.study.study import load_study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s study -o FILE.html [options]"
    add = parser.add_argument
    add("study", help="a .assess file, from 'assess run --save' or the dashboard")
    add("--model", metavar="NAME", help="the model to use (default: the study's chosen or recommended one)")
    add_output_arguments(parser, "-o", "--output")
    add_cohort_arguments(parser)
    add_report_arguments(parser)
    add_reading_arguments(parser, "the --validate file")


def run(arguments: argparse.Namespace) -> int:
    if not any((arguments.report, arguments.sql, arguments.card, arguments.export, arguments.save)):
        raise InputError("Name a file to write: the report with -o, or --save, --export, --card or --sql.")
    check_outputs(arguments, [arguments.validate], replaceable=arguments.study)
    study = load_study(arguments.study)
    changes = report_decisions(arguments, study.given.extra_analyses)
    if arguments.model:
        changes["model"] = arguments.model
    study = with_cohort_from(arguments, study.decide(**changes), **reading_options(arguments))
    check_requests(arguments, study)
    if arguments.validate:
        _ = study.validated  # A model that cannot be refitted is refused before any file is written.
    write_outputs(arguments, study)
    if arguments.validate:
        print(printable(sentences(validation(study).text, matching_advice(study))))
    return 0
