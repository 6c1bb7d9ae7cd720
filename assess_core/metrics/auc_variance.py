"""The sampling variance of the AUC of fixed scores: DeLong, Hanley-McNeil and the bootstrap."""

import math

import numpy as np

from assess_core.arrays import Floats
from assess_core.metrics.sample import Sample


def delong_deviations(sample: Sample) -> Floats:
    """A term for each row, whose squares sum to the variance of DeLong, DeLong and Clarke-Pearson (1988).

    The products of two scores' terms sum to their covariance. Each class needs two rows.
    """
    roc, levels, is_event = sample.roc(), sample.ranking().levels, sample.observed == 1
    n_events, n_others = roc.events.sum(), roc.others.sum()
    others_below = 1 - (roc.fpr[1:] + roc.fpr[:-1]) / 2
    events_above = (roc.tpr[1:] + roc.tpr[:-1]) / 2
    return np.where(
        is_event,
        ((others_below - roc.auc) / math.sqrt(n_events * (n_events - 1)))[levels],
        ((events_above - roc.auc) / math.sqrt(n_others * (n_others - 1)))[levels],
    )


def hanley_mcneil_se(auc: float, n_events: float, n_others: float) -> float:
    """Hanley and McNeil (1982)."""
    q1, q2 = auc / (2 - auc), 2 * auc**2 / (1 + auc)
    variance = auc * (1 - auc) + (n_events - 1) * (q1 - auc**2) + (n_others - 1) * (q2 - auc**2)
    return math.sqrt(max(variance, 0) / (n_events * n_others))


def bootstrap_aucs(sample: Sample, n_resamples: int, rng: np.random.Generator) -> Floats:
    """The AUC of an unweighted sample on stratified resamples, which depend on `rng` and the classes alone.

    Nothing is sorted again: a resample's non-events are counted along the stored order, and each drawn
    event looks up how many lie above it.
    """
    levels, is_event = sample.ranking().levels, sample.observed == 1
    events, others = levels[is_event], levels[~is_event]
    order = np.argsort(others)
    above, down_to = (np.searchsorted(others[order], events, side) for side in ("left", "right"))
    bounds = [above] if np.array_equal(above, down_to) else [above, down_to]
    running, discordant = np.zeros(len(others) + 1, np.intp), np.zeros(n_resamples)
    for resample in range(n_resamples):
        counts = np.bincount(rng.integers(len(others), size=len(others)), minlength=len(others))
        np.cumsum(counts.take(order), out=running[1:])
        drawn = rng.integers(len(events), size=len(events))
        discordant[resample] = sum(running.take(bound.take(drawn)).sum() for bound in bounds)
    return 1 - discordant / (len(bounds) * len(events) * len(others))
