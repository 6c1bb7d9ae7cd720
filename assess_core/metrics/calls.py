"""Metrics of the confusion matrix. Each is a function of three shares of the rows for every class."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from assess_core.arrays import Floats
from assess_core.memory import remembered
from assess_core.metrics.formulas import calls_of, payoffs
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import Costs, Options

Average = str | int
""""macro", "weighted", or the position of one class."""
Shares = Any
"""Shape (..., classes); complex while a slope is being taken."""
_STEP = 1e-30


@dataclass(frozen=True)
class Margins:
    right: Shares
    observed: Shares
    called: Shares

    @property
    def total(self) -> Shares:
        return self.observed.sum(axis=-1, keepdims=True)

    @property
    def rightly_spared(self) -> Shares:
        return (self.total - self.observed) - (self.called - self.right)


Ratio = Callable[[Margins], tuple[Shares, Shares]]
"""Each class's numerator and denominator, with that class as the event."""
Formula = Callable[[Margins, Average], Shares]

RATIOS: dict[str, Ratio] = {
    "sensitivity": lambda m: (m.right, m.observed),
    "specificity": lambda m: (m.rightly_spared, m.total - m.observed),
    "precision": lambda m: (m.right, m.called),
    "npv": lambda m: (m.rightly_spared, m.total - m.called),
    "f1": lambda m: (2 * m.right, m.observed + m.called),
}


def averaged(ratio: Ratio) -> Formula:
    """In a mean, as in scikit-learn, a class that is never called has a precision of 0."""

    def formula(margins: Margins, average: Average) -> Shares:
        if isinstance(average, int):
            return _divided(*ratio(margins), np.nan)[..., average]
        occurs = (margins.observed + margins.called).real > 0
        weights = margins.observed if average == "weighted" else occurs
        return (_divided(*ratio(margins), 0) * weights).sum(axis=-1) / weights.sum(axis=-1)

    return formula


def balanced_accuracy(margins: Margins, _: Average) -> Shares:
    n_classes = (margins.observed.real > 0).sum(axis=-1)
    return _divided(margins.right, margins.observed, 0).sum(axis=-1) / n_classes


def kappa(margins: Margins, _: Average) -> Shares:
    """Cohen (1960)."""
    beyond_chance, by_chance, total = _agreement(margins)
    return _divided(beyond_chance, total**2 - by_chance, np.nan)


def mcc(margins: Margins, _: Average) -> Shares:
    """Gorodkin (2004). Where every row gets one call it is 0, its limit."""
    # Written so that a lone class gives exactly zero: the root would magnify any rounding.
    spreads = [
        (each * (each.sum(axis=-1, keepdims=True) - each)).sum(axis=-1)
        for each in (margins.observed, margins.called)
    ]
    return _divided(_agreement(margins)[0], np.sqrt(spreads[0] * spreads[1] + 0j), 0, least=1e-7)


def weighted_kappa(sample: Sample, options: Options) -> tuple[float, Floats]:
    """Cohen's (1968), with quadratic weights, and each row's influence on it."""
    cells, grades = confusion(sample, options), np.arange(sample.n_classes)
    distances = (grades[:, None] - grades) ** 2.0
    observed, called = cells.sum(axis=1), cells.sum(axis=0)
    found, by_chance = (cells * distances).sum(), observed @ distances @ called
    if not by_chance:
        return np.nan, np.zeros(len(sample))
    moves_chance = (distances @ called)[:, None] + observed @ distances - by_chance
    slopes = (found / by_chance * moves_chance - distances) / by_chance
    return round(float(1 - found / by_chance), 14) + 0.0, payoffs(sample, options, slopes) * sample.shares


def value_of(formula: Formula, sample: Sample, options: Options) -> float:
    # Rounding must not take a rate of none or all past its limit.
    return round(float(np.real(formula(Margins(*_margins(sample, options)), options.average))), 14) + 0.0


def influence_of(formula: Formula, sample: Sample, options: Options) -> Floats:
    """The slopes come from a complex step (Squire and Trapp 1998), which is exact to rounding."""
    margins = _margins(sample, options)
    stepped = margins + 1j * _STEP * np.eye(margins.size).reshape(-1, *margins.shape)
    slopes = np.imag(formula(Margins(*stepped.swapaxes(0, 1)), options.average)) / _STEP
    right, observed, called = np.nan_to_num(slopes).reshape(margins.shape)
    return payoffs(sample, options, np.diag(right) + observed[:, None] + called) * sample.shares


def rows_behind(ratio: Ratio, sample: Sample, options: Options) -> float | None:
    """The share of the rows in one class's denominator."""
    if not isinstance(options.average, int):
        return None
    return min(float(ratio(Margins(*_margins(sample, options)))[1][options.average]), 1)


def unseen_variance(ratio: Ratio, sample: Sample, options: Options) -> float:
    """What the influences miss in a mean over classes: a rate among very few rows, or none, shows no spread.

    It is the excess over the plain variance of one with a success and a failure added.
    """
    if isinstance(options.average, int):
        return 0
    margins = Margins(*_margins(sample, options))
    hits, rows = (sample.n_rows * each for each in ratio(margins))
    smoothed, plain = (hits + 1) / (rows + 2), _divided(hits * (rows - hits), rows**3, 0)
    occurs = margins.observed > 0
    weights = margins.observed if options.average == "weighted" else occurs / occurs.sum()
    return float(weights**2 @ np.maximum(smoothed * (1 - smoothed) / (rows + 1) - plain, 0))


def confusion(sample: Sample, options: Options) -> Floats:
    """The shares of the rows by their class (down) and their call (across)."""
    return _confusion(sample, options.threshold, options.costs)


@remembered(2)
def _confusion(sample: Sample, threshold: float | None, costs: Costs) -> Floats:
    size, made = sample.n_classes, calls_of(sample, Options(threshold, costs=costs))
    cells = [
        np.bincount(sample.codes * size + calls, sample.shares * share, size**2) for calls, share in made
    ]
    return np.asarray(np.sum(cells, axis=0).reshape(size, size))


def _margins(sample: Sample, options: Options) -> Floats:
    cells = confusion(sample, options)
    return np.array([cells.diagonal(), cells.sum(axis=1), cells.sum(axis=0)])


def _agreement(margins: Margins) -> tuple[Shares, Shares, Shares]:
    total, by_chance = margins.total[..., 0], (margins.observed * margins.called).sum(axis=-1)
    return margins.right.sum(axis=-1) * total - by_chance, by_chance, total


def _divided(numerator: Shares, denominator: Shares, otherwise: float, least: float = 1e-13) -> Shares:
    is_defined = np.real(denominator) > least
    return np.where(is_defined, numerator / np.where(is_defined, denominator, 1), otherwise)
