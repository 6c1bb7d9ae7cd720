"""Outcomes with their predictions: what every metric is computed from."""

from dataclasses import dataclass, field, replace

import numpy as np

from assess_core.arrays import Floats, Indices, Mask
from assess_core.metrics.roc import Ranking, Roc


@dataclass(frozen=True, eq=False)
class Sample:
    observed: Floats
    """Numbers, or class codes."""
    predicted: Floats
    """One number a row, or a probability for each class, shape (rows, classes)."""
    weights: Floats | None = None
    _rankings: dict[int, Ranking] = field(default_factory=dict, repr=False)

    @property
    def codes(self) -> Indices:
        return self.observed.astype(np.intp)

    @property
    def n_classes(self) -> int:
        """For an outcome of classes."""
        return 2 if self.predicted.ndim == 1 else self.predicted.shape[1]

    def against_the_rest(self, event: int) -> "Sample":
        if self.predicted.ndim == 1:
            return self if event else Sample(1 - self.observed, -self.predicted, self.weights)
        observed = (self.observed == event).astype(float)
        return Sample(observed, self.predicted[:, event], self.weights, {1: self.ranking(event)})

    @property
    def shares(self) -> Floats:
        """Each row's share of the weight."""
        n_rows = len(self.observed)
        return (
            np.full(n_rows, 1 / n_rows) if self.weights is None else self.weights / float(self.weights.sum())
        )

    def reweighted(self, factors: Floats) -> "Sample":
        """The same rows under further weights, as a resample is. The sorted scores are shared."""
        return replace(self, weights=factors if self.weights is None else factors * self.weights)

    def mean(self, values: Floats | Mask) -> float:
        return float(values.mean() if self.weights is None else values @ self.weights / self.weights.sum())

    def ranking(self, event: int = 1) -> Ranking:
        """The order of the scores for one class."""
        if event not in self._rankings:
            self._rankings[event] = Ranking.of(
                self.predicted if self.predicted.ndim == 1 else self.predicted[:, event]
            )
        return self._rankings[event]

    def roc(self, event: int = 1) -> Roc:
        """The curve of one class against the rest."""
        return self.ranking(event).roc((self.observed == event).astype(np.intp), self.weights)
