"""`--validate`: a second table on which the model is judged, for `run` and `report` alike."""

import argparse
from typing import Any

from assess_app.command.flags import REPEATED
from assess_core.errors import InputError
from assess_core.report.analysis import Analysis
from assess_core.study import recoding
from assess_core.study.study import Study


def add_cohort_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("external validation").add_argument
    add("--validate", metavar="FILE", help="test the final model on a second table, such as another site's")
    add("--validate-outcome", metavar="COLUMN", help="that table's outcome, if it has another name")
    add(
        "--validate-labels",
        **REPEATED,
        nargs=2,
        metavar=("LABEL", "INTO"),
        help="read a label of that outcome as one of the study's, such as 1 as yes; once for each label",
    )
    add("--period", metavar="COLUMN", help="the dates by which performance is followed over time")


def with_cohort_from(arguments: argparse.Namespace, study: Study, **options: Any) -> Study:
    """It fits nothing. `options` say how the file is read."""
    outcome, labels = arguments.validate_outcome, dict(arguments.validate_labels)
    if arguments.validate:
        cohort = study.read_cohort(arguments.validate, **options)
        return study.with_cohort(recoding.recoded(cohort, study.data, outcome, labels))
    if outcome or labels:
        raise InputError("--validate-outcome and --validate-labels describe a file. Name it with --validate.")
    return study


def validation(study: Study) -> Analysis:
    """Without outcomes, only the drift can be told."""
    return study.analysis("drift" if study.obstacle("cohort") else "cohort")


def matching_advice(study: Study) -> str:
    """Where the cohort's outcome may only be named or coded in another way."""
    cohort, data = study.cohort, study.data
    assert cohort is not None
    if column := recoding.outcome_column(cohort, data):
        is_strange = bool(recoding.strange_labels(cohort, data, column))
        return "Match the file's labels to the study's with --validate-labels." if is_strange else ""
    if recoding.spare_columns(cohort, data):
        return f"If the file has '{data.outcome}' under another name, give that with --validate-outcome."
    return ""
