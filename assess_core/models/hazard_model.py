"""A proportional-hazards model as a scikit-learn classifier of the event by a horizon.

It travels inside a downloaded model. Competing events get a hazard of their own.
"""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from assess_core.arrays import Floats
from assess_core.outcomes.hazards import (
    COMPETING,
    EVENT,
    PartialLikelihood,
    RiskSets,
    cox_coefficients,
)
from assess_core.portable import Portable

_MOST_MOMENTS = 250
"""With competing events, more are joined into this many steps."""
_FEWEST_EVENTS_TO_BOOST, _ROWS_TO_MATCH_ON = 10, 20_000


class HazardModel(Portable, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`fit` takes three columns: the times, the statuses, and the weights for censoring at the horizon.

    The log relative hazard is linear, with the ridge penalty `alpha`, unless a Poisson `booster` is given.
    """

    def __init__(self, horizon: float, alpha: float = 0, booster: Any = None) -> None:
        self.horizon, self.alpha, self.booster = horizon, alpha, booster

    def fit(self, X: Any, y: Floats, sample_weight: Floats | None = None) -> "HazardModel":
        times, status, _ = y.T
        causes = [RiskSets(times, status == cause, sample_weight) for cause in (EVENT, COMPETING)]
        causes = causes if causes[1].is_event.any() else causes[:1]
        self.classes_ = np.arange(2)
        self.centre_ = None if self.booster is not None else np.mean(X, axis=0)
        self.scorers_ = [self._scorer(X, sets) for sets in causes]
        self.baselines_ = [
            (sets.moments, np.cumsum(PartialLikelihood(sets, scores).baseline))
            for sets, scores in zip(causes, self.log_hazards(X), strict=True)
        ]
        if self.booster is not None:
            self._match_the_overall_risk(X, y, sample_weight)
        return self

    def _match_the_overall_risk(self, x: Any, y: Floats, weights: Floats | None) -> None:
        """A flexible fit gives low scores to the rows that outlasted others, which inflates the baseline."""
        ends, status, stand_ins = y.T
        by_then = (status == EVENT) & (ends <= self.horizon)
        observed = np.average(by_then, weights=stand_ins if weights is None else stand_ins * weights)
        some = slice(None, None, len(y) // _ROWS_TO_MATCH_ON + 1)
        scores = self.log_hazards(x[some])
        for _ in range(4 if 0 < observed < 1 else 0):
            predicted = np.average(
                self._risk(scores, self.horizon), weights=None if weights is None else weights[some]
            )
            times, hazards = self.baselines_[0]
            self.baselines_[0] = times, hazards * np.log1p(-observed) / np.log1p(-predicted)

    def _scorer(self, x: Any, sets: RiskSets) -> Any:
        if self.booster is None:
            return cox_coefficients(x - self.centre_, sets, self.alpha)
        if len(sets.events) < _FEWEST_EVENTS_TO_BOOST:
            return None
        # With the baseline held fixed, the likelihood is Poisson's (LeBlanc and Crowley 1992).
        exposures = np.maximum(sets.so_far(sets.hazards), 1e-12)
        return clone(self.booster).fit(x, sets.is_event / exposures, sample_weight=sets.weights * exposures)

    def log_hazards(self, x: Any) -> list[Floats]:
        """Of the event, and of any competing one."""
        if self.booster is None:
            return [(x - self.centre_) @ coefficients for coefficients in self.scorers_]
        return [
            np.zeros(len(x)) if each is None else np.log(each.predict(x), dtype=float)
            for each in self.scorers_
        ]

    def log_hazard(self, X: Any) -> Floats:
        """Of the event, relative to a typical row."""
        return self.log_hazards(X)[0]

    def risk(self, X: Any, horizon: float) -> Floats:
        """Of the event by any time within the follow-up."""
        return self._risk(self.log_hazards(X), horizon)

    def steps(self, horizon: float) -> list[Floats]:
        """Each baseline hazard up to the horizon, in steps."""
        moments = np.unique(np.concatenate([each for each, _ in self.baselines_]))
        moments = moments[moments <= horizon]
        n_steps = min(len(moments), _MOST_MOMENTS if self.baselines_[1:] else 1)
        ends = moments[np.linspace(len(moments) - 1, 0, n_steps).round().astype(int)[::-1]]
        return [
            np.diff(np.append(0, hazards)[np.searchsorted(times, ends, side="right")], prepend=0)
            for times, hazards in self.baselines_
        ]

    def _risk(self, scores: list[Floats], horizon: float) -> Floats:
        relative, steps = [np.exp(np.minimum(each, 200)) for each in scores], self.steps(horizon)
        risk, still_free = np.zeros(len(relative[0])), np.ones(len(relative[0]))
        for step in zip(*steps, strict=True):
            hazards = [size * each for size, each in zip(step, relative, strict=True)]
            total = np.maximum(np.sum(hazards, axis=0), 1e-300)
            leaving = -still_free * np.expm1(-total)
            risk += leaving * hazards[0] / total
            still_free -= leaving
        return np.minimum(risk, 1)

    def predict_proba(self, X: Any) -> Floats:
        risk = self.risk(X, self.horizon)
        return np.column_stack([1 - risk, risk])

    def predict(self, X: Any) -> Any:
        return (self.risk(X, self.horizon) >= 0.5).astype(int)
