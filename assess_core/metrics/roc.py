"""The ROC curve and what is read from it. A row is called an event when its score >= the threshold."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assess_core.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Ranking:
    """Scores sorted once, for every figure and resample that needs their order. Only equal scores tie."""

    thresholds: Floats
    """The distinct scores, from the highest."""
    levels: Indices
    """Each row's position in `thresholds`."""

    @classmethod
    def of(cls, scores: Floats) -> "Ranking":
        order = np.argsort(scores)[::-1]
        ordered = scores[order]
        is_new = np.ones(len(scores), bool)
        np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
        levels = np.empty(len(scores), np.int32)
        levels[order] = is_new.cumsum() - 1
        return cls(ordered[is_new], levels)

    def totals(self, codes: Indices, n_classes: int, weights: Floats | None) -> Floats:
        """The weight of each class at each threshold, shape (classes, thresholds)."""
        size = len(self.thresholds)
        totals = np.bincount(codes * size + self.levels, weights, minlength=n_classes * size)
        return totals.reshape(n_classes, size).astype(float, copy=False)

    def roc(self, is_event: Indices, weights: Floats | None = None) -> "Roc":
        others, events = self.totals(is_event, 2, weights)
        return Roc(self.thresholds, events, others)


@dataclass(frozen=True, eq=False)
class Roc:
    """One point for each distinct score, after (0, 0). Figures are NaN unless both classes are present."""

    thresholds: Floats
    events: Floats
    """The weight of the events that score exactly each threshold."""
    others: Floats

    @cached_property
    def tpr(self) -> Floats:
        return _cumulative_share(self.events)

    @cached_property
    def fpr(self) -> Floats:
        return _cumulative_share(self.others)

    @property
    def is_defined(self) -> bool:
        return bool(self.events.any() and self.others.any())

    @property
    def auc(self) -> float:
        """Mann and Whitney's concordant pairs, plus half the ties, over all pairs."""
        above = self.events.cumsum()
        pairs = above[-1] * self.others.sum()
        return min(float(self.others @ (above - self.events / 2) / pairs), 1.0) if pairs else np.nan

    def partial_auc(self, specificity: tuple[float, float]) -> float:
        """The area under the interpolated curve within a band of specificity; at most the band's width."""
        if not self.is_defined:
            return np.nan
        clipped = np.clip(self.fpr, 1 - specificity[1], 1 - specificity[0])
        widths, run = np.diff(clipped), np.diff(self.fpr)
        along = ((clipped[1:] + clipped[:-1]) / 2 - self.fpr[:-1]) / np.where(widths > 0, run, 1)
        return float(widths @ (self.tpr[:-1] + along * np.diff(self.tpr)))

    @property
    def ks(self) -> float:
        """The largest TPR - FPR. It is signed, so that a score that runs the wrong way gets no credit."""
        return float(np.max(self.tpr - self.fpr))

    @property
    def average_precision(self) -> float:
        if not self.is_defined:
            return np.nan
        true_positives, hit = self.events.cumsum(), self.events > 0
        precision = true_positives[hit] / (true_positives + self.others.cumsum())[hit]
        return float(self.events[hit] @ precision / true_positives[-1])

    def tpr_at(self, fpr: Floats) -> Floats:
        """The height of the curve; its top, where it rises vertically."""
        across, up = self.fpr, self.tpr
        if math.isnan(across[-1] + up[-1]):
            return np.full(len(fpr), np.nan)
        before = self._point_at(fpr)
        after = np.minimum(before + 1, len(self.thresholds))
        start, height = across[before], up[before]
        run = across[after] - start
        along = np.maximum(fpr - start, 0) / np.where(run > 0, run, 1)
        return height + along * (up[after] - height)

    @property
    def event_share(self) -> float:
        return float(self.events.sum() / (self.events.sum() + self.others.sum()))

    def flagged(self, prevalence: float | None) -> Floats:
        """The share of the rows that each point flags; by default at the curve's own share of events."""
        share = prevalence or self.event_share
        return share * self.tpr + (1 - share) * self.fpr

    def threshold_at(self, fpr: Floats) -> Floats:
        """The lowest threshold that keeps to each false positive rate; NaN where none does."""
        thresholds: Floats = np.append(np.nan, self.thresholds)[self._point_at(fpr)]
        return thresholds

    def thinned(self, most: int) -> Indices:
        """Points of the curve to draw: all of them, or `most` at even steps along it."""
        if len(self.tpr) <= most:
            return np.arange(len(self.tpr))
        return np.unique(
            np.searchsorted(self.tpr + self.fpr, np.linspace(0, 2, most)).clip(max=len(self.thresholds))
        )

    def _point_at(self, fpr: Floats) -> Indices:
        return self.fpr.searchsorted(fpr + 1e-12, side="right") - 1


def _cumulative_share(weights: Floats) -> Floats:
    running = np.zeros(len(weights) + 1)
    weights.cumsum(out=running[1:])
    return running / running[-1] if running[-1] else np.full(len(running), np.nan)
