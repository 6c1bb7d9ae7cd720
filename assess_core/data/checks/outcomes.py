"""Whether the outcome is there, and often enough."""

from collections.abc import Iterator

import numpy as np

from assess_core.data.checks.finding import Finding, Severity, first_rows
from assess_core.data.columns import CategoricalColumn
from assess_core.data.dataset import Dataset
from assess_core.data.outcome import class_key, is_known, spelling_variants
from assess_core.wording import counted, quoted

_TOO_FEW = 10
_FEW = 30
_MOST_LEVELS = 50
_YES, _NO = {"yes", "true", "t", "1"}, {"no", "false", "f", "0"}


def too_few(data: Dataset) -> Iterator[Finding]:
    fewest = int(data.target.counts.min())
    if fewest >= _FEW:
        return
    severity: Severity = "error" if fewest < _TOO_FEW else "warning"
    effect = "too few to rank models" if fewest < _TOO_FEW else "so intervals will be wide"
    code = "few_events" if data.classes else "few_rows"
    message = f"The table has only {_scarcest(data)}, {effect}. Treat every figure as rough, or add rows."
    yield Finding(code, severity, message, (data.outcome,))


def too_wide(data: Dataset) -> Iterator[Finding]:
    columns = map(data.column, data.predictors)
    terms = sum(
        min(len(column.levels), _MOST_LEVELS) - 1 if isinstance(column, CategoricalColumn) else 1
        for column in columns
    )
    fewest = int(data.target.counts.min())
    if terms > 1 and fewest < 5 * terms:
        message = (
            f"There are {terms:,} coefficients to learn from only {_scarcest(data)}, so unpenalised models "
            "will overfit. The held-out figures will show by how much; ridge, lasso or fewer predictors may "
            "do better."
        )
        yield Finding(
            "many_predictors", "warning" if fewest < 2 * terms else "info", message, (data.outcome,)
        )


def imbalance(data: Dataset) -> Iterator[Finding]:
    counts = data.target.counts
    share = counts.min() / data.n_rows
    if share < 0.1 / len(counts):
        message = (
            f"Only {100 * share:.2g}% of the rows are '{data.classes[counts.argmin()]}', so a model that "
            "never predicts it can still have a low error rate. Judge by AUC or average precision, and "
            "choose the cut-off."
        )
        yield Finding("imbalance", "info", message, (data.outcome,))


def spellings(data: Dataset) -> Iterator[Finding]:
    if variants := spelling_variants(data.series(data.outcome).unique()):
        message = (
            f"In '{data.outcome}', {'; '.join(map(quoted, variants[:3]))} are taken as spellings of one "
            "class, which they would otherwise split."
        )
        yield Finding("outcome_spellings", "info", message, (data.outcome,))
    keys = {class_key(label): label for label in data.series(data.outcome).unique()}
    if len(keys) > 2 and keys.keys() <= _YES | _NO:
        alike = (quoted(label for key, label in keys.items() if key in side) for side in (_YES, _NO))
        codings = "; ".join(filter(None, alike))
        message = (
            f"'{data.outcome}' seems to have two classes in several codings ({codings}). "
            "Each coding counts as a class of its own, which makes every figure wrong. Use one in the file."
        )
        yield Finding("mixed_outcome_codes", "error", message, (data.outcome,))


def missing(data: Dataset) -> Iterator[Finding]:
    if not data.set_aside_rows:
        return
    rows = np.flatnonzero(~is_known(data.frame[data.outcome]))
    if len(rows):
        share = len(rows) / len(data.frame)
        message = (
            f"'{data.outcome}' is missing in {counted(len(rows), 'row')} ({100 * share:.3g}%), set aside. "
            "If such rows differ from the rest, the results will not hold for them."
        )
        severity: Severity = "warning" if share > 0.1 else "info"
        yield Finding("missing_outcome", severity, message, (data.outcome,), first_rows(rows))


def _scarcest(data: Dataset) -> str:
    counts = data.target.counts
    rows = counted(int(counts.min()), "row")
    return f"{rows} of class '{data.classes[counts.argmin()]}'" if data.classes else rows
