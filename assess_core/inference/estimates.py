"""One candidate's estimate of one metric, with its spread, by the method that suits the splits."""

import math
from dataclasses import dataclass, replace

import numpy as np

from assess_core.arrays import Floats
from assess_core.engine.plan import Plan
from assess_core.errors import InputError
from assess_core.inference import spread as spreads
from assess_core.inference.bootstrap import bootstrap_estimate, bootstrap_figures
from assess_core.inference.from_rows import over_rows
from assess_core.inference.held_out import HeldOut, scheme_obstacle
from assess_core.inference.spread import Spread
from assess_core.metrics.auc_variance import bootstrap_aucs, delong_deviations, hanley_mcneil_se
from assess_core.metrics.types import MetricType
from assess_core.resampling import Bootstrap
from assess_core.resampling.layouts import SHARED_TRAINING
from assess_core.resampling.units import Units
from assess_core.wording import unknown

AUC_METHODS = {
    "delong": "DeLong's variance",
    "hanley_mcneil": "Hanley and McNeil's variance, with DeLong's for differences",
    "bootstrap": "a stratified bootstrap of the test rows",
    "logit": "DeLong's variance on the logit scale, with a t quantile, as suits a small test set",
}
AUC_RESAMPLES = 2000
_FEWEST_FOR_WALD = 40


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    spread: Spread | None = None
    """None where no interval can be given."""
    note: str | None = None
    """Why the value or its interval is missing, or what to beware of; it follows the candidate's name."""
    own_se: float | None = None
    """Stands in for the spread in the candidate's own interval, but not in differences."""
    share_of_rows: float | None = None
    """The share of the tested rows that it rests on, for a rate among only some."""

    @property
    def se(self) -> float:
        if self.spread is None:
            return math.nan
        return float(self.spread.se) if self.own_se is None else self.own_se


def auc_methods(plan: Plan, metric: MetricType) -> list[str]:
    """For the AUC of one test set, from the default. DeLong's takes groups, copies and weights."""
    data = plan.data
    if not (data.traits.has_event and len(plan.splits) == 1 and metric.is_concordance):
        return []
    fewest = Units.within(plan.splits.test.distinct, data.target, data.units).holding.min()
    delong = ["delong", "logit"][:: 1 if fewest >= _FEWEST_FOR_WALD else -1]
    return [*delong, "hanley_mcneil", "bootstrap"] if _has_plain_rows(plan) else delong


def _has_plain_rows(plan: Plan) -> bool:
    return plan.data.weights is None and plan.data.units is None


def uses_influence(plan: Plan, metric: MetricType) -> bool:
    return metric.influence is not None and (len(plan.splits) == 1 or plan.splits.traits.varies_by_rows)


def checked_method(plan: Plan, metric: MetricType, method: str | None) -> str | None:
    """The AUC method in force; None where the splits decide."""
    methods = auc_methods(plan, metric)
    if method is not None and method not in AUC_METHODS:
        raise InputError(unknown("interval method", method, AUC_METHODS))
    if method is not None and not methods:
        raise InputError(f"'{method}' is only for the AUC of one test set with two classes. Leave it out.")
    if method is not None and method not in methods:
        raise InputError(f"'{method}' takes no groups, copied rows or weights. Use 'delong', which does.")
    return method or next(iter(methods), None)


def estimate(held_out: HeldOut, metric: MetricType, method: str | None) -> Estimate:
    plan = held_out.plan
    if scheme_obstacle(plan, metric):
        return Estimate(math.nan)
    if reason := held_out.failure or held_out.obstacle(metric):
        return Estimate(math.nan, note=reason)
    if len(plan.splits) == 1 or plan.splits.traits.pools_rows:
        result = _from_one_sample(held_out, metric, method)
    elif plan.splits.traits.tests_pairs:
        result = _from_pairs(held_out, metric)
    else:
        result = _from_several(held_out, metric)
    if math.isnan(result.value):
        cause = "a class is absent from the test rows" if metric.ranks else "the test rows do not vary"
        cause = metric.undefined or cause
        if isinstance(plan.scheme, Bootstrap) and -1 in held_out.predictions.failures:
            cause = "its fit to all rows failed"
        return Estimate(math.nan, note=f"has no {metric.noun}, since {cause}")
    if result.spread is None:
        return replace(result, note="has no interval, since too few test rows or splits can be scored")
    if metric.unseen_variance and not held_out.candidate.traits.ignores_predictors:
        unseen = metric.unseen_variance(
            held_out.pooled, held_out.oriented(metric), n_rows=len(plan.splits.test.distinct)
        )
        result = replace(result, spread=replace(result.spread, unseen=unseen))
    if metric.share_of_rows:
        result = replace(
            result, share_of_rows=metric.share_of_rows(held_out.pooled, held_out.oriented(metric))
        )
    is_perfect = math.isclose(result.value, metric.high if metric.higher_is_better else metric.low)
    if result.se < 1e-12 and is_perfect and not held_out.candidate.traits.ignores_predictors:
        note = (
            "is perfect on the test rows. Its variance of zero says nothing about new rows, so the interval "
            "is only a rough bound from their number"
        )
        return replace(result, note=note)
    return result


def _from_several(held_out: HeldOut, metric: MetricType) -> Estimate:
    plan, own = held_out.plan, held_out.oriented(metric)
    if metric.is_pooled and metric.influence and not isinstance(plan.scheme, Bootstrap):
        # A constant varies from split to split, which must not give it a slope.
        is_constant = held_out.candidate.traits.ignores_predictors
        if is_constant and math.isnan(held_out.apparent_value(metric)):
            return Estimate(math.nan)
        if math.isnan(value := own(held_out.pooled)):
            return Estimate(value)
        # What each split's errors make of the pooled figure.
        sums = np.bincount(plan.splits.test.owners, metric.influence(held_out.pooled, own))
        values = np.asarray(value + len(sums) * sums)
    else:
        values = held_out.per_split(metric)
    if not uses_influence(plan, metric) or np.isnan(values).all():
        return from_splits(held_out, metric, values)
    return Estimate(float(np.nanmean(values)), over_rows(held_out, metric))


def from_splits(held_out: HeldOut, metric: MetricType, values: Floats) -> Estimate:
    """From a value for each split."""
    plan = held_out.plan
    if np.isnan(values).all():
        return Estimate(math.nan)
    spread = spreads.over_splits(values, plan.splits)
    if spread and plan.splits.stratified and metric.depends_on_prevalence:
        hidden = spreads.prevalence_deviations(
            held_out.oriented(metric), held_out.pooled, plan.splits.test.rows, Units.of(plan.data)
        )
        spread = replace(spread, deviations=np.concatenate([spread.deviations, hidden]))
    if not isinstance(plan.scheme, Bootstrap):
        return Estimate(float(np.nanmean(values)), spread)
    if metric.target is not None:  # .632+ needs a better and a worse direction.
        return Estimate(float(np.nanmean(values)), spread)
    if not held_out.candidate.is_fitted:
        # Nothing was fitted, so there is no optimism to correct; .632+ would pull a reversed score to chance.
        return Estimate(held_out.apparent_value(metric), spread)
    if -1 in held_out.predictions.failures:
        return Estimate(math.nan)
    figures, estimator = bootstrap_figures(held_out, metric, values), plan.scheme.estimator
    value = float(np.clip(bootstrap_estimate(held_out, metric, figures, estimator), metric.low, metric.high))
    gap = abs(figures.apparent - figures.out_of_bag)
    memorises = figures.overfitting > 0.4 and spread is not None and gap > 2 * spread.se
    note = (
        "fits its own rows far better than others, so this estimate flatters it. "
        "Use .632+ or cross-validation"
    )
    return Estimate(value, spread, note if memorises and estimator in ("optimism", ".632") else None)


def _from_pairs(held_out: HeldOut, metric: MetricType) -> Estimate:
    data, splits, values = held_out.plan.data, held_out.plan.splits, held_out.per_split(metric)
    weights = (
        np.ones(len(values))
        if data.weights is None
        else data.weights[splits.test.rows].reshape(-1, 2).prod(axis=1)
    )
    spread = spreads.over_pairs(values, splits, weights, data.target.codes)
    return Estimate(float(np.average(values, weights=weights)), spread)


def _from_one_sample(held_out: HeldOut, metric: MetricType, method: str | None) -> Estimate:
    plan, sample, statistic = held_out.plan, held_out.pooled, held_out.oriented(metric)
    value = statistic(sample)
    if math.isnan(value) or (metric.ranks and 1 in np.bincount(sample.codes)):
        return Estimate(value)
    if method == "logit" or (uses_influence(plan, metric) and not (method and _has_plain_rows(plan))):
        return Estimate(value, over_rows(held_out, metric))
    if method is None:
        units = None if plan.data.units is None else plan.data.units[plan.splits.test.rows]
        spread = spreads.over_resamples(
            statistic, sample, units, spreads.resamples_for(len(sample.observed)), plan.seed
        )
        if spread and plan.splits.traits.pools_rows:
            spread = replace(spread, deviations=spread.deviations * math.sqrt(SHARED_TRAINING))
        return Estimate(value, spread)
    scale = metric.high - metric.low
    if method == "bootstrap":
        aucs = bootstrap_aucs(sample, AUC_RESAMPLES, np.random.default_rng(plan.seed))
        return Estimate(value, Spread(scale * spreads.centred(aucs, 1), math.inf))
    spread, roc = Spread(scale * delong_deviations(sample), math.inf), sample.roc()
    own_se = scale * hanley_mcneil_se(roc.auc, roc.events.sum(), roc.others.sum())
    return Estimate(value, spread, own_se=own_se if method == "hanley_mcneil" else None)
