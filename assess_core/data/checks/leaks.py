"""Columns that give the outcome away."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from assess_core.arrays import Indices, Mask
from assess_core.data.checks.finding import Finding, Severity, ignoring
from assess_core.data.checks.strength import in_words, sample_rows, strength
from assess_core.data.columns import CategoricalColumn, Column, as_label
from assess_core.data.dataset import Dataset
from assess_core.wording import quoted

_RESTATES = 0.998
_SUSPECT = {"binary": 0.96, "multiclass": 0.99, "numeric": 0.99}
_MOST_NAMED_SINGLY = 5
_CHANCE = 0.001
_IF_LATER = "If it is only known after the outcome, every model will look far better than it is."


def giveaways(data: Dataset) -> Iterator[Finding]:
    rows = sample_rows(data.target, len(data.predictors))
    strengths = {name: strength(data.column(name), data.target, rows) for name in data.predictors}
    ranked = sorted(strengths, key=lambda name: -strengths[name])
    leaks = [found for name in ranked if (found := _leak(data, data.column(name), rows, strengths[name]))]
    yield from leaks[:_MOST_NAMED_SINGLY]
    if rest := [finding.columns[0] for finding in leaks[_MOST_NAMED_SINGLY:]]:
        message = f"The outcome is also given away by {quoted(rest)}, with the same risk."
        yield Finding("leak_by_value", "warning", message, tuple(rest), fix=ignoring(*rest))
    if not leaks and len(ranked) >= 5:
        best, second = (strengths[name] for name in ranked[:2])
        if best >= (0.5 if data.classes else 0.8) and best >= 1.8 * second and _beyond_chance(data, best):
            message = (
                f"'{ranked[0]}' is far more predictive on its own than any other column: it gives "
                f"{in_words(best, data.target)}, and the next {in_words(second, data.target)}. That is fine "
                "if it is known when the prediction is made; if not, it flatters every model."
            )
            yield Finding("dominant_column", "info", message, (ranked[0],), fix=ignoring(ranked[0]))


def _leak(data: Dataset, column: Column, rows: Indices, value: float) -> Finding | None:
    name, values = column.name, column.values[rows]

    def finding(code: str, severity: Severity, evidence: str) -> Finding:
        return Finding(code, severity, f"'{name}' {evidence}. {_IF_LATER}", (name,), fix=ignoring(name))

    severity: Severity = "error" if value >= _RESTATES else "warning"
    if isinstance(column, CategoricalColumn):
        missing = values == (len(column.levels) - 1 if column.levels[-1] is None else -1)
    else:
        missing = np.isnan(values)
    for side, state in ((~missing, "is filled in"), (missing, "is missing")):
        if marks := _marked_class(data, rows, side):
            return finding("leak_by_missingness", severity, f"{state} {marks}")
    if value >= _SUSPECT[data.kind] and _beyond_chance(data, value):
        verb = "restates" if severity == "error" else "almost gives away"
        return finding(
            "leak_by_value", severity, f"{verb} the outcome: alone it gives {in_words(value, data.target)}"
        )
    # Such as an amount written off, which is zero unless the loan went bad.
    codes, distinct = pd.factorize(values[~missing])
    if len(distinct) > 1 and data.classes:
        usual = distinct[np.bincount(codes).argmax()]
        if marks := _marked_class(data, rows, ~missing & (values != usual)):
            label = column.levels[usual] if isinstance(column, CategoricalColumn) else as_label(usual)
            return finding("leak_by_value", "warning", f"is other than '{label}' {marks}")
    return None


def _marked_class(data: Dataset, rows: Indices, side: Mask) -> str | None:
    """Words for the class that `side` marks: it holds much of that class and next to nothing else."""
    if not data.classes or side.all() or not side.any():
        return None
    codes, n_classes = data.target.codes[rows], len(data.classes)
    sizes, inside = np.bincount(codes, minlength=n_classes), np.bincount(codes[side], minlength=n_classes)
    code = int((inside / sizes).argmax())
    own, others = int(inside[code]), int(inside.sum() - inside[code])
    share, n_others = own / sizes[code], len(rows) - int(sizes[code])
    # A group without events is commonplace, so the commonest class must be marked almost whole.
    enough = 0.9 if data.target.counts[code] > data.n_rows / 2 else 0.4
    if share < enough or others / n_others > 0.005 * share:
        return None
    if _log_choose(int(sizes[code]), own) + _log_choose(n_others, others) - _log_choose(
        len(rows), own + others
    ) > math.log(_CHANCE / len(data.predictors) / n_classes):
        return None
    rest = "almost no" if others else "no"
    return f"in {share:.0%} of the rows where {data.outcome} is '{data.classes[code]}', and in {rest} others"


def _beyond_chance(data: Dataset, value: float) -> bool:
    """Whether none of this many columns of noise would be likely to reach such a strength."""
    if not data.classes:
        z = math.atanh(min(value, 1 - 1e-9)) * math.sqrt(max(data.n_rows - 3, 0)) if data.n_rows > 8 else 0
    else:
        fewest = int(data.target.counts.min() if data.traits.has_event else np.median(data.target.counts))
        if value >= _RESTATES:
            return math.log(2 * len(data.predictors)) - _log_choose(data.n_rows, fewest) < math.log(
                10 * _CHANCE
            )
        z = value * math.sqrt(3 * fewest * (data.n_rows - fewest) / (data.n_rows + 1))
    return math.erfc(z / math.sqrt(2)) * len(data.predictors) < 10 * _CHANCE


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
