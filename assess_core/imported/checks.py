"""What is wrong with predictions that were made elsewhere, each with its count and a fix."""

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from assess_core.arrays import Indices, Mask
from assess_core.cells import as_labels, is_known, lacking
from assess_core.data.checks import check
from assess_core.data.checks.finding import Finding, Fix, Severity, dropping, first_rows
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend
from assess_core.models.candidates import Candidate, Ready
from assess_core.models.predicted import ROUNDING, Predicted
from assess_core.wording import counted, listed, quoted

_LOOSE_SUM = 0.02
"""Probabilities that were rounded to two digits miss 1 by about this much."""
_OF_FITTING = {
    "leak_by_value",
    "leak_by_missingness",
    "dominant_column",
    "model_predictions",
    "many_predictors",
    "id_column",
    "free_text",
    "conflicting_rows",
    "duplicate_columns",
    "constant_column",
    "time_order",
}
"""The codes of findings that harm only a model that is fitted here."""


def check_table(data: Dataset, given: Sequence[Ready], *, fits: bool) -> list[Finding]:
    """The checks of the data, less what `check_predictions` says better, and what only harms a fit."""
    findings = check(data, scores=[column for item in given for column in item.columns])
    own = {column for item in given if isinstance(item, Predicted) for column in item.columns}
    if own and not fits:
        findings = [each for each in findings if each.is_applied or each.code not in _OF_FITTING]
    return [each for each in findings if not (each.code == "missing_score" and set(each.columns) <= own)]


def check_predictions(data: Dataset, candidates: Iterable[Candidate]) -> list[Finding]:
    """The whole frame is searched, since a plan sets aside the rows that are at fault."""
    models = [item for item in candidates if isinstance(item, Predicted)]
    if not models:
        return []
    rows = data.wanted & is_known(data.frame[data.outcome]).to_numpy()
    of_each = (search(data, model, rows) for model in models for search in (_scale, _unknown_labels))
    return [
        *_repeated_ids(data, rows),
        *_gaps(data, models, rows),
        *(each for findings in of_each for each in findings),
    ]


def _gaps(data: Dataset, models: list[Predicted], rows: Mask) -> Iterator[Finding]:
    gaps = {
        model: rows & lacking(model.in_every_row(data)) & ~_is_unknown_label(data, model) for model in models
    }
    if not (at_fault := {model: int(mask.sum()) for model, mask in gaps.items() if mask.any()}):
        return
    lost, worst = np.flatnonzero(np.any(list(gaps.values()), axis=0)), max(at_fault, key=at_fault.__getitem__)
    each = listed(f"{model.name} lacks {count:,}" for model, count in at_fault.items())
    message = (
        f"A prediction is missing in {counted(len(lost), 'row')} of {rows.sum():,}: {each}. The models are "
        "compared on the cases that they share. If the others differ, the results will not hold for them."
    )
    fix = (
        Fix("Leave out the model that lacks most", worst.columns, role="ignored")
        if len(models) > 1
        else dropping(lost)
    )
    columns = tuple(column for model in at_fault for column in model.columns)
    severity: Severity = "warning" if len(lost) > 0.02 * rows.sum() else "info"
    yield Finding("missing_predictions", severity, message, columns, first_rows(lost), fix)


def _repeated_ids(data: Dataset, rows: Mask) -> Iterator[Finding]:
    name = data.case_column or data.roles.identifier
    if name is None or (name == data.roles.group and not data.folds):
        return
    ids = data.frame[name]
    again: Indices
    if data.folds is None:
        again = np.flatnonzero(rows)[(ids[rows].duplicated() & ids[rows].notna()).to_numpy()]
        harm = (
            "Each counts as a further case, so the intervals are too narrow. If they are repeats of a "
            "cross-validation, give the fold role to the column of folds"
        )
    else:
        again, harm = data.folds.doubled, "They are in the same fold, so only the first of each is used"
    if len(again):
        message = f"'{name}' repeats an earlier ID in {counted(len(again), 'row')}. {harm}."
        yield Finding("repeated_ids", "warning", message, (name,), first_rows(again), dropping(again))


def _scale(data: Dataset, model: Predicted, rows: Mask) -> Iterator[Finding]:
    if isinstance(model.source, Mapping):
        totals = model.as_given(data.frame, data).sum(axis=1)
        wrong = np.flatnonzero(rows & (np.abs(totals - 1) > _LOOSE_SUM))
        are_percentages = len(wrong) > 0 and (np.abs(totals[wrong] / 100 - 1) <= _LOOSE_SUM).all()
        fault, meanwhile = "do not sum to 1", "Each row is divided by its sum"
    elif model.form(data) == "score":
        values = model.in_every_row(data)
        wrong = np.flatnonzero(rows & (np.abs(values - 0.5) > 0.5 + ROUNDING))
        are_percentages = np.nanmin(values) >= 0 and np.nanmax(values) <= 100 and len(wrong) > rows.sum() / 10
        fault, meanwhile = "lie outside 0 to 1", "They are judged as a score, which only ranks"
    else:
        return
    if not len(wrong):
        return
    count, columns = counted(len(wrong), "row"), model.columns
    if are_percentages:
        message = f"The probabilities of {model.name} look like percentages, in {count}. {meanwhile}."
        fix = Fix("Divide by 100", columns, mends=tuple(Mend("divide", column, "100") for column in columns))
        yield Finding("percentages", "warning", message, columns, first_rows(wrong), fix)
    else:
        message = f"The probabilities of {model.name} {fault} in {count}. {meanwhile}."
        is_rare = len(wrong) < rows.sum() / 10
        fix = dropping(wrong) if is_rare else Fix("Leave out this model", columns, role="ignored")
        yield Finding("not_probabilities", "warning", message, columns, first_rows(wrong), fix)


def _is_unknown_label(data: Dataset, model: Predicted) -> Mask:
    if model.form(data) != "label":
        return np.zeros(len(data.frame), bool)
    return np.asarray(lacking(model.in_every_row(data)) & is_known(data.frame[model.columns[0]]).to_numpy())


def _unknown_labels(data: Dataset, model: Predicted, rows: Mask) -> Iterator[Finding]:
    if not len(wrong := np.flatnonzero(rows & _is_unknown_label(data, model))):
        return
    (column,) = model.columns
    labels = as_labels(data.frame[column].iloc[wrong]).unique()
    message = (
        f"{model.name} predicts {quoted(labels, most=4)} in {counted(len(wrong), 'row')}, but the classes "
        f"are {quoted(data.classes)}. Those cases are set aside for every model, which spares {model.name} "
        "its mistakes."
    )
    nearest = {label: difflib.get_close_matches(label, data.classes, 1, 0.7) for label in labels[:20]}
    merges = tuple(Mend("merge", column, label, near[0]) for label, near in nearest.items() if near)
    fix = Fix("Merge with the nearest classes", (column,), mends=merges) if merges else dropping(wrong)
    yield Finding("unknown_labels", "warning", message, (column,), first_rows(wrong), fix)
