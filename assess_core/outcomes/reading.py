"""Which kind of outcome a column is read as, and which kinds it could be."""

import numpy as np
import pandas as pd

from assess_core.cells import as_label, is_known, is_number
from assess_core.errors import InputError
from assess_core.outcomes import KINDS, Amount, Binary, Count, Kind, Multiclass, Numeric, Ordinal, Outcome
from assess_core.outcomes.classes import MAX_CLASSES
from assess_core.outcomes.labels import class_key
from assess_core.outcomes.orders import is_ordered
from assess_core.outcomes.outcome import OutcomeOptions, Prediction
from assess_core.wording import unknown

MOST_CODED_CLASSES = 7
"""More whole numbers than this are a measurement."""


def read_outcome(
    column: "pd.Series", kind: Kind | None, options: OutcomeOptions
) -> tuple[Outcome, list[str]]:
    """The outcome in a column without missing values, and notes on what was assumed."""
    if kind is not None and kind not in KINDS:
        raise InputError(unknown("kind of outcome", kind, KINDS))
    if pd.api.types.is_datetime64_any_dtype(column):
        raise InputError(
            f"The outcome '{column.name}' holds dates. Choose a column of classes or numbers or, for the "
            "time to an event, give a horizon in days from a column of start dates."
        )
    chosen = KINDS[kind] if kind else _usual_kind(column, options)
    has_an_event, has_an_exposure = options.positive is not None, options.exposure is not None
    if options.order and (has_an_event or has_an_exposure or not chosen.offers(Prediction.GRADES)):
        raise InputError("An order makes the outcome ordered grades, with no event class or exposure.")
    if has_an_exposure and (has_an_event or not chosen.takes_an_exposure):
        raise InputError("A count or an amount has no event class, and only such an outcome has an exposure.")
    outcome, notes = chosen.read(column, options)
    if kind is None and chosen is Multiclass and is_number(column):
        notes.append(
            f"'{column.name}' holds only {len(outcome.classes)} whole numbers, so they are taken as classes. "
            "Set the kind of outcome to numeric to predict it as a number."
        )
    return outcome, notes


def _usual_kind(column: "pd.Series", options: OutcomeOptions) -> type[Outcome]:
    if options.exposure is not None:
        return Amount if Count.objection_to(column) else Count
    if options.order:
        return Ordinal
    if options.positive is not None:
        return Binary
    distinct = column.unique()
    n_classes = len(distinct) if is_number(column) else len(set(map(class_key, distinct)))
    if n_classes <= 2:
        return Binary
    if is_number(column) and (n_classes > MOST_CODED_CLASSES or (distinct % 1).any()):
        return Numeric
    return Ordinal if is_ordered(column) else Multiclass


def outcome_choices(column: "pd.Series") -> tuple[list[str], list[Kind]]:
    """The classes that could be the event, and the kinds of outcome that the column could be."""
    distinct = column[is_known(column)].drop_duplicates()
    if not is_number(column) or pd.api.types.is_bool_dtype(column):
        first_spellings = {class_key(value): as_label(value).strip() for value in distinct.iloc[::-1]}
        classes = [first_spellings[key] for key in sorted(first_spellings)]
        return classes, _kinds_of_classes(len(classes))
    of_numbers = [
        kind for kind, each in KINDS.items() if issubclass(each, Numeric) and not each.objection_to(distinct)
    ]
    if len(distinct) > MAX_CLASSES:
        return [], of_numbers
    return [*map(as_label, np.sort(distinct.unique()))], [*_kinds_of_classes(len(distinct)), *of_numbers]


def _kinds_of_classes(n_classes: int) -> list[Kind]:
    of_several = [kind for kind, each in KINDS.items() if issubclass(each, Multiclass) and n_classes > 2]
    return [Binary.kind, *of_several]
