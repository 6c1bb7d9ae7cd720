"""Moving probabilities from a sample's share of events to the population's, by Bayes' rule."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from assess_core.inference.estimates import estimate
from assess_core.inference.intervals import Interval
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType


def odds_ratio(sample_share: float, prevalence: float | None) -> float:
    """The factor by which the odds of the event change; 1 where no prevalence is given."""
    if prevalence is None:
        return 1.0
    return prevalence / (1 - prevalence) * (1 - sample_share) / sample_share


def shifted(probabilities: Any, ratio: float) -> Any:
    """Probabilities whose odds are multiplied by the ratio. Their order is kept."""
    if ratio == 1:
        return probabilities
    return probabilities * ratio / (probabilities * ratio + (1 - probabilities))


def table_share(sample: Sample) -> float:
    """The share of events among all of the table's rows, which the final model's probabilities reflect."""
    data = sample.origin.plan.data
    is_event = data.target.as_event(sample.event).values
    return float(np.average(is_event, weights=data.target.weighted(data.weights)))


def training_share(sample: Sample) -> float:
    """The share of events that the sample's probabilities reflect. New rows get the final model's."""
    return table_share(sample) if sample.baseline is None else sample.mean(sample.baseline)


def with_true_risks(sample: Sample, prevalence: float | None) -> Sample:
    if prevalence is None or not sample.is_probability:
        return sample
    ratio = odds_ratio(training_share(sample), prevalence)
    baseline = None if sample.baseline is None else shifted(sample.baseline, ratio)
    return sample.predicting(shifted(sample.predicted, ratio), baseline=baseline)


def with_events_weighted(sample: Sample, ratio: float) -> Sample:
    return (
        sample
        if ratio == 1
        else replace(sample.reweighted(np.where(sample.codes, ratio, 1)), odds_ratio=ratio)
    )


@remembered(2)
def in_the_population(sample: Sample, prevalence: float | None) -> Sample:
    """Held-out rows with their risks corrected, and weighted so that events have their true share."""
    if prevalence is None:
        return sample
    weighted = with_events_weighted(
        with_true_risks(sample, prevalence), odds_ratio(sample.event_share, prevalence)
    )
    return replace(weighted, has_known_shares=True)


def true_share(sample: Sample, population: Sample, level: float) -> Interval:
    """The share of events among some rows, in the population. For all rows it is known."""
    share = population.event_share
    if population.has_known_shares:
        return Interval(share, share, share)
    own = estimate(sample, METRICS["events"]).interval(level)
    return Interval(*(shifted(limit, population.odds_ratio) for limit in own))


def carried_through(
    metric: MetricType, sensitivity: Interval, specificity: Interval, events: Interval
) -> Interval:
    """A metric of calls at a true prevalence, from three limits added in squares (Zou and Donner 2008).

    One false alarm in the sample can stand for many in the population, which a variance alone would miss.
    """
    # A class that is absent could have any rate.
    parts = [
        Interval(0.5, 0, 1) if math.isnan(each.estimate) else each
        for each in (sensitivity, specificity, events)
    ]

    def at(tpr: float, tnr: float, share: float) -> float:
        cells = np.array([share * tpr, share * (1 - tpr), (1 - share) * (1 - tnr), (1 - share) * tnr])
        return metric(
            Sample.of_events(np.array([1.0, 1, 0, 0]), np.array([1.0, 0, 1, 0]), cells, form="label")
        )

    centre = [part.estimate for part in parts]
    value, moves = at(*centre), []
    if math.isnan(value + sum(part.lower for part in parts)):
        return Interval(value)
    for place, part in enumerate(parts):
        for limit in (part.lower, part.upper):
            moved = [*centre[:place], limit, *centre[place + 1 :]]
            moves.append(at(*moved) - value)
    down = math.hypot(*(move for move in moves if move < 0))
    up = math.hypot(*(move for move in moves if move > 0))
    return Interval(value, max(value - down, metric.low), min(value + up, metric.high))
