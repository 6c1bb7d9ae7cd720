"""Proportional odds (McCullagh 1980) as a scikit-learn classifier. It travels inside a downloaded model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from assess_core.arrays import Floats, Indices
from assess_core.outcomes.links import expit, logit
from assess_core.portable import Portable


@dataclass(frozen=True, eq=False)
class GradeLikelihood:
    """The log odds of a grade or below are its cut point less the score. Parameters have the cuts first."""

    x: Floats
    grades: Indices
    weights: Floats

    def value(self, parameters: Floats) -> float:
        upper, lower = self._bounds(parameters)
        if (upper <= lower).any():
            return -np.inf
        logs = np.log(-np.expm1(lower - upper)) - np.logaddexp(0, -upper) - np.logaddexp(0, lower)
        return float(logs @ self.weights)

    def slopes(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Each row's gradient, and the information."""
        upper, lower = self._bounds(parameters)
        cuts = np.arange(len(parameters) - self.x.shape[1])
        of_upper, of_lower = (
            np.column_stack([(self.grades - step)[:, None] == cuts, -self.x]) for step in (0, 1)
        )
        above, below, pull = expit(-upper), expit(lower), 1 / np.expm1(np.minimum(upper - lower, 700))
        gradients = of_upper * (above + pull)[:, None] - of_lower * (below + pull)[:, None]
        parts = (
            (of_upper, above * (1 - above)),
            (of_lower, below * (1 - below)),
            (of_upper - of_lower, pull * (1 + pull)),
        )
        information = np.sum([(rows.T * (self.weights * bend)) @ rows for rows, bend in parts], axis=0)
        return gradients * self.weights[:, None], information

    def _bounds(self, parameters: Floats) -> tuple[Floats, Floats]:
        cuts, slopes = np.split(parameters, [len(parameters) - self.x.shape[1]])
        edges, scores = np.concatenate([[-np.inf], cuts, [np.inf]]), self.x @ slopes
        return edges[self.grades + 1] - scores, edges[self.grades] - scores


class ProportionalOdds(Portable, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """By Newton's steps, with the ridge penalty `alpha` on the slopes."""

    def __init__(self, alpha: float = 0, max_iter: int = 100) -> None:
        self.alpha, self.max_iter = alpha, max_iter

    def fit(self, X: Any, y: Indices, sample_weight: Floats | None = None) -> "ProportionalOdds":
        self.classes_, grades = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        likelihood, n_cuts = GradeLikelihood(np.asarray(X, float), grades, weights), len(self.classes_) - 1
        cuts = logit(np.bincount(grades, weights).cumsum()[:-1] / weights.sum())
        parameters = np.append(cuts, np.zeros(X.shape[1]))
        penalties = self.alpha * (np.arange(len(parameters)) >= n_cuts)

        def merit(parameters: Floats) -> float:
            return likelihood.value(parameters) - float(penalties @ parameters**2) / 2

        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            gradients, information = likelihood.slopes(parameters)
            gradient = gradients.sum(axis=0) - penalties * parameters
            step = np.linalg.lstsq(information + np.diag(penalties), gradient, rcond=1e-14)[0]
            before = merit(parameters)
            while merit(parameters + step) < before - 1e-12 * abs(before):
                step /= 2
            parameters = parameters + step
            if gradient @ step < 1e-12:
                break
        self.cuts_, self.coef_ = np.split(parameters, [n_cuts])
        return self

    def decision_function(self, X: Any) -> Floats:
        """What is added to the log odds of each grade or above."""
        return np.asarray(X @ self.coef_)

    def predict_proba(self, X: Any) -> Floats:
        at_most = expit(self.cuts_ - self.decision_function(X)[:, None])
        return np.asarray(np.diff(at_most, prepend=0, append=1, axis=1))

    def predict(self, X: Any) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
