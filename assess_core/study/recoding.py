"""A cohort whose outcome has another name than the study's, or other labels."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from assess_core.cells import as_label, as_labels, is_known
from assess_core.data.cohort import Cohort
from assess_core.data.dataset import Dataset
from assess_core.data.profile import labels_of
from assess_core.errors import InputError
from assess_core.outcomes.labels import class_codes
from assess_core.preparation.steps import columns_by_name
from assess_core.wording import listed, quoted, unknown, unused


def outcome_column(cohort: Cohort, data: Dataset) -> str | None:
    return columns_by_name(cohort.frame, [data.outcome]).get(data.outcome)


def spare_columns(cohort: Cohort, data: Dataset) -> list[str]:
    """Those that the study does not have, one of which may be the outcome under another name."""
    shared = columns_by_name(cohort.frame, list(data.frame.columns)).values()
    return [name for name in cohort.frame.columns if name not in shared]


def study_labels(data: Dataset) -> list[str]:
    """Those that a cohort's labels can be matched to. An outcome that is a number has none."""
    return labels_of(data.series(data.outcome)) if data.classes and data.has_labels else []


def strange_labels(cohort: Cohort, data: Dataset, column: str) -> list[str]:
    """The labels in one of the cohort's columns that the study's outcome does not have."""
    if not (known := study_labels(data)):
        return []
    cells = cohort.frame[column][is_known(cohort.frame[column])]
    if data.follow_up:
        return labels_of(cells[np.isnan(class_codes(cells, list(enumerate(known))))])
    return labels_of(cells[np.isnan(data.outcomes_in(cells))])


def recoded(cohort: Cohort, data: Dataset, column: str | None, labels: Mapping[Any, Any] | None) -> Cohort:
    """With `column` as the outcome, and with each of `labels` replaced by the study's label for it."""
    frame, notes, present = cohort.frame, list(cohort.notes), outcome_column(cohort, data)
    if column not in (None, present):
        if column not in frame.columns:
            raise InputError(unknown("column", column, frame.columns))
        if column in columns_by_name(frame, data.predictors).values():
            raise InputError(f"'{column}' is a predictor, so it cannot be the outcome too.")
        displaced = {present: unused(present, frame.columns)} if present else {}
        frame, present = frame.rename(columns=displaced | {column: data.outcome}), data.outcome
        notes.append(f"The column '{column}' was taken as the outcome, '{data.outcome}'.")
    if labels:
        if present is None:
            raise InputError(f"{cohort.name} has no column '{data.outcome}'. Name its outcome too.")
        cells = as_labels(frame[present])
        swaps = {as_label(own): as_label(wanted) for own, wanted in labels.items()}
        _check_swaps(swaps, set(cells.dropna()), data)
        frame = frame.assign(**{present: cells.map(lambda label: swaps.get(label, label), "ignore")})
        pairs = listed(f"'{own}' as '{wanted}'" for own, wanted in swaps.items())
        notes.append(f"The outcome's labels were matched to the study's, with {pairs}.")
    return replace(cohort, frame=frame, notes=tuple(notes))


def _check_swaps(swaps: Mapping[str, str], in_the_cohort: set[str], data: Dataset) -> None:
    if not (known := study_labels(data)):
        raise InputError(f"'{data.outcome}' has no labels to match.")
    if strangers := set(swaps.values()) - set(known):
        raise InputError(f"The study has no label {quoted(sorted(strangers))}, only {quoted(known)}.")
    if strangers := swaps.keys() - in_the_cohort:
        raise InputError(f"The cohort's outcome has no label {quoted(sorted(strangers))}.")
