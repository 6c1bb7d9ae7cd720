"""What a person would forecast without a model. It travels inside a downloaded model."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from assess_core.arrays import Floats
from assess_core.cells import as_labels, as_numbers
from assess_core.data.date_parts import seasons_for
from assess_core.portable import Portable


class NaiveForecast(Portable, BaseEstimator):  # type: ignore[misc]
    """Repeats the latest outcome of a row's series or, if `seasonal`, the one a whole number of seasons back.

    The first column is the time, and any others name the series. Rows of one time and series are averaged.
    """

    def __init__(self, seasonal: bool = False) -> None:
        self.seasonal = seasonal

    def _learn(self, X: pd.DataFrame, outcomes: Floats, weights: Floats | None) -> Self:
        weights = np.ones(len(X)) if weights is None else weights
        self.usual_ = np.average(outcomes, axis=0, weights=weights)
        sums = pd.DataFrame(np.column_stack([weights, outcomes * weights[:, None]]))
        totals = sums.groupby([_series_of(X), as_numbers(X.iloc[:, 0])]).sum()
        self.history_ = {
            name: (rows.index.get_level_values(1).to_numpy(), self._means(rows.to_numpy()))
            for name, rows in totals.groupby(level=0)
        }
        self.step_ = self._usual_step()
        self.season_ = self._best_season(X, outcomes) if self.seasonal else 0
        return self

    def _means(self, totals: Floats) -> Floats:
        """From each time's weight, and then its weighted sums."""
        return totals[:, 1:] / totals[:, :1]

    def _usual_step(self) -> float:
        steps = np.concatenate([np.diff(times) for times, _ in self.history_.values()])
        return float(np.median(steps)) if len(steps) else 0

    def _best_season(self, X: pd.DataFrame, outcomes: Floats) -> float:
        """The one that would have forecast the later training rows best, from the earlier half. 0 is none."""
        times = as_numbers(X.iloc[:, 0])
        seasons = [days for days in seasons_for(self.step_) if days <= np.ptp(times)]
        if not seasons:
            return 0
        origin = max(np.median(times), times.min() + max(seasons) - self.step_ / 2)
        later = times >= origin
        forecasts = (self._forecast(X[later], days, origin) for days in seasons)
        return seasons[int(np.argmin([((each - outcomes[later]) ** 2).sum() for each in forecasts]))]

    def _forecast(self, X: pd.DataFrame, season: float, origin: float = np.inf) -> Floats:
        """From the outcomes that came before both the row and the `origin`."""
        forecasts, wanted = np.tile(self.usual_, (len(X), 1)), as_numbers(X.iloc[:, 0])
        for name, members in pd.Series(wanted).groupby(_series_of(X)).indices.items():
            if name not in self.history_:
                continue
            rows = np.asarray(members)
            times, means = self.history_[name]
            places = np.searchsorted(times, np.fmin(wanted[rows], origin)) - 1
            if season:
                n_back = np.ceil((wanted[rows] - times[places] - self.step_ / 2) / season).clip(min=1)
                same_season = np.searchsorted(times, wanted[rows] - n_back * season + self.step_ / 2) - 1
                places = np.where(same_season >= 0, np.minimum(same_season, places), places)
            forecasts[rows[places >= 0]] = means[places[places >= 0]]
        return forecasts


class NaiveRegressor(RegressorMixin, NaiveForecast):  # type: ignore[misc]
    def fit(self, X: pd.DataFrame, y: Floats, sample_weight: Floats | None = None) -> Self:
        return self._learn(X, np.reshape(y, (-1, 1)), sample_weight)

    def predict(self, X: pd.DataFrame) -> Floats:
        return self._forecast(X, self.season_)[:, 0]


class NaiveClassifier(ClassifierMixin, NaiveForecast):  # type: ignore[misc]
    def fit(self, X: pd.DataFrame, y: Any, sample_weight: Floats | None = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._learn(X, np.eye(len(self.classes_))[codes], sample_weight)

    def _means(self, totals: Floats) -> Floats:
        """With one more row at the usual shares, so that no class is ruled out."""
        return np.asarray((totals[:, 1:] + self.usual_) / (totals[:, :1] + 1))

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        return self._forecast(X, self.season_)

    def predict(self, X: pd.DataFrame) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def _series_of(X: pd.DataFrame) -> np.ndarray:
    names = np.full(len(X), "", object)
    for _, cells in X.iloc[:, 1:].items():
        names = names + "|" + as_labels(cells).fillna("").to_numpy(object)
    return names
