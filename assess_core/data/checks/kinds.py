"""Outcomes that would be misjudged as plain classes or numbers: counts, amounts and ordered grades."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.cells import as_numbers, is_number
from assess_core.data.arguments import PROPOSED
from assess_core.data.checks.finding import Finding, Fix
from assess_core.data.checks.outcomes import SKEWED, skewness
from assess_core.data.checks.strength import sample_rows
from assess_core.data.columns import NumericColumn, terms_in
from assess_core.data.dataset import Dataset
from assess_core.data.headings import in_words
from assess_core.outcomes import KINDS, Amount, Count, Kind, Ordinal
from assess_core.outcomes.orders import by_their_words, usual_order
from assess_core.wording import counted, percent

_NAMES_A_COUNT = re.compile(
    r"\b(n|nb|num|no|number|counts?|cnt|freq|frequency)\b|(claims|visits|cases|events|accidents|incidents|deaths)\b"
)
_NAMES_A_GRADE = re.compile(
    r"rating|grade|stage|severity|quality|satisf|sureness|likert|\b(stars|score|level)\b"
)
_NAMES_AN_EXPOSURE = re.compile(
    r"\bexpo(sure)?s?\b|(person|policy|patient|car|p) ?(years|months|days)|at risk"
)
_NAMES_A_SPAN = re.compile(
    r"\b(years|months|weeks|days|hours|duration|period|insured|holders|population|expected|service)\b"
)
_FEWEST_ROWS = 30
_MANY_ZEROS, _LARGEST_TYPICAL_COUNT = 0.1, 20
_RARE_TOP = 0.02
_MOST_GRADES, _FEWEST_GRADES_BY_EVIDENCE, _IN_STEP = 11, 4, 0.9
_MOST_COLUMNS = 50


def other_kind(data: Dataset) -> Iterator[Finding]:
    """It is applied where the kind was left to the values, and is otherwise a suggestion."""
    if data.n_rows < _FEWEST_ROWS:
        return
    if found := _as_a_rate(data):
        kind, evidence = found
        if kind != data.kind:
            yield _finding(data, kind, evidence)
    elif data.roles.exposure is None and (order := _as_grades(data)):
        yield _finding(data, Ordinal.kind, f"runs from '{order[0]}' to '{order[-1]}'", tuple(order))


def is_open(data: Dataset) -> bool:
    """Whether nobody has said what kind of outcome it is."""
    roles = data.roles
    is_said = roles.named_kind or roles.positive is not None or roles.horizon or data.grades
    return not is_said and data.target.event is None


def _finding(data: Dataset, kind: Kind, evidence: str, order: tuple[str, ...] = ()) -> Finding:
    name, label = data.outcome, KINDS[kind].label
    message = f"'{name}' {evidence}, so it may be better predicted as {label}."
    done = f"'{name}' {evidence}, so it is predicted as {label}." if data.asked.kind == PROPOSED else ""
    fix = Fix(f"Predict it as {label}", (), kind=kind, order=order)
    return Finding("outcome_kind", "info", message, (name,), fix=fix, done=done)


def _as_a_rate(data: Dataset) -> tuple[Kind, str] | None:
    column = data.series(data.outcome)
    if not is_number(column) or column.min() < 0:
        return None
    values, words = as_numbers(column), in_words(data.outcome)
    above = values[values > 0]
    zeros = 1 - len(above) / len(values)
    has_an_exposure = bool(data.roles.exposure or _exposure_of(data, values))
    is_whole = not (values % 1).any()
    is_named = bool(_NAMES_A_COUNT.search(words))
    if is_whole and (np.median(above) <= _LARGEST_TYPICAL_COUNT or is_named):
        looks_so = zeros and _thins_out(values) and not _NAMES_A_GRADE.search(words)
        if has_an_exposure or looks_so or (zeros and is_named):
            return Count.kind, f"holds whole numbers from {values.min():,.0f} to {values.max():,.0f}"
    elif zeros >= _MANY_ZEROS and skewness(above) > SKEWED:
        return Amount.kind, f"is zero in {percent(zeros)} of the rows and has a long upper tail"
    elif has_an_exposure and not (is_whole and data.roles.exposure):
        return Amount.kind, "is never negative and has an exposure"
    return None


def _thins_out(values: Floats) -> bool:
    """Codes of classes and points of a scale end with a value that is common. Counts end in a tail."""
    counts = np.unique(values, return_counts=True)[1]
    falls = (
        len(counts) > _MOST_GRADES or (np.diff(counts[counts.argmax() :]) < 3 * np.sqrt(counts[-1]) + 3).all()
    )
    return bool(falls and counts[-1] < _RARE_TOP * len(values) and skewness(values) > SKEWED / 2)


def _as_grades(data: Dataset) -> list[str] | None:
    column = data.series(data.outcome)
    is_named = bool(_NAMES_A_GRADE.search(in_words(data.outcome)))
    if not is_number(column):
        if order := by_their_words(data.classes):
            return order
        coded = usual_order(column, data.classes)
        if not coded or coded == sorted(coded):
            return None
        return coded if is_named or _follow_the_order(data, coded) else None
    distinct = np.unique(as_numbers(column))
    if len(distinct) > _MOST_GRADES or (np.diff(distinct) != 1).any() or distinct[0] % 1:
        return None
    order = [f"{each:.0f}" for each in distinct]
    return order if is_named or (data.classes and _follow_the_order(data, order)) else None


def _follow_the_order(data: Dataset, order: list[str]) -> bool:
    """Whether the classes lie in that order along the direction in which the predictors part them most."""
    if len(data.classes) < _FEWEST_GRADES_BY_EVIDENCE or not data.predictors:
        return False
    rows = sample_rows(data.target, len(data.predictors))
    terms = (term[rows] for name in data.predictors[:_MOST_COLUMNS] for term in terms_in(data.column(name)))
    standard = [(term - term.mean()) / term.std() for term in terms if np.ptp(term)]
    if not standard:
        return False
    by_class = pd.DataFrame(np.column_stack(standard)).groupby(data.target.codes[rows])
    means, sizes = by_class.mean().to_numpy(), by_class.size().to_numpy()
    direction = np.linalg.svd(means * np.sqrt(sizes)[:, None], full_matrices=False)[2][0]
    places = pd.Series(data.outcomes_in(pd.Series(order))).dropna().argsort()
    return bool(abs(np.corrcoef(pd.Series(means @ direction).rank(), places)[0, 1]) >= _IN_STEP)


def exposure(data: Dataset) -> Iterator[Finding]:
    if (name := _exposure_of(data, data.target.values)) is None:
        return
    message = f"'{name}' looks like the exposure, in step with which {data.outcome} grows."
    done = f"'{name}' is the exposure, so models learn {data.outcome} for each unit of it."
    if n_empty := int((data.column(name).values <= 0).sum()):
        message += f" It is zero or less in {counted(n_empty, 'row')}, which must first be left out."
    fix = Fix("Make it the exposure", (name,), role="exposure")
    yield Finding("exposure", "warning", message, (name,), fix=fix, done=done)


def possible_exposures(data: Dataset) -> list[str]:
    numbers = data.frame.drop(columns=data.outcome).select_dtypes("number")
    return [name for name in numbers.columns if name == data.roles.exposure or numbers[name].median() > 0]


def _exposure_of(data: Dataset, outcomes: Floats) -> str | None:
    """A column that is named as one, or a span of time or a size to which the outcome is in proportion."""
    named = {}
    for name in (name for name in data.own_predictors if name not in data.roles.keep):
        is_named = bool(_NAMES_AN_EXPOSURE.search(in_words(name)))
        is_a_span = bool(_NAMES_A_SPAN.search(in_words(name)))
        if not (is_named or is_a_span) or not isinstance(column := data.column(name), NumericColumn):
            continue
        usable = column.values > 0
        if usable.mean() < 0.9 or len(np.unique(column.values[usable])) < 3:
            continue
        slope, se = _elasticity(outcomes[usable], column.values[usable])
        # Claims fall short of proportion in real books, since a claim can end a policy.
        if (is_named and slope + 2 * se > 0.3) or (slope > 3 * se and abs(slope - 1) < max(0.2, 2 * se)):
            named[name] = is_named
    return max(named, key=named.__getitem__, default=None)


def _elasticity(outcomes: Floats, spans: Floats) -> tuple[float, float]:
    """The slope of the log mean on the log span, with its standard error."""
    design = np.column_stack([np.ones(len(spans)), np.log(spans) - np.log(spans).mean()])
    offset, weights = np.zeros(len(spans)), np.ones(len(spans))
    coefficients, slopes = Amount.of(outcomes, "", None, None).regression(design, offset, weights)
    return float(coefficients[1]), float(np.linalg.norm(slopes[:, 1]))
