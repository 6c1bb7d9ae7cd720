"""Segments in which a model does worse: searched for in half of the rows, and confirmed in the other half."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import Ridge

from assess_core.arrays import Floats, Indices, Mask
from assess_core.bins import quantile_bins
from assess_core.data.columns import CategoricalColumn
from assess_core.data.dataset import Dataset
from assess_core.inference.estimates import estimate, interval_from
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS, mean_of
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.models.splines import Splines
from assess_core.preparation.encoding import Predictors, prepare

FEWEST_ROWS = 200
MOST_SEARCHED = 20_000
_MOST_CELLS, _MOST_COLUMNS = 30_000_000, 500
_MOST_SEGMENTS, _BEAM, _MOST_LEVELS, _BANDS = 3, 8, 20, 10
_SMALLEST, _SMALLEST_SHARE, _LARGEST_SHARE = 25, 0.02, 0.5
_ROWS_FOR_MAIN_EFFECTS, _MOST_CURVES = 5000, 50
_PROMISING_Z = 2.5
_WORTH_A_CONDITION = 1.1
_WORTH_A_WORD = 1.25
"""The least ratio of a segment's error to the one expected."""


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    """One of <=, > and =."""
    value: float
    """A bound, a level's code, or NaN for a missing number."""

    def holds(self, data: Dataset, rows: Indices) -> Mask:
        values = data.column(self.column).values[rows]
        if self.sign == "=":
            return np.isnan(values) if math.isnan(self.value) else np.asarray(values == self.value)
        return values <= self.value if self.sign == "<=" else values > self.value

    def text(self, data: Dataset) -> str:
        column = data.column(self.column)
        if self.sign == "=":
            level = column.levels[int(self.value)] if isinstance(column, CategoricalColumn) else None
            return f"{self.column} is {'missing' if level is None else level}"
        if data.frame[self.column].dtype.kind == "M":
            day = pd.Timestamp(self.value, unit="D").date()
            return f"{self.column} is {'up to' if self.sign == '<=' else 'after'} {day}"
        value = format(self.value, ".10g" if abs(float(self.value)) < 1e4 else ",.10g")  # It may be a year.
        return f"{self.column} is {'at most' if self.sign == '<=' else 'above'} {value}"


@remembered(1)
def weak_segments(sample: Sample, columns: tuple[str, ...], level: float) -> pd.DataFrame:
    """A row for each that was found: rows, share, error, lower, upper, expected, ratio and confirmed."""
    tested = sample.first
    data = sample.origin.plan.data
    rng = np.random.default_rng(sample.origin.plan.seed)
    losses, expected = _losses(sample, columns)
    is_searched = tested.folds(2) == 0
    searched = rng.permutation(np.flatnonzero(is_searched))
    fresh = np.flatnonzero(~is_searched)
    conditions = list(_conditions(data, columns[:_MOST_COLUMNS], tested.rows[searched[:MOST_SEARCHED]]))
    searched = searched[: min(MOST_SEARCHED, _MOST_CELLS // max(len(conditions), 1))]
    members = np.array([each.holds(data, tested.rows[searched]) for each in conditions], np.float32)
    candidates = (
        list(_search(members, (losses - expected)[searched], tested.shares[searched])) if conditions else []
    )
    rows = {}
    for places in candidates:
        inside = np.all([conditions[place].holds(data, tested.rows) for place in places], axis=0)
        if 1 < inside[fresh].sum() < len(fresh) - 1:
            figures = _confirmed(
                tested.take(fresh), losses[fresh], expected[fresh], inside[fresh], level, len(candidates)
            )
            name = " and ".join(conditions[place].text(data) for place in places)
            rows[name] = (int(inside.sum()), tested.mean(inside), *figures)
    names = ["rows", "share", "error", "lower", "upper", "expected", "ratio", "confirmed"]
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="segment", dtype="str"), names)


def loss_of(sample: Sample) -> MetricType:
    return METRICS[sample.outcome.practical_loss if sample.form == "number" else "brier"]


def _losses(sample: Sample, columns: Sequence[str]) -> tuple[Floats, Floats]:
    """Each row's loss, and what rows with such a prediction lose as a rule.

    Rows near even odds are bound to have a high Brier score, which is no weakness of the model.
    """
    tested, data = sample.first, sample.origin.plan.data
    if loss_of(sample).key == "mae":
        errors = np.abs(tested.predicted - tested.observed)
        return errors, np.zeros(len(errors))
    if tested.form == "number":
        chances = tested.predicted
        losses = tested.outcome.misfits(chances)
        implied = np.zeros(len(tested))
    elif (whole := sample.origin.held_out.first).predicted.ndim == 2:
        chances = whole.predicted
        losses, implied = whole.outcome.loss(chances), 1 - (chances**2).sum(axis=1)
        chances = chances.max(axis=1)
    else:
        chances, order = tested.predicted, pd.Series(tested.predicted).rank().to_numpy()
        if not sample.is_probability:
            chances = IsotonicRegression().fit_transform(order, tested.observed, sample_weight=tested.shares)
        losses = (chances - tested.observed) ** 2
        if not sample.origin.candidate.traits.is_linear:
            chances = _from_main_effects(data, columns, tested.rows, chances)
        implied = chances * (1 - chances)
    # Calibration that is off for all rows alike belongs to no segment.
    bands = quantile_bins(chances, _BANDS)
    excess = np.bincount(bands, tested.shares * (losses - implied)) / np.bincount(bands, tested.shares)
    return losses, implied + excess[bands]


def _from_main_effects(data: Dataset, columns: Sequence[str], rows: Indices, chances: Floats) -> Floats:
    """The chances without interactions. A flexible model learns to be unsure in a weak segment, which would
    otherwise excuse its errors there."""
    predictors = Predictors(tuple(map(data.column, columns)), data.n_rows)
    if predictors.width > _MOST_COLUMNS:
        return chances
    some = np.random.default_rng(0).permutation(len(rows))[:_ROWS_FOR_MAIN_EFFECTS]
    x = prepare(predictors, rows[some], rows[:0]).train
    splines = Splines.of(x, 0.5) if predictors.n_curves <= _MOST_CURVES else Splines({})
    line = Ridge().fit(splines.transform(x), logit(chances[some].clip(0.005, 0.995)))
    blocks = np.array_split(rows, len(rows) // MOST_SEARCHED + 1)
    encoded = (prepare(predictors, rows[some], block).predicted for block in blocks)
    return np.asarray(expit(np.concatenate([line.predict(splines.transform(each)) for each in encoded])))


def _conditions(data: Dataset, columns: Sequence[str], rows: Indices) -> Iterator[Condition]:
    for name in columns:
        values = data.column(name).values[rows]
        if isinstance(data.column(name), CategoricalColumn):
            common = pd.Series(values).value_counts().index[:_MOST_LEVELS]
            yield from (Condition(name, "=", code) for code in common)
            continue
        if np.isnan(values).any():
            yield Condition(name, "=", math.nan)
        if len(known := values[~np.isnan(values)]):
            cuts = np.quantile(known, np.arange(1, 10) / 10, method="lower")
            # Rounded to a hundredth or so of the spread, so that the words are short and still exact.
            decimals = 1 - math.floor(math.log10(np.ptp(cuts) / 3 or 1e-9))
            for cut in np.unique(np.where(cuts % 1, cuts.round(max(decimals, 0)), cuts)):
                yield from (Condition(name, sign, float(cut)) for sign in ("<=", ">"))


def _search(members: np.ndarray, excess: Floats, weights: Floats) -> Iterator[tuple[int, ...]]:
    """A beam search over one or two conditions. A segment's rows leave before the next is sought."""
    left, smallest = weights > 0, max(_SMALLEST, _SMALLEST_SHARE * len(excess))
    for _ in range(_MOST_SEGMENTS):
        terms = weights * (excess - np.average(excess[left], weights=weights[left])) * left
        singles, n = _z(members, terms, left, smallest, left.sum()), left.sum()
        best, places = singles.max(), [int(singles.argmax())]
        beam = np.argsort(-_z(members, terms, left, smallest, n, largest_share=0.9))[:_BEAM]
        pairs = np.array([_z(members, terms, left & (members[first] > 0), smallest, n) for first in beam])
        if pairs.max() > _WORTH_A_CONDITION * best:
            first, second = np.unravel_index(pairs.argmax(), pairs.shape)
            best, places = pairs.max(), [int(beam[first]), int(second)]
        if not best > _PROMISING_Z:
            return
        inside = members[places].min(axis=0) > 0
        if inside[~left].sum() > (~left).sum() / 2:  # It only widens what was found already.
            return
        yield tuple(places)
        left = left & ~inside


def _z(
    members: np.ndarray,
    terms: Floats,
    within: Mask,
    smallest: float,
    n: int,
    largest_share: float = _LARGEST_SHARE,
) -> Floats:
    """How far each condition's rows, among those `within`, stand above all n, in standard errors."""
    sizes, sums = (members @ np.column_stack([within, terms * within]).astype(np.float32)).T
    spread = np.sqrt(np.maximum(sizes * (1 - sizes / n), 1) * (terms @ terms) / n) + 1e-300
    return np.where((sizes >= smallest) & (sizes <= largest_share * n), sums / spread, 0)


def _confirmed(
    tested: Sample, losses: Floats, expected: Floats, inside: Mask, level: float, n_tests: int
) -> tuple[float, float, float, float, float, bool]:
    excess = losses - expected
    shares = [tested.shares * side / (tested.shares @ side) for side in (inside, ~inside)]
    means = [float(side @ excess) for side in shares]
    influences = shares[0] * (excess - means[0]) - shares[1] * (excess - means[1])
    gap = interval_from(tested, means[0] - means[1], influences, 1 - (1 - level) / n_tests)
    mean_loss = replace(METRICS["mae"], **mean_of(lambda *_: losses[inside]))
    error = estimate(tested.part(inside), mean_loss).interval(level)
    usual = error.estimate - gap.estimate
    ratio = error.estimate / usual if usual > 0 else math.nan
    return *error, usual, ratio, bool(gap.lower > 0 and not ratio < _WORTH_A_WORD)
