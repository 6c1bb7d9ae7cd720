"""The metrics that are more than a reading of one ROC curve."""

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.data.outcome import squared_loss
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import Costs

_SMALLEST_PROBABILITY = np.finfo(float).eps


def auc(sample: Sample) -> float:
    """With three or more classes, Hand and Till's (2001) mean over all ordered pairs of classes."""
    if sample.predicted.ndim == 1:
        return sample.roc().auc
    n_classes, areas = sample.predicted.shape[1], []
    for event in range(n_classes):
        ranking = sample.ranking(event)
        totals = ranking.totals(sample.codes, n_classes, sample.weights)
        above, sizes = totals[event].cumsum() - totals[event] / 2, totals.sum(axis=1)
        pairs = np.delete(sizes * sizes[event], event)
        areas += (np.delete(totals @ above, event)[pairs > 0] / pairs[pairs > 0]).clip(max=1).tolist()
    return _mean_of_those_present(areas)


def class_weights(sample: Sample, average: str | int) -> dict[int, float]:
    """What each class that has rows counts for, in a figure of one class against the rest."""
    if isinstance(average, int):
        return {average: 1.0}
    shares = np.bincount(sample.codes, sample.shares)
    present = np.flatnonzero(shares).tolist()
    return {event: shares[event] if average == "weighted" else 1 / len(present) for event in present}


def _mean_of_those_present(areas: list[float]) -> float:
    """A class without rows has no area."""
    defined = [area for area in areas if not np.isnan(area)]
    return float(np.mean(defined)) if defined else np.nan


def called(predicted: Floats, threshold: float | None) -> Indices:
    """The class given to each row: the event from the threshold up, or the likeliest of several."""
    if predicted.ndim == 2:
        return np.asarray(predicted.argmax(axis=1))
    return (predicted >= (0.5 if threshold is None else threshold)).astype(np.intp)


def cheapest_calls(predicted: Floats, costs: Costs, threshold: float | None = None) -> Indices:
    """The call with the least expected cost, unless a threshold is given."""
    if predicted.ndim == 2:
        return np.asarray((predicted @ np.array(costs)).round(12).argmin(axis=1))
    false_alarm, miss = costs[0][1] - costs[0][0], costs[1][0] - costs[1][1]
    return called(predicted, false_alarm / (false_alarm + miss or 1) if threshold is None else threshold)


def benefits(sample: Sample, threshold: float | None) -> Floats:
    """Vickers and Elkin (2006): a false alarm costs the odds of the risk at which one would act."""
    risk = 0.5 if threshold is None else threshold
    return np.asarray(
        called(sample.predicted, risk) * np.where(sample.observed == 1, 1, -risk / (1 - risk)), float
    )


def relative_errors(sample: Sample) -> Floats:
    """NaN where the outcome is 0."""
    sizes = np.abs(sample.observed)
    return np.asarray(np.abs(sample.predicted - sample.observed) / np.where(sizes > 0, sizes, np.nan))


def errors(sample: Sample, threshold: float | None) -> Floats:
    return np.asarray(called(sample.predicted, threshold) != sample.observed, float)


def error_rate(sample: Sample, threshold: float | None) -> float:
    return sample.mean(errors(sample, threshold))


def mean_squared_error(sample: Sample) -> float:
    return sample.mean(squared_loss(sample.observed, sample.predicted))


def log_losses(sample: Sample) -> Floats:
    if sample.predicted.ndim == 1:
        given = np.where(sample.observed == 1, sample.predicted, 1 - sample.predicted)
    else:
        given = sample.predicted[np.arange(len(sample.observed)), sample.codes]
    return np.asarray(-np.log(np.maximum(given, _SMALLEST_PROBABILITY)))


def r_squared(sample: Sample) -> float:
    if np.ptp(sample.observed) == 0:
        return np.nan
    variance = sample.mean((sample.observed - sample.mean(sample.observed)) ** 2)
    return 1 - mean_squared_error(sample) / variance if variance else np.nan
