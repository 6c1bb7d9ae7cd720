"""The bootstrap's four estimates of a fitted model's performance (Efron and Tibshirani 1997).

Out of bag, a loss is averaged for each row first, and an AUC within each resample. In .632+, the out-of-bag
figure is capped at that of no information. An existing score is not fitted, so keeps its figure on all rows.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from assess_core.inference.estimates import Estimate
from assess_core.inference.model_run import ModelRun, oriented
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.resampling import Bootstrap


@dataclass(frozen=True)
class BootstrapFigures:
    apparent: float
    out_of_bag: float
    no_information: float
    """The metric if the outcomes had nothing to do with the predictions."""

    @property
    def overfitting(self) -> float:
        """How far the out-of-bag figure has fallen from the apparent one towards no information, 0 to 1."""
        room = self.no_information - self.apparent
        return float(np.clip((self.out_of_bag - self.apparent) / room, 0, 1)) if room else 0.0


def corrected(sample: Sample, out_of_bag: Estimate) -> Estimate:
    """For all of a bootstrap's held-out rows, the figure by its estimator. Any other stays as it is."""
    run, metric, value = sample.origin, out_of_bag.metric, out_of_bag.value
    if sample is not run.held_out or not isinstance(run.plan.scheme, Bootstrap):
        return out_of_bag
    estimator = run.plan.scheme.estimator
    if math.isnan(value) or metric.target is not None:  # .632+ needs a better and a worse direction.
        return out_of_bag
    if not run.candidate.is_fitted:
        # Nothing was fitted, so there is no optimism to correct; .632+ would pull a reversed score to chance.
        return replace(out_of_bag, value=run.apparent_value(metric))
    if run.predictions.apparent_failure:
        return Estimate(metric, note=f"has no {metric.noun}, since its fit to all rows failed")
    own = oriented(run.held_out, metric)
    figures = BootstrapFigures(run.apparent_value(metric), value, own(_crossed(run.apparent, metric)))
    estimated = _value(run, own, figures, estimator)
    found = replace(out_of_bag, value=float(np.clip(estimated, metric.low, metric.high)))
    memorises = figures.overfitting > 0.4 and abs(figures.apparent - value) > 2 * out_of_bag.se
    note = (
        "fits its own rows far better than others, so this estimate flatters it. "
        "Use .632+ or cross-validation"
    )
    return replace(found, note=note) if memorises and estimator in ("optimism", ".632") else found


def _value(run: ModelRun, metric: MetricType, figures: BootstrapFigures, estimator: str) -> float:
    apparent, out_of_bag = figures.apparent, figures.out_of_bag
    if estimator == "optimism":
        return apparent - _optimism(run, metric)
    if estimator == "out_of_bag":
        return out_of_bag
    weight = 0.632
    if estimator == ".632+":
        out_of_bag = metric.sign * max(metric.sign * out_of_bag, metric.sign * figures.no_information)
        informative = metric.sign * (apparent - figures.no_information) > 0
        weight /= 1 - 0.368 * figures.overfitting * informative
    return (1 - weight) * apparent + weight * out_of_bag


def _optimism(run: ModelRun, metric: MetricType) -> float:
    """The mean over resamples of the figure on the resample less that on all rows."""
    gaps = []
    for split in run.plan.splits:
        everyone = run.everyone(split.number)
        drawn = np.bincount(split.train, minlength=split.n_rows)[everyone.rows].astype(float)
        gaps.append(metric(everyone.reweighted(drawn)) - metric(everyone))
    return float(np.mean(gaps))


def _crossed(sample: Sample, metric: MetricType) -> Sample:
    """Every outcome with every prediction. For a ranking by time, that comes to a tie."""
    if metric.spans_the_follow_up:
        return sample.predicting(np.zeros(len(sample)))
    weights = np.ones(len(sample)) if sample.weights is None else sample.weights
    return Sample(*sample.outcome.crossed(sample.predicted, weights))
