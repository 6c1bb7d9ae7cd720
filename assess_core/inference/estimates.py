"""`estimate`: one metric on one sample, with its interval. Every figure that has one comes from here."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from assess_core.arrays import Floats
from assess_core.bins import members_of
from assess_core.errors import InputError
from assess_core.inference import spread as spreads
from assess_core.inference.from_rows import is_pooled, mean_over_splits, over_rows, scarce_class
from assess_core.inference.intervals import (
    Interval,
    interval_within,
    logit_interval,
    rule_of_three,
    skewed_interval,
    smirnov_stretch,
    t_quantile,
    wilson_interval,
)
from assess_core.inference.model_run import form_obstacle, in_each_split, oriented
from assess_core.inference.spread import Spread
from assess_core.memory import remembered
from assess_core.metrics.auc_variance import bootstrap_aucs, delong_deviations, hanley_mcneil_se
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.outcomes import Prediction
from assess_core.resampling.layouts import SHARED_TRAINING
from assess_core.resampling.units import Units
from assess_core.wording import decimals_for, unknown

AUC_METHODS = {
    "logit": "DeLong's variance on the logit scale",
    "delong": "DeLong's variance",
    "hanley_mcneil": "Hanley and McNeil's variance, with DeLong's for differences",
    "bootstrap": "a stratified bootstrap of the test rows",
}
AUC_RESAMPLES = 2000
ROUNDING = 1e-12
FEWEST_ROWS, FEWEST_OF_A_CLASS = 20, 10
_FEWEST_FOR_PLAIN_LIMITS = 200
"""Of each class. With fewer, limits that are symmetric about a high AUC cover it too seldom."""
_FEWEST_FOR_A_NORMAL_QUANTILE = 40
"""Of each class. With fewer, DeLong's variance is itself unsure."""
_ESTIMATES_KEPT = 16
_MOST_DECIMALS_OF_A_SHARE = 4


@dataclass(frozen=True, eq=False)
class Estimate:
    metric: MetricType
    value: float = math.nan
    spread: Spread | None = None
    """None where no interval can be given."""
    note: str | None = None
    """Why the value or its interval is missing, or what to beware of; it follows the model's name."""
    method: str | None = None
    """A key of AUC_METHODS; None where the splits decide."""
    own_se: float | None = None
    """Stands in for the spread in the model's own interval, but not in differences."""
    n_rows: float = math.inf
    """That it rests on. For a ranking, as many as two equal classes would need."""
    n_units: float = math.inf
    """The same, with a group or a set of copies counted as one."""
    share_of_rows: float | None = None
    """The share of them that are in its denominator, for a rate."""
    is_binomial: bool = False
    """Whether it is a plain count of independent rows, for which Wilson's interval is all that is needed."""
    has_a_long_tail: bool = False
    """Whether a few rows, such as the heaviest or the top-ranked, decide much of a ranking's figure."""
    recount: "Estimate | None" = None
    """Beside cross-fitted calls, the figure at the threshold that will be used."""

    @property
    def se(self) -> float:
        if self.spread is None:
            return math.nan
        return float(self.spread.se) if self.own_se is None else self.own_se

    def interval(self, level: float) -> Interval:
        if self.spread is None:
            return Interval(self.value)
        own = Interval(self.value, *self._limits(self.spread, level))
        # The folds' thresholds can lie some way from the one that will be used.
        return own.reaching(self.recount.interval(level)) if self.recount else own

    def decimals(self, level: float = 0.95) -> int:
        """Those that its interval supports."""
        supported = decimals_for(*self.interval(level)[1:])
        is_bounded = math.isfinite(self.metric.high - self.metric.low)
        return min(supported, _MOST_DECIMALS_OF_A_SHARE) if is_bounded else supported

    @property
    def _one_row(self) -> float:
        """1/events + 1/others: what a row of each class can move a ranking by, though no row seen did."""
        return 4 / self.n_rows

    def _limits(self, spread: Spread, level: float) -> tuple[float, float]:
        value, low, high = self.value, self.metric.low, self.metric.high
        if self.is_binomial and self.share_of_rows:
            return wilson_interval(value, self.n_rows * self.share_of_rows, level)
        half_width = t_quantile(spread.df, level) * self.se
        varies = half_width > ROUNDING
        if self.method in ("delong", "hanley_mcneil") and varies:
            return max(value - half_width, low), min(value + half_width, high)
        if not math.isfinite(high - low):
            return skewed_interval(value, self.se, spread, level, low, high)
        within = logit_interval if self.method == "logit" else interval_within
        lower, upper = within(value, half_width * varies, low, high)
        if self.has_a_long_tail:
            se = math.hypot(self.se, self._one_row * (high - low) / 2)
            ends = skewed_interval(value, se, spread, level, low, high)
            lower, upper = min(lower, ends[0]), max(upper, ends[1])
        if self.metric.is_widest_gap:
            # The luckiest threshold has also shed a row of each class from the variance.
            reach = t_quantile(spread.df, level) * math.hypot(self.se, self._one_row)
            lower = min(lower, max(value - smirnov_stretch(level) * reach, low))
        # Groups that differ at all have had their say in the variance.
        n_rows = max((self.n_rows if varies else self.n_units) * (self.share_of_rows or 1), 1)
        if self.share_of_rows is not None:
            # Among few rows the variance is itself a poor guess, and Wilson's interval needs none.
            ends = wilson_interval(value, n_rows, level)
            lower, upper = min(lower, ends[0]), max(upper, ends[1])
        # A few rows cannot show a figure to be closer than this to either end of its range.
        closest = rule_of_three(n_rows, level) * (high - low)
        return min(lower, high - closest), max(upper, low + closest)


@remembered(_ESTIMATES_KEPT)
def estimate(sample: Sample, metric: MetricType, method: str | None = None) -> Estimate:
    """For the held-out rows of a run, any part of them, or new rows that one model predicted."""
    if reason := metric_obstacle(sample, metric):
        return Estimate(metric, note=reason)
    own = oriented(sample, metric)
    method = checked_method(sample, metric, method)
    found = _across_splits(sample, own) if sample.splits is not None else _of_one_fit(sample, own, method)
    found = replace(found, metric=metric, method=method, **_rows_behind(sample, metric))
    if math.isnan(found.value):
        cause = "a class is absent from the test rows" if metric.ranks else "the test rows do not vary"
        return Estimate(metric, note=f"has no {metric.noun}, since {metric.undefined or cause}")
    if found.spread is None:
        return replace(found, note="has no interval, since too few test rows or splits can be scored")
    if metric.unseen_variance and not _is_the_baseline(sample):
        unseen = metric.unseen_variance(sample, own.options)
        found = replace(found, spread=replace(found.spread, unseen=unseen))
    if metric.share_of_rows and (share := metric.share_of_rows(sample, own.options)) is not None:
        found = _as_a_rate(found, sample, share)
    if metric.ranks and (metric.is_pooled or _is_uneven_within_a_class(sample)):
        found = replace(found, has_a_long_tail=True)
    if metric.counts_calls and sample.recounted is not None:
        found = replace(found, recount=estimate(sample.as_recounted, metric))
    is_perfect = math.isclose(found.value, metric.high if metric.higher_is_better else metric.low)
    if found.se < ROUNDING and is_perfect and not _is_the_baseline(sample):
        note = (
            "is perfect on the test rows. Its variance of zero says nothing about new rows, so the interval "
            "is only a rough bound from their number"
        )
        return replace(found, note=note)
    return found


def interval_from(sample: Sample, value: float, influences: Floats, level: float) -> Interval:
    """For a figure of one fit's rows that is no metric, such as the height of a curve."""
    figure = replace(METRICS["bias"], influence=lambda *_: influences)
    return Estimate(figure, value, over_rows(sample, figure)).interval(level)


def shortage(sample: Sample) -> str:
    """What the sample has, where that is too few rows to conclude from, to pool or to recalibrate on."""
    counts = sample.class_rows
    scarce = scarce_class(sample)
    of_the_class = sample.outcome.of_stratum(scarce)
    if of_the_class and counts[scarce] < FEWEST_OF_A_CLASS:
        how_many = f"under {FEWEST_OF_A_CLASS}" if counts[scarce] else "no"
        return f"{how_many} rows{of_the_class}"
    return f"under {FEWEST_ROWS} rows" if sample.n_rows < FEWEST_ROWS else ""


def auc_methods(sample: Sample, metric: MetricType) -> list[str]:
    """For the AUC of one test set, from the default. DeLong's takes groups, copies and weights."""
    if not (metric.is_concordance and sample.splits is None and sample.outcome.offers(Prediction.RISK)):
        return []
    is_large = sample.class_units.min() >= _FEWEST_FOR_PLAIN_LIMITS
    delong = ["delong", "logit"] if is_large else ["logit", "delong"]
    return [*delong, "hanley_mcneil", "bootstrap"] if _has_plain_rows(sample) else delong


def checked_method(sample: Sample, metric: MetricType, method: str | None) -> str | None:
    """The AUC method in force; None where the splits decide."""
    methods = auc_methods(sample, metric)
    if method is not None and method not in AUC_METHODS:
        raise InputError(unknown("interval method", method, AUC_METHODS))
    if method is not None and not methods:
        raise InputError(f"'{method}' is only for the AUC of one test set with two classes. Leave it out.")
    if method is not None and method not in methods:
        raise InputError(f"'{method}' takes no groups, copied rows or weights. Use 'delong', which does.")
    return method or next(iter(methods), None)


def uses_influence(sample: Sample, metric: MetricType) -> bool:
    """Periods and resamples differ by more than their rows, but a segment is too small to show that."""
    if metric.influence is None or sample.splits is None:
        return metric.influence is not None
    layout = sample.origin.plan.splits.traits
    return layout.varies_by_rows or sample.is_part or layout.tests_pairs


def from_splits(sample: Sample, metric: MetricType, values: Floats) -> Estimate:
    """From a figure for each split."""
    plan = sample.origin.plan
    spread = spreads.over_splits(values, plan.splits)
    if spread and plan.splits.stratified and metric.depends_on_prevalence and not sample.has_known_shares:
        hidden = spreads.prevalence_deviations(metric, sample, Units.of(plan.data))
        spread = replace(spread, deviations=np.concatenate([spread.deviations, hidden]))
    return Estimate(metric, mean_over_splits(sample, values), spread, **_rows_behind(sample, metric))


def metric_obstacle(sample: Sample, metric: MetricType) -> str | None:
    """Why such a sample has no such figure, to follow the model's name."""
    if (reason := form_obstacle(sample, metric)) or not metric.ranks or sample.splits is None:
        return reason
    layout = sample.origin.plan.splits.traits
    can_rank = layout.has_curves or (layout.tests_pairs and metric.is_concordance)
    return None if can_rank else f"has no {metric.noun}, since rows scored by different fits cannot be ranked"


def _across_splits(sample: Sample, metric: MetricType) -> Estimate:
    layout = sample.origin.plan.splits.traits
    if layout.tests_pairs and metric.ranks:
        return _from_pairs(sample, metric)
    if not layout.has_curves:
        return _of_one_fit(sample, metric, None)
    # A constant varies from split to split, which must give it neither a slope nor an order.
    if _is_the_baseline(sample) and metric.target is not None and math.isnan(metric(_constant(sample))):
        return Estimate(metric)
    if _is_the_baseline(sample) and metric.ranks and metric.is_pooled:
        sample = _constant(sample)
    assert sample.splits is not None
    if is_pooled(sample, metric):
        value = metric(sample)
    else:
        value = mean_over_splits(sample, in_each_split(sample, metric))
    if math.isnan(value):
        return Estimate(metric)
    if uses_influence(sample, metric):
        return Estimate(metric, value, over_rows(sample, metric))
    if metric.is_pooled and metric.influence and not layout.draws_with_replacement:
        # What each split's errors make of the pooled figure.
        sums = np.bincount(sample.splits, metric.influence(sample, metric.options))
        values = np.asarray(value + len(sums) * sums)
    else:
        values = in_each_split(sample, metric)
    return replace(from_splits(sample, metric, values), value=value)


def _from_pairs(sample: Sample, metric: MetricType) -> Estimate:
    values = in_each_split(sample, metric)
    assert sample.splits is not None
    pairs = sample.take(~np.isnan(values)[sample.splits])
    if not len(pairs):
        return Estimate(metric)
    values = values[~np.isnan(values)]
    of_rows = pairs.outcome.weighted(pairs.row_weights)
    weights = np.ones(len(values)) if of_rows is None else of_rows.reshape(-1, 2).prod(axis=1)
    return Estimate(
        metric, float(np.average(values, weights=weights)), spreads.over_pairs(values, weights, pairs)
    )


def _of_one_fit(sample: Sample, metric: MetricType, method: str | None) -> Estimate:
    """Or of fits that each test so few rows that their errors are pooled."""
    value, seed = metric(sample), sample.run.plan.seed if sample.run else 0
    if math.isnan(value) or (metric.ranks and 1 in sample.class_rows):
        return Estimate(metric, value)
    is_small = method == "logit" and sample.class_units.min() < _FEWEST_FOR_A_NORMAL_QUANTILE
    if metric.influence and (is_small or not (method and _has_plain_rows(sample))):
        return Estimate(metric, value, over_rows(sample, metric))
    if method is None:
        return Estimate(metric, value, _by_bootstrap(sample, metric, seed))
    scale = metric.high - metric.low
    if method == "bootstrap":
        aucs = bootstrap_aucs(sample, AUC_RESAMPLES, np.random.default_rng(seed))
        return Estimate(metric, value, Spread(scale * spreads.centred(aucs, 1), math.inf))
    spread, roc = Spread(scale * delong_deviations(sample), math.inf), sample.roc()
    own_se = scale * hanley_mcneil_se(roc.auc, roc.events.sum(), roc.others.sum())
    return Estimate(metric, value, spread, own_se=own_se if method == "hanley_mcneil" else None)


def _by_bootstrap(sample: Sample, metric: MetricType, seed: int) -> Spread | None:
    def of_resample(counts: Floats) -> float:
        return metric(sample.reweighted(counts))

    units = sample.groups if sample.splits is None else sample.units
    spread = spreads.over_resamples(of_resample, len(sample), units, spreads.resamples_for(len(sample)), seed)
    if spread and sample.splits is not None:
        return replace(spread, deviations=spread.deviations * math.sqrt(SHARED_TRAINING))
    return spread


def _as_a_rate(found: Estimate, sample: Sample, share: float) -> Estimate:
    """Rows of uneven weight count for fewer (Kish 1965)."""
    # Weights for censoring leave a share of all rows nearly as firm as it was.
    if sample.row_weights is not None or (sample.is_uneven and share < 1):
        share /= sample.n_rows * float(sample.shares**2 @ sample.times)
    is_binomial = found.metric.is_proportion and sample.splits is None and _has_plain_rows(sample)
    return replace(found, share_of_rows=share, is_binomial=is_binomial)


def _rows_behind(sample: Sample, metric: MetricType) -> dict[str, Any]:
    n_rows = float(sample.n_rows)
    if metric.ranks and sample.n_classes > 1:
        fewest = sample.class_rows[sample.class_rows > 0].min()
        n_rows = max(float(4 * fewest * (1 - fewest / n_rows)), 1)
    return {"n_rows": n_rows, "n_units": max(n_rows * sample.n_units / sample.n_rows, 1)}


def _constant(sample: Sample) -> Sample:
    return sample.at_one_rate(sample.shares @ sample.rates)


def _has_plain_rows(sample: Sample) -> bool:
    return sample.groups is None and sample.weights is None


def _is_uneven_within_a_class(sample: Sample) -> bool:
    weights, known = sample.outcome.weighted(sample.row_weights), sample.is_known
    weights = (np.ones(len(sample)) if weights is None else weights) * sample.outcome.bulk
    return any(np.ptp(weights[known][rows]) for rows in members_of(sample.codes[known]))


def _is_the_baseline(sample: Sample) -> bool:
    return sample.run is not None and sample.run.candidate.traits.ignores_predictors
