"""The flags of `run` that name the outcome and give the columns their roles."""

import argparse
from functools import partial

from assess_app.command.flags import COLUMNS, columns_in, flag
from assess_app.command.mending import mending_options
from assess_app.command.models import model_keys
from assess_core.analyses.writing import without_notes_on
from assess_core.data.arguments import PROPOSED
from assess_core.data.columns import Unusable, is_free_text
from assess_core.data.dataset import Dataset
from assess_core.data.guess import guess_outcome
from assess_core.metrics.catalogue import METRICS
from assess_core.models.candidates import Ready
from assess_core.models.catalogue import CATALOGUE
from assess_core.models.predicted import Predicted
from assess_core.outcomes import KINDS, Prediction
from assess_core.reading import Table

_ROLES = {
    "group": "keep rows with the same value, such as one customer's, on the same side of every split",
    "time": "a date or number that orders the rows, so that models are tested on later rows",
    "weight": "sampling weights",
    "exposure": "for a count or an amount: how long, or how much, each row was at risk",
    "segment": "break down the report's figures by this column",
    "identifier": "the rows' ID, for --export and --case-id, and to match cases across repeated folds",
    "fold": "the cross-validation fold in which another tool held each row out",
}


def add_dataset_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the outcome and the columns").add_argument
    add("--outcome", metavar="COLUMN", help="the column to predict (default: guessed)")
    add("--positive", metavar="CLASS", help="the positive class, or the event (default: guessed)")
    add(
        "--kind",
        choices=KINDS,
        metavar="KIND",
        help=f"the kind of outcome: {', '.join(KINDS)} (default: guessed)",
    )
    add("--order", nargs="+", metavar="GRADE", help="the grades of an ordinal outcome, from the lowest")
    add(
        "--censored",
        metavar="STATUS",
        help="with --horizon: the status of a censored row or, with dates, the last day of follow-up",
    )
    add("--predictors", **COLUMNS, help="use only these predictors")
    add("--exclude", **COLUMNS, help="do not use these as predictors")
    add("--keep", **COLUMNS, help="use these as predictors although they look like IDs, names or constants")
    for role, meaning in _ROLES.items():
        add(flag(role), metavar="COLUMN", help=meaning)
    add("--test", metavar="FILE", help="a separate test set with the same columns")


def dataset_from(
    arguments: argparse.Namespace, table: Table, test: Table | None, scores: list[Ready]
) -> tuple[Dataset, list[str]]:
    """The dataset, and the notes on how its files were read."""
    notes, outcome = list(table.notes), arguments.outcome
    if outcome is None:
        outcome = guess_outcome(table.frame)
        notes.append(f"No outcome was named, so '{outcome}' is taken. Name another with --outcome.")
    if test:
        notes += [f"Test file: {note}" for note in test.notes]
    categories = [name for name, kind in (table.options.types or {}).items() if kind == "category"]
    read = partial(
        Dataset,
        table.frame,
        outcome,
        arguments.positive,
        _excluded(arguments, table, outcome, scores),
        keep=columns_in(arguments.keep, table),
        order=arguments.order,
        test=test.frame if test else None,
        **{role: getattr(arguments, role) for role in _ROLES},
        censored=arguments.censored,
        as_is=[*arguments.as_is, *categories],
        **mending_options(arguments),
    )
    if arguments.kind or any(isinstance(score, Predicted) for score in scores):
        data = read(kind=arguments.kind)
    else:
        proposed = read(kind=PROPOSED)
        data = proposed if _suits_the_flags(arguments, proposed) else read()
    return data, without_notes_on(_may_name_people(data, scores), notes)


def _excluded(arguments: argparse.Namespace, table: Table, outcome: str, scores: list[Ready]) -> list[str]:
    excluded = columns_in(arguments.exclude, table)
    for score in scores:
        excluded += score.all_columns if isinstance(score, Predicted) else score.columns
    if only := columns_in(arguments.predictors, table):
        excluded += [name for name in table.frame.columns if name not in (*only, outcome)]
    return excluded


def _suits_the_flags(arguments: argparse.Namespace, data: Dataset) -> bool:
    """A model, a metric or a decision that needs another kind of outcome says which kind is meant."""
    needs = [CATALOGUE[key].needs for key in model_keys(arguments) if key in CATALOGUE]
    needs += [METRICS[arguments.metric].needs] if arguments.metric else []
    needs += [Prediction.NUMBER] if arguments.log_outcome else []
    needs += [Prediction.MEAN] if arguments.coverage or arguments.tolerance else []
    needs += [Prediction.CLASSES] if arguments.event or arguments.cost else []
    return all(map(data.target.offers, needs))


def _may_name_people(data: Dataset, scores: list[Ready]) -> set[str]:
    personal = (Unusable.ID, Unusable.FREE_TEXT, Unusable.NAMES)
    labels = [name for name, why in data.set_aside_columns.items() if why in personal]
    labels += [name for name in data.predictors if is_free_text(data.column(name))]
    columns = {*labels, *data.roles.exclude, *filter(None, [data.roles.group, data.roles.identifier])}
    return columns - {data.outcome, *(column for score in scores for column in score.columns)}
