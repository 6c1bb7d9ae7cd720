"""A metric's spread from the influence of the tested rows, with each group or set of copies as one unit.

1. A row's influence is its weight times the metric's slope in that weight. For the AUC, that is its share of
   concordant pairs in its own split less the split's AUC, over its class's size (LeDell and others, 2015).
2. A unit's influences are summed, and divided by sqrt(1 - h) for its share h of its class (for a loss, of the
   weight). A class with one unit in a split takes its part from the spread between splits.
3. The variance is the sum of squares: half from single repeats, and half from each unit's mean over them.
4. The variation from refitting is added; see `ModelRun.noise_share`. A fixed score has none, nor has one
   test set. A segment has it in proportion to its share of the rows, which is its say in the fits.

The half in step 3 and the cap on the noise were chosen by simulation.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.inference.model_run import in_each_split
from assess_core.inference.spread import Spread
from assess_core.memory import remembered
from assess_core.metrics.influence import within_classes
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType

_TINY = 1e-300
"""All of a class's rows in a split may be censored."""
_SHARE_OF_ONE_REPEAT = 0.5
"""The mean over repeats hides how an unstable fit varies, and one repeat alone overstates it."""


@dataclass(frozen=True, eq=False)
class _Cells:
    """A cell is one unit in one split. The arrays follow the entries, or the cells."""

    of_entry: Indices | None
    """None where each entry is a cell."""
    unit: Indices
    split: Indices
    n_units: int

    def summed(self, terms: Floats) -> Floats:
        return terms if self.of_entry is None else np.bincount(self.of_entry, terms).astype(float)


def over_rows(sample: Sample, metric: MetricType) -> Spread | None:
    """For a metric that has an influence. None with fewer than two units."""
    if sample.n_units < 2:
        return None
    is_ranked_by_split = metric.ranks and not metric.is_pooled
    terms = _of_a_ranking(sample, metric) if is_ranked_by_split else _of_a_loss(sample, metric)
    spread, run = _spread(sample, terms), sample.run
    if metric.ranks:
        spread = replace(spread, scarce_units=float(sample.class_units[scarce_class(sample)]))
    if run is None or sample.splits is None or not run.candidate.is_refitted(run.plan.data):
        return spread
    own = spread
    if not metric.ranks and metric.shows_a_signal and metric.picks_winner:
        constant = _of_a_loss(_baseline(sample), metric.with_options(threshold=None))
        own = _spread(sample, terms - constant)
    say = sample.n_rows / run.held_out.n_rows
    return replace(spread, noise=say * run.noise_share * float(own.se**2))


def scarce_class(sample: Sample) -> int:
    """The rarer of two. Several classes can be told apart as long as two of them are common enough."""
    return int(np.argsort(-sample.class_rows, kind="stable")[:2][-1])


def mean_over_splits(sample: Sample, values: Floats) -> float:
    """Of each split's figure. NaN if none has one."""
    weights = split_weights(sample) * ~np.isnan(values)
    return float(weights @ np.nan_to_num(values) / weights.sum()) if weights.any() else math.nan


@remembered(1)
def split_weights(sample: Sample) -> Floats:
    """Every split counts the same. For a segment, each counts by the share of its rows that are in it."""
    if sample.splits is None:
        return np.ones(1)
    whole, n_splits = sample.origin.held_out, len(sample.origin.plan.splits)
    assert whole.splits is not None
    own = np.bincount(sample.splits, sample.row_weights, n_splits)
    if not sample.is_part:
        return np.asarray(own > 0, float)
    return np.asarray(own / np.maximum(np.bincount(whole.splits, whole.row_weights, n_splits), _TINY))


def is_pooled(sample: Sample, metric: MetricType) -> bool:
    """Whether the figure is computed once from all entries, and not in each split."""
    if sample.splits is None:
        return True
    layout = sample.origin.plan.splits.traits
    # Weights for censoring add up to the rows only over all splits together.
    has_plain_parts = layout.has_plain_parts and sample.outcome.weights is None
    return metric.is_pooled or not (metric.ranks or has_plain_parts)


@remembered(1)
def _baseline(sample: Sample) -> Sample:
    assert sample.baseline is not None
    return sample.predicting(sample.baseline, calls=None)


def _of_a_loss(sample: Sample, metric: MetricType) -> Floats:
    cells = _cells(sample)
    if not is_pooled(sample, metric):
        sample = _with_equal_splits(sample)
    assert metric.influence is not None
    influences = _with_the_weights_learnt(sample, metric, metric.influence(sample, metric.options))
    if sample.has_known_shares:
        influences = within_classes(sample, influences)
    shares = np.bincount(cells.unit, cells.summed(sample.shares))[cells.unit]
    return np.asarray(cells.summed(influences) / np.sqrt(1 - shares))


@remembered(1)
def _with_equal_splits(sample: Sample) -> Sample:
    """Weighted as the estimate is."""
    assert sample.splits is not None
    totals = np.bincount(sample.splits, sample.row_weights)[sample.splits]
    return sample.reweighted(sample.times * split_weights(sample)[sample.splits] / totals)


def _of_a_ranking(sample: Sample, metric: MetricType) -> Floats:
    """Rows are ranked within their own split, where a class that has only one unit shows no variation."""
    assert metric.influence is not None
    values = np.array([metric(sample)]) if sample.splits is None else in_each_split(sample, metric)
    defined = ~np.isnan(values)
    within = np.zeros(len(sample))
    for number, part in sample.by_split.items():
        if defined[number]:
            within[sample.entries_by_split[number]] = metric.influence(part, metric.options)
    count, weights = int(defined.sum()), split_weights(sample) * defined
    between = np.nan_to_num(values - mean_over_splits(sample, values)) * math.sqrt(count / max(count - 1, 1))
    cells, (stretch, unseen) = _cells(sample), _leverage(sample)
    says = weights / weights.sum()
    of_entries = within * stretch * (1 if sample.splits is None else says[sample.splits])
    of_entries = _with_the_weights_learnt(sample, metric, of_entries)
    return np.asarray(cells.summed(of_entries) + (between * says)[cells.split] * unseen)


def _with_the_weights_learnt(sample: Sample, metric: MetricType, influences: Floats) -> Floats:
    if metric.spans_the_follow_up:
        return influences
    return sample.outcome.with_the_weights_learnt(influences, sample.sampling_weights)


def _spread(sample: Sample, terms: Floats) -> Spread:
    cells = _cells(sample)
    by_unit = np.bincount(cells.unit, terms).astype(float)
    if len(terms) == cells.n_units:
        return Spread.of_units(by_unit, by_unit)
    splits = sample.origin.plan.splits
    repeats = splits.n_repeats if splits.traits.has_folds else len(splits)
    tested = len(splits.test.rows) / repeats / splits.n_rows
    # One repeat's variance, less what further repeats gain by testing other rows.
    singly = terms * math.sqrt(_SHARE_OF_ONE_REPEAT * (repeats * tested + 1 - tested))
    return Spread.of_units(np.concatenate([singly, by_unit * math.sqrt(1 - _SHARE_OF_ONE_REPEAT)]), by_unit)


@remembered(1)
def _cells(sample: Sample) -> _Cells:
    is_present = np.bincount(sample.units) > 0
    unit = sample.units if is_present.all() else is_present.cumsum()[sample.units] - 1
    split = np.zeros(len(unit), int) if sample.splits is None else sample.splits
    if sample.groups is None:
        return _Cells(None, unit, split, sample.n_units)
    keys, of_entry = np.unique(split * sample.n_units + unit, return_inverse=True)
    return _Cells(of_entry, keys % sample.n_units, keys // sample.n_units, sample.n_units)


@remembered(1)
def _leverage(sample: Sample) -> tuple[Floats, Floats]:
    """What centring takes from the influences, for each entry; and, for each cell, what it hides.

    A unit that holds a share h of its class loses that share of its variance, as DeLong's n - 1 allows for.
    """
    cells, codes = _cells(sample), sample.codes
    sampling = np.ones(len(sample)) if sample.row_weights is None else sample.row_weights
    weights = sample.outcome.weighted(sampling) * sample.outcome.bulk
    cell = np.arange(len(sample)) if cells.of_entry is None else cells.of_entry
    own, split = cell * sample.n_classes + codes, cells.split[cell]
    part = split * sample.n_classes + codes
    of_class = np.maximum(np.bincount(part, weights)[part], _TINY)
    shares = np.bincount(own, weights)[own] / of_class
    is_alone = shares > 1 - 1e-9
    # A class's part in a split's variance goes with the sum of its units' squared shares.
    squares = shares * weights / of_class
    hidden = (
        np.bincount(split, squares * is_alone)[cells.split]
        / np.maximum(np.bincount(split, squares), _TINY)[cells.split]
    )
    unseen = np.sqrt(hidden / np.bincount(cells.split)[cells.split])
    return 1 / np.sqrt(np.where(is_alone, 1, 1 - shares)), unseen
