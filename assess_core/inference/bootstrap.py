"""The bootstrap's four estimates of a fitted model's performance (Efron and Tibshirani 1997).

Out of bag, a loss is averaged for each row first, and an AUC within each resample. In .632+, the out-of-bag
figure is capped at that of no information. An existing score is not fitted, so keeps its figure on all rows.
"""

from dataclasses import dataclass

import numpy as np

from assess_core.arrays import Floats
from assess_core.inference.held_out import HeldOut
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType

_MOST_CROSSED = 1000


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


def bootstrap_figures(held_out: HeldOut, metric: MetricType, per_split: Floats) -> BootstrapFigures:
    oriented = held_out.oriented(metric)
    # A loss is averaged over each row's resamples first; a ranking exists only within one resample.
    out_of_bag = float(np.nanmean(per_split)) if metric.ranks else oriented(held_out.pooled)
    crossed = _crossed(held_out.apparent, len(held_out.plan.data.classes))
    return BootstrapFigures(held_out.apparent_value(metric), out_of_bag, oriented(crossed))


def bootstrap_estimate(
    held_out: HeldOut, metric: MetricType, figures: BootstrapFigures, estimator: str
) -> float:
    apparent, out_of_bag = figures.apparent, figures.out_of_bag
    if estimator == "optimism":
        return apparent - _optimism(held_out, held_out.oriented(metric))
    if estimator == "out_of_bag":
        return out_of_bag
    weight = 0.632
    if estimator == ".632+":
        out_of_bag = metric.sign * max(metric.sign * out_of_bag, metric.sign * figures.no_information)
        informative = metric.sign * (apparent - figures.no_information) > 0
        weight /= 1 - 0.368 * figures.overfitting * informative
    return (1 - weight) * apparent + weight * out_of_bag


def _optimism(held_out: HeldOut, metric: MetricType) -> float:
    """The mean over resamples of the figure on the resample less that on all rows."""
    gaps = []
    for split in held_out.plan.splits:
        predicted = np.concatenate(
            [held_out.tests[split.number].predicted, held_out.extra(split.number).predicted]
        )
        everyone = held_out.sample(split.predicted, predicted)
        drawn = np.bincount(split.train, minlength=split.n_rows)[split.predicted].astype(float)
        gaps.append(metric(everyone.reweighted(drawn)) - metric(everyone))
    return float(np.mean(gaps))


def _crossed(sample: Sample, n_classes: int) -> Sample:
    """Every prediction paired with every outcome. Past a thousand numbers, evenly spaced ones stand in."""
    weights = np.ones(len(sample.observed)) if sample.weights is None else sample.weights
    if n_classes:
        outcomes, shares = np.arange(float(n_classes)), np.bincount(sample.codes, weights).astype(float)
        predicted = sample.predicted
    else:
        step = -(-len(weights) // _MOST_CROSSED)
        by_outcome, by_prediction = (
            np.argsort(values)[step // 2 :: step] for values in (sample.observed, sample.predicted)
        )
        outcomes, shares = sample.observed[by_outcome], weights[by_outcome]
        predicted, weights = sample.predicted[by_prediction], weights[by_prediction]
    return Sample(
        np.repeat(outcomes, len(predicted)),
        np.concatenate([predicted] * len(outcomes)),
        np.outer(shares, weights).ravel(),
    )
