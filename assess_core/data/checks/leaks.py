"""Columns that give the outcome away."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from assess_core.arrays import Indices, Mask
from assess_core.cells import as_label
from assess_core.data.checks.finding import Finding, Severity, ignoring, known_in_time
from assess_core.data.checks.strength import CHANCE, as_recorded, auc, beyond_chance, sample_rows, strengths
from assess_core.data.columns import CategoricalColumn, Column, is_free_text
from assess_core.data.dataset import Dataset
from assess_core.data.series import series_columns
from assess_core.outcomes import Prediction
from assess_core.outcomes.association import RESTATES, log_choose
from assess_core.wording import percent, quoted
from assess_core.words import is_a_phrase

_GAPS, _VALUES = (10, 0.1), (30, 0.25)
"""How much likelier a mark must be in its class, and the share that one without exceptions must hold."""
_MOST_NAMED_SINGLY = 5
_MOST_WORDS = 500
_IF_LATER = "If it is only known after the outcome, every model will look far better than it is."


def giveaways(data: Dataset) -> Iterator[Finding]:
    data = as_recorded(data)
    rows, strength = sample_rows(data.target, len(data.predictors)), strengths(data)
    ranked = list(strength)
    best, second, *_ = *strength.values(), 0, 0
    stands_alone = len(ranked) > 1 and 3 * (1 - best) <= 1 - second
    bars, found = data.target.leak_strengths, dict[tuple[str, ...], tuple[Finding, float]]()
    # What names a series, such as the shop, is known before any of its outcomes.
    for name in (name for name in ranked if name not in (series_columns(data) or ())):
        bar = bars.suspect_alone if stands_alone and name == ranked[0] else bars.suspect
        if (leak := _leak(data, data.column(name), rows, strength[name], bar)) and leak.columns not in found:
            found[leak.columns] = leak, strength[name]
    # Where many columns each mark a class by some of their values, the classes are simply easy to tell.
    marking = [
        each for each, value in found.values() if each.code == "leak_by_value" and value < bars.suspect
    ]
    leaks = [each for each, _ in found.values() if len(marking) < 4 or each not in marking]
    yield from leaks[:_MOST_NAMED_SINGLY]
    if rest := [finding.columns[0] for finding in leaks[_MOST_NAMED_SINGLY:]]:
        message = f"The outcome is also given away by {quoted(rest)}, with the same risk."
        yield Finding(
            "leak_by_value",
            "warning",
            message,
            tuple(rest),
            fix=ignoring(*rest),
            question=known_in_time(*rest),
        )
    is_dominant = best >= max(bars.dominant, 1.8 * second)
    if not leaks and len(ranked) >= 5 and is_dominant and beyond_chance(data, best):
        first, next_best = map(data.target.strength_words, (best, second))
        message = (
            f"'{ranked[0]}' is far more predictive on its own than any other column: it gives "
            f"{first}, and the next {next_best}. That is fine "
            "if it is known when the prediction is made; if not, it flatters every model."
        )
        yield Finding("dominant_column", "info", message, (ranked[0],), fix=ignoring(ranked[0]))


def _leak(data: Dataset, column: Column, rows: Indices, value: float, bar: float) -> Finding | None:
    name, values, has_classes = column.name, column.values[rows], data.target.offers(Prediction.CLASSES)

    def finding(code: str, severity: Severity, evidence: str) -> Finding:
        message = f"'{name}' {evidence}. {_IF_LATER}"
        # Whatever is wrong with a part of a date is wrong with the date.
        source = data.sources_of([name])[0]
        fix, question = ignoring(source), known_in_time(source)
        return Finding(code, severity, message, (source,), fix=fix, question=question)

    severity: Severity = "error" if value >= RESTATES else "warning"
    missing = (values == column.n_labels) if isinstance(column, CategoricalColumn) else np.isnan(values)
    # The smaller side says it more plainly.
    sides = {"has a value": ~missing, "is missing": missing}
    for state, side in sorted(sides.items(), key=lambda each: each[1].sum()):
        marks = _marked_class(data, rows, side, *_GAPS) if has_classes else _marked_numbers(data, rows, side)
        if marks:
            return finding("leak_by_missingness", severity, f"{state} {marks}")
    if value >= bar and beyond_chance(data, value):
        verb = "restates" if severity == "error" else "almost gives away"
        return finding(
            "leak_by_value",
            severity,
            f"{verb} the outcome: alone it gives {data.target.strength_words(value)}",
        )
    fewest = _VALUES[1] * np.bincount(data.target.codes[rows]).min()
    sets = itertools.chain(
        _telling_values(column, values, missing, fewest), _telling_words(column, values, fewest)
    )
    for state, side in sets if has_classes else ():
        if marks := _marked_class(data, rows, side, *_VALUES):
            return finding("leak_by_value", "warning", f"{state} {marks}")
    return None


def _telling_values(
    column: Column, values: np.ndarray, missing: Mask, fewest: float
) -> Iterator[tuple[str, Mask]]:
    """Sets of rows that a column picks out without a look at the outcome."""
    codes, distinct = pd.factorize(np.where(missing, np.nan, values))
    counts = np.bincount(codes + 1)[1:]
    if len(distinct) < 2 or is_free_text(column):
        return
    is_category, commonest = isinstance(column, CategoricalColumn), np.argsort(-counts)[:10]

    def label(code: int) -> str | None:
        return (
            column.levels[int(distinct[code])]
            if isinstance(column, CategoricalColumn)
            else as_label(distinct[code])
        )

    # Such as an amount written off, which is zero unless the loan went bad.
    yield f"is other than '{label(commonest[0])}'", ~missing & (codes != commonest[0])
    for code in commonest[counts[commonest] >= fewest]:
        yield f"is '{label(code)}'", codes == code
    if is_category:
        yield "has one of its rare values", ~missing & (counts[codes] < counts.max() / 5)


def _telling_words(column: Column, values: np.ndarray, fewest: float) -> Iterator[tuple[str, Mask]]:
    """The rows that have each of a free text's commonest words, such as 'refunded'."""
    if not (isinstance(column, CategoricalColumn) and is_free_text(column)):
        return
    presence = column.bag.presence[values].tocsc()
    counts = presence.sum(axis=0).A1
    common = (place for place in np.argsort(-counts, kind="stable") if counts[place] >= fewest)
    for place in itertools.islice(common, _MOST_WORDS):
        if is_a_phrase(piece := column.bag.pieces[place]):
            yield (
                f"has the words '{piece}'" if " " in piece else f"has the word '{piece}'",
                presence[:, place].toarray().ravel() > 0,
            )


def _marked_class(data: Dataset, rows: Indices, side: Mask, ratio: float, least: float) -> str | None:
    """Words for the class that `side` marks, if it marks any."""
    if side.all() or not side.any():
        return None
    codes, n_classes = data.target.codes[rows], data.target.n_strata
    sizes, inside = np.bincount(codes, minlength=n_classes), np.bincount(codes[side], minlength=n_classes)
    code = int((inside / sizes).argmax())
    own, others = int(inside[code]), int(inside.sum() - inside[code])
    share, n_others = own / sizes[code], len(rows) - int(sizes[code])
    # A group with few events is commonplace, so the commonest class must be marked almost whole.
    is_commonest = data.target.counts[code] > data.n_rows / 2
    is_strong = share >= (0.85 if is_commonest else 0.3) and others / n_others <= share / ratio
    is_unfailing = not others and share >= least and (not is_commonest or (ratio, least) == _GAPS)
    if data.target.may_be_obvious and share < 0.4:
        return None
    log_chance = (
        log_choose(int(sizes[code]), own) + log_choose(n_others, others) - log_choose(len(rows), own + others)
    )
    if not (is_strong or is_unfailing) or log_chance > math.log(CHANCE / len(data.predictors) / n_classes):
        return None
    rest = f"{percent(others / n_others)} of the" if others else "no"
    return f"in {share:.0%} of the rows where {data.target.strata_names[code]}, and in {rest} others"


def _marked_numbers(data: Dataset, rows: Indices, side: Mask) -> str | None:
    if min(side.sum(), (~side).sum()) < max(15, 0.05 * len(rows)):
        return None
    outcome = data.target.values[rows]
    higher = auc(outcome[side], outcome[~side])
    if max(higher, 1 - higher) < 0.9:
        return None
    how = "high" if higher > 0.5 else "low"
    return f"where {data.outcome} is {how}, and seldom elsewhere (AUC {max(higher, 1 - higher):.2f})"
