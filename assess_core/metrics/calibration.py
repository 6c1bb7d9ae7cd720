"""Cox's (1958) regression of the outcome on the predictions, and observed over expected."""

import math

import numpy as np

from assess_core.arrays import Floats
from assess_core.metrics.sample import Sample

Found = tuple[float, Floats]
"""A figure, and each row's influence on it."""
_MOST_STEPS = 60


# SciPy has both, but the metrics are listed before it is loaded.
def expit(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def logit(probabilities: Floats) -> Floats:
    return np.log(probabilities) - np.log1p(-probabilities)


def logistic_fit(observed: Floats, weights: Floats, design: Floats, offset: Floats) -> tuple[Floats, Floats]:
    """The coefficients, and their slopes in each row's weight. NaN if the fit does not converge."""

    def loss(coefficients: Floats) -> float:
        return float(
            np.average(
                np.logaddexp(0, (1 - 2 * observed) * (design @ coefficients + offset)), weights=weights
            )
        )

    coefficients = np.zeros(design.shape[1])
    now = loss(coefficients)
    for _ in range(_MOST_STEPS):
        fitted = expit(design @ coefficients + offset)
        bread = np.linalg.pinv((design.T * (weights * fitted * (1 - fitted))) @ design)
        step = (weights * (observed - fitted)) @ design @ bread
        if np.abs(step).max() < 1e-11 * max(np.abs(coefficients).max(), 1):
            return coefficients, (design * (observed - fitted)[:, None]) @ bread
        before = now
        while (now := loss(coefficients + step)) > before + 1e-13:
            step /= 2
        coefficients += step
    return coefficients * np.nan, design * np.nan


def has_a_slope(observed: Floats, scores: Floats) -> bool:
    """Whether the classes overlap."""
    events, others = scores[observed == 1], scores[observed == 0]
    return bool(len(events) and len(others) and events.min() < others.max() and events.max() > others.min())


def slope(sample: Sample, *, of_classes: bool) -> Found:
    if of_classes:
        return _on_log_odds(sample, is_slope=True)
    x, y = (values - sample.mean(values) for values in (sample.predicted, sample.observed))
    if np.ptp(sample.predicted) == 0:
        return _undefined(sample)
    value = sample.mean(x * y) / sample.mean(x**2)
    return value, x * (y - value * x) * sample.shares / sample.mean(x**2)


def intercept(sample: Sample, *, of_classes: bool) -> Found:
    """With the slope held at 1."""
    if of_classes:
        return _on_log_odds(sample, is_slope=False)
    errors = sample.observed - sample.predicted
    return sample.mean(errors), (errors - sample.mean(errors)) * sample.shares


def observed_expected(sample: Sample, *, of_classes: bool) -> Found:
    observed, expected = sample.mean(sample.observed), sample.mean(sample.predicted)
    if observed <= 0 or expected <= 0:
        return _undefined(sample)
    ratio = observed / expected
    return ratio, (sample.observed - ratio * sample.predicted) * sample.shares / expected


def _on_log_odds(sample: Sample, *, is_slope: bool) -> Found:
    """As in rms::val.prob, probabilities of exactly 0 or 1 are left out, since they have no log odds."""
    usable = (sample.predicted > 0) & (sample.predicted < 1)
    observed, weights, log_odds = (
        sample.observed[usable],
        sample.shares[usable],
        logit(sample.predicted[usable]),
    )
    if not (has_a_slope(observed, log_odds) if is_slope else 0 < observed.sum() < len(observed)):
        return _undefined(sample)
    design = np.column_stack([np.ones(len(observed)), log_odds][: 1 + is_slope])
    coefficients, slopes = logistic_fit(observed, weights, design, log_odds * (not is_slope))
    influences = np.zeros(len(usable))
    influences[usable] = np.nan_to_num(slopes[:, -1]) * weights
    return float(coefficients[-1]), influences


def _undefined(sample: Sample) -> Found:
    return math.nan, np.zeros(len(sample.observed))
