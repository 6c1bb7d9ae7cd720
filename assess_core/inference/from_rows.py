"""A metric's spread from the influence of the tested rows, with each group or set of copies as one unit.

1. A row's influence is its weight times the metric's slope in that weight. For the AUC, that is its share of
   concordant pairs in its own split less the split's AUC, over its class's size (LeDell and others, 2015).
2. A unit's influences are summed, and divided by sqrt(1 - h) for its share h of its class (for a loss, of the
   weight). A class with one unit in a split takes its part from the spread between splits.
3. The variance is the sum of squares: half from single repeats, and half from each unit's mean over them.
4. The noise that the fits share is added; see `noise_share`. A fixed score has none, nor has one test set.

The half in step 3 and the cap on the noise were chosen by simulation.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.engine.plan import Plan
from assess_core.inference.held_out import HeldOut, yardstick
from assess_core.inference.spread import Spread
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType

_SHARE_OF_ONE_REPEAT = 0.5
"""The mean over repeats hides how an unstable fit varies, and one repeat alone overstates it."""
_MOST_NOISE = 2


@dataclass(frozen=True, eq=False)
class _Cells:
    """A cell is one unit in one split. The arrays follow the tested entries, or the cells."""

    of_entry: Indices
    unit: Indices
    split: Indices
    n_units: int


def over_rows(held_out: HeldOut, metric: MetricType) -> Spread | None:
    """For a metric that has an influence. None with fewer than two units."""
    plan = held_out.plan
    if _cells(plan).n_units < 2:
        return None
    terms = _of_a_ranking(held_out, metric) if metric.ranks else _of_a_loss(held_out, metric)
    spread = _spread(plan, terms)
    if len(plan.splits) == 1 or not held_out.candidate.is_refitted(plan.data):
        return spread
    if not metric.ranks and metric.shows_a_signal and metric.picks_winner:
        terms = terms - _of_a_loss(yardstick(held_out.plan), replace(metric, threshold=None, thresholds=()))
    return replace(spread, noise=noise_share(held_out) * float(_spread(plan, terms).se ** 2))


@remembered(1)
def noise_share(held_out: HeldOut) -> float:
    """How much of a fit's pattern is noise: the share of its apparent skill that held-out rows take back.

    A row that trains one fit and tests another enters the estimate twice, and its influence counts it once.
    What is left out is this share of the variance that the model adds to a constant prediction's.
    """
    data = held_out.plan.data
    if not held_out.candidate.is_fitted:
        return _noise_share_by_signal(held_out)
    if data.classes and held_out.plan.splits.traits.has_curves:
        apparent, values = held_out.apparent_value(METRICS["auc"]), held_out.per_split(METRICS["auc"])
        skill, lost = apparent - 0.5, apparent - float(values[~np.isnan(values)].mean())
    else:
        loss = METRICS["brier"]
        apparent = held_out.apparent_value(loss) if data.classes else loss(held_out.apparent)
        # Noise costs a squared loss twice: it flatters the fit, and it harms the prediction.
        skill, lost = (
            2 * (loss(yardstick(held_out.plan).apparent) - apparent),
            loss(held_out.pooled) - apparent,
        )
    if math.isnan(lost):
        return 1
    return float(np.clip(lost / skill, 0, _MOST_NOISE)) if skill > 0 else _MOST_NOISE * (lost > 0)


def _noise_share_by_signal(held_out: HeldOut) -> float:
    """A fit made elsewhere has no apparent figure. The weaker its signal, the more of it is noise."""
    sample, plan = held_out.pooled, held_out.plan
    observed, predicted = plan.data.target.perfect[plan.splits.test.rows], sample.predicted
    x, y = (values - values.mean(axis=0) for values in (predicted, observed))
    correlation = (x * y).sum() / (np.sqrt((x**2).sum() * (y**2).sum()) or 1)
    z = max(float(correlation), 0) * math.sqrt(_cells(plan).n_units)
    return 0.1 + 0.8 / (1 + (z / 3) ** 2)


def _of_a_loss(held_out: HeldOut, metric: MetricType) -> Floats:
    plan, sample = held_out.plan, held_out.pooled
    if not (metric.is_pooled or plan.splits.traits.pools_rows):
        # As in the estimate, every split counts the same.
        sample, owners = held_out.every_test, plan.splits.test.owners
        sample = sample.reweighted(1 / np.bincount(owners, sample.shares)[owners])
    cells = _cells(plan)
    shares = np.bincount(cells.unit[cells.of_entry], sample.shares)[cells.unit]
    return np.bincount(cells.of_entry, _influence(held_out, metric, sample)) / np.sqrt(1 - shares)


def _of_a_ranking(held_out: HeldOut, metric: MetricType) -> Floats:
    """Rows are ranked within their own split, where a class that has only one unit shows no variation."""
    cells, (stretch, unseen), values = (
        _cells(held_out.plan),
        _leverage(held_out.plan),
        held_out.per_split(metric),
    )
    defined = ~np.isnan(values)
    within = np.concatenate(
        [
            _influence(held_out, metric, test) if is_defined else np.zeros(len(test.observed))
            for test, is_defined in zip(held_out.tests, defined, strict=True)
        ]
    )
    count = int(defined.sum())
    between = np.nan_to_num(values - values[defined].mean()) * math.sqrt(count / max(count - 1, 1))
    return np.asarray(
        (np.bincount(cells.of_entry, within * stretch) + (between * unseen)[cells.split]) / count
    )


def _influence(held_out: HeldOut, metric: MetricType, sample: Sample) -> Floats:
    assert metric.influence is not None
    return metric.influence(sample, held_out.oriented(metric))


def _spread(plan: Plan, terms: Floats) -> Spread:
    cells, splits = _cells(plan), plan.splits
    by_unit = np.bincount(cells.unit, terms).astype(float)
    if len(terms) == cells.n_units:
        return Spread.of_units(by_unit, by_unit)
    repeats = splits.n_repeats if splits.traits.has_folds else len(splits)
    tested = len(splits.test.rows) / repeats / splits.n_rows
    # One repeat's variance, less what further repeats gain by testing other rows.
    singly = terms * math.sqrt(_SHARE_OF_ONE_REPEAT * (repeats * tested + 1 - tested))
    return Spread.of_units(np.concatenate([singly, by_unit * math.sqrt(1 - _SHARE_OF_ONE_REPEAT)]), by_unit)


@remembered(1)
def _cells(plan: Plan) -> _Cells:
    tests, units = plan.splits.test, plan.data.units
    labels = tests.rows if units is None else units[tests.rows]
    unit = (np.bincount(labels) > 0).cumsum()[labels] - 1
    n_units = int(unit.max()) + 1
    if units is None:
        return _Cells(np.arange(len(unit)), unit, tests.owners, n_units)
    keys, of_entry = np.unique(tests.owners * n_units + unit, return_inverse=True)
    return _Cells(of_entry, keys % n_units, keys // n_units, n_units)


@remembered(1)
def _leverage(plan: Plan) -> tuple[Floats, Floats]:
    """What centring takes from the influences, for each entry; and, for each split's cells, what it hides.

    A unit that holds a share h of its class loses that share of its variance, as DeLong's n - 1 allows for.
    """
    data, tests, cells = plan.data, plan.splits.test, _cells(plan)
    codes, n_classes = data.target.codes[tests.rows], len(data.classes)
    weights = None if data.weights is None else data.weights[tests.rows]
    own, part = cells.of_entry * n_classes + codes, tests.owners * n_classes + codes
    shares = np.bincount(own, weights)[own] / np.bincount(part, weights)[part]
    is_alone = shares > 1 - 1e-9
    # A class's part in a split's variance goes with the sum of its units' squared shares.
    parts = shares * (1 if weights is None else weights) / np.bincount(part, weights)[part]
    hidden = np.bincount(tests.owners, parts * is_alone) / np.bincount(tests.owners, parts)
    return 1 / np.sqrt(np.where(is_alone, 1, 1 - shares)), np.sqrt(hidden / np.bincount(cells.split))
