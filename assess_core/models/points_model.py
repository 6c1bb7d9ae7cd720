"""A points card as a scikit-learn classifier. It travels inside a downloaded model.

A penalised logistic regression first learns a smooth shape for each predictor, all of them together. Each
shape is then cut into the few bands that keep most of it, and rounded to whole points.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import LogisticRegression

from assess_core.arrays import Floats, Indices
from assess_core.outcomes.links import LOGIT, expit, newton_regression
from assess_core.portable import Portable

_FINE_BANDS, _FEWEST_ROWS = 20, 5
_PENALTY, _BEND_SIZE, _STEP_SIZE = 4.0, 0.25, 0.2
"""The ridge penalty; and how large a bend, and a step between fine bands, may be beside a slope."""
_SMALLEST_BAND = 0.03
_WORTH_A_BEND, _WORTH_A_BAND = 4.0, 0.3
"""In units of deviance: what a shape must lose by being made monotone, or by having a band fewer."""
_MOST_COLUMNS_TRIED = 60


@dataclass(frozen=True, eq=False)
class Bands(Portable):
    """The points of one encoded column: for each band or code, and last for a gap."""

    cuts: Floats | None
    """Where each band but the first begins. None for the codes of a category."""
    points: Floats

    def places(self, values: Floats) -> Indices:
        last = len(self.points) - 1
        found = values if self.cuts is None else np.searchsorted(self.cuts, values, "right")
        return np.where(np.isnan(values) | (found >= last), last, found).astype(np.intp)

    def __call__(self, values: Floats) -> Floats:
        return self.points[self.places(values)]


class PointsCard(Portable, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The last `n_coded` columns hold the codes of categories. More points mean a higher risk."""

    def __init__(self, n_coded: int = 0, doubling: int = 20, bands: int = 6, predictors: int = 15) -> None:
        self.n_coded, self.doubling, self.bands, self.predictors = n_coded, doubling, bands, predictors

    def fit(self, X: Any, y: Indices, sample_weight: Floats | None = None) -> "PointsCard":
        x, self.classes_ = np.asarray(X, float), np.arange(2)
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        fine = {
            at: _fine_bands(x[:, at], is_coded=at >= x.shape[1] - self.n_coded) for at in range(x.shape[1])
        }
        fine = _strongest(fine, x, y, weights)
        shapes, information = _shapes(fine, x, y, weights)
        # Dropping half of the excess at a time lets a predictor show its worth once its twin has gone.
        while len(shapes) > self.predictors:
            spread = {at: np.cov(shape(x[:, at]), aweights=weights) for at, shape in shapes.items()}
            kept = sorted(spread, key=spread.__getitem__)[-((len(shapes) + self.predictors) // 2) :]
            shapes, information = _shapes({at: fine[at] for at in sorted(kept)}, x, y, weights)
        cards = {at: self._card(shape, x[:, at], information) for at, shape in shapes.items()}
        self.cards_ = {at: card for at, card in cards.items() if card.points.any()}
        totals = self.points(x)
        centre = np.average(totals, weights=weights)
        offsets = (totals - centre) * self._log_odds_per_point
        start = LOGIT.to(np.average(y, weights=weights))
        (level,), _ = newton_regression(LOGIT, y.astype(float), np.ones((len(y), 1)), offsets, weights, start)
        self.even_odds_ = round(centre - level / self._log_odds_per_point)
        self.usual_totals_ = tuple(np.quantile(totals, [0.002, 0.998]))
        return self

    @property
    def _log_odds_per_point(self) -> float:
        return math.log(2) / self.doubling

    def _card(self, shape: Bands, values: Floats, information: Floats) -> Bands:
        sizes = np.bincount(shape.places(values), information, len(shape.points)).astype(float)
        effects, is_seen = shape.points.copy(), sizes > 0
        # What no training row had counts as average.
        effects[~is_seen] = np.average(effects, weights=sizes)
        order = np.flatnonzero(is_seen[:-1])
        if shape.cuts is None:
            order = order[np.argsort(effects[order], kind="stable")]
        elif len(order):
            effects[order] = _monotone_if_it_can_be(effects[order], sizes[order])
        least = 0 if shape.cuts is None else _SMALLEST_BAND * sizes.sum()
        for band in np.split(order, _best_breaks(effects[order], sizes[order], self.bands, least)):
            effects[band] = np.average(effects[band], weights=sizes[band]) if len(band) else 0
        points = np.round((effects - effects.min()) / self._log_odds_per_point)
        if shape.cuts is None:
            return Bands(None, points)
        changes = np.flatnonzero(np.diff(points[:-1]))
        return Bands(shape.cuts[changes], points[[0, *(changes + 1), -1]])

    def points(self, X: Any) -> Floats:
        x = np.asarray(X, float)
        return sum((card(x[:, at]) for at, card in self.cards_.items()), np.zeros(len(x)))

    def log_odds(self, totals: Any) -> Any:
        return (totals - self.even_odds_) * self._log_odds_per_point

    def decision_function(self, X: Any) -> Any:
        return self.log_odds(self.points(X))

    def predict_proba(self, X: Any) -> Floats:
        risk = expit(self.decision_function(X))
        return np.column_stack([1 - risk, risk])

    def predict(self, X: Any) -> Any:
        return (self.decision_function(X) >= 0).astype(int)


def _fine_bands(values: Floats, *, is_coded: bool) -> Bands:
    known = np.sort(values[~np.isnan(values)])
    if is_coded:
        return Bands(None, np.zeros(int(known.max(initial=0)) + 2))
    distinct, cuts = np.unique(known), list[float]()
    n_bands = min(_FINE_BANDS, len(known) // _FEWEST_ROWS)
    if len(distinct) <= n_bands:
        cuts = [_roundest(low, high) for low, high in pairwise(distinct)]
    else:
        # Each cut may move by a third of a band, to fall on a round number.
        for middle in np.arange(1, n_bands):
            low, high = known[((middle + np.array([-1, 1]) / 3) / n_bands * len(known)).astype(int)]
            above = distinct[np.searchsorted(distinct, low, "right") :]
            cuts += [_roundest(low, max(high, above[0]))] if len(above) else []
    # A band that no row falls in would have no points of its own.
    firsts = np.unique(np.searchsorted(distinct, np.unique(cuts)), return_index=True)[1]
    return Bands(np.unique(cuts)[firsts], np.zeros(len(firsts) + 2))


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and at most `high`."""
    if low < 0 <= high:
        return 0.0
    largest = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(largest, largest - 15, -1):
        for step in (10.0**power, 10.0**power / 2):
            if low < (cut := round(math.floor(high / step + 1e-9) * step, 1 - power)) <= high:
                return cut
    return high


def _strongest(fine: dict[int, Bands], x: Floats, y: Indices, weights: Floats) -> dict[int, Bands]:
    """Of very many columns, those whose bands tell most of the outcome by themselves."""
    if len(fine) <= _MOST_COLUMNS_TRIED:
        return fine
    residuals = weights * (y - np.average(y, weights=weights))
    merits = {}
    for at, bands in fine.items():
        places = bands.places(x[:, at])
        sums, sizes = np.bincount(places, residuals), np.bincount(places, weights)
        merits[at] = (sums[sizes > 0] ** 2 / sizes[sizes > 0] - np.var(residuals)).sum()
    kept = sorted(merits, key=merits.__getitem__)[-_MOST_COLUMNS_TRIED:]
    return {at: fine[at] for at in sorted(kept)}


def _shapes(
    fine: dict[int, Bands], x: Floats, y: Indices, weights: Floats
) -> tuple[dict[int, Bands], Floats]:
    """Each fine band's log odds, with what each row tells of them."""
    bases = {at: _basis(bands, x[:, at]) for at, bands in fine.items()}
    design = np.hstack([basis[fine[at].places(x[:, at])] for at, basis in bases.items()])
    model = LogisticRegression(C=1 / _PENALTY, solver="newton-cholesky", tol=1e-6).fit(design, y, weights)
    ends = np.cumsum([basis.shape[1] for basis in bases.values()])
    slopes = dict(zip(bases, np.split(model.coef_[0], ends[:-1]), strict=True))
    risks = model.predict_proba(design)[:, 1]
    shapes = {at: Bands(fine[at].cuts, basis @ slopes[at]) for at, basis in bases.items()}
    return shapes, weights * np.maximum(risks * (1 - risks), 1e-9)


def _basis(bands: Bands, values: Floats) -> Floats:
    """A row for each band and for a gap. A number gets two slopes, a bend, and a small step at each cut."""
    n_places, places = len(bands.points), bands.places(values)
    known = places < n_places - 1
    if bands.cuts is None or not len(bands.cuts):
        return np.eye(n_places)
    sizes = np.bincount(places[known], minlength=n_places - 1)
    means = np.bincount(places[known], values[known], n_places - 1) / sizes
    ranks = sizes.cumsum() - sizes / 2
    slopes = np.column_stack([_standard(means, sizes), _standard(ranks, sizes)]) / math.sqrt(2)
    bend = _BEND_SIZE * _standard(_standard(means, sizes) ** 2, sizes)
    steps = _STEP_SIZE * np.tri(n_places - 1, n_places - 2, -1)
    columns = np.column_stack([slopes, bend, steps - np.average(steps, axis=0, weights=sizes)])
    gap = np.eye(n_places)[:, -1]
    return np.column_stack([np.vstack([columns, np.zeros(columns.shape[1])]), gap])


def _standard(values: Floats, sizes: Any) -> Floats:
    centred = values - np.average(values, weights=sizes)
    return np.asarray(
        centred / max(np.sqrt(np.average(centred**2, weights=sizes)), 1e-9 * np.abs(values).max())
    )


def _monotone_if_it_can_be(effects: Floats, sizes: Floats) -> Floats:
    fits = (isotonic_regression(effects, sample_weight=sizes, increasing=way) for way in (True, False))
    best: Floats = min(fits, key=lambda fit: sizes @ (fit - effects) ** 2)
    return best if sizes @ (best - effects) ** 2 < _WORTH_A_BEND else effects


def _best_breaks(effects: Floats, sizes: Floats, most: int, least: float) -> list[int]:
    """Where to part a sequence so that its parts' means stay closest to it (Fisher 1958)."""
    size, first, second = (np.append(0, (sizes * effects**power).cumsum()) for power in range(3))
    spans = size - size[:, None]
    with np.errstate(all="ignore"):
        losses = second - second[:, None] - (first - first[:, None]) ** 2 / spans
    losses = np.where((spans > 0) & (spans >= min(least, size[-1])), losses, np.inf) + _WORTH_A_BAND
    so_far, starts = [losses[0]], []
    for _ in range(most - 1):
        ways = so_far[-1][:, None] + losses
        so_far.append(ways.min(axis=0))
        starts.append(ways.argmin(axis=0))
    breaks = [len(effects)]
    for start in reversed(starts[: int(np.argmin([each[-1] for each in so_far]))]):
        breaks.insert(0, int(start[breaks[0]]))
    return breaks[:-1]
