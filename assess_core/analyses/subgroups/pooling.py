"""Random-effects meta-analysis: REML, with Hartung and Knapp's limits, as in R's metafor."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.special import chdtri, ndtr

from assess_core.arrays import Floats
from assess_core.inference.intervals import t_quantile

_SHARES = (np.arange(200) + 0.5) / 200
_BISECTIONS = 45


@dataclass(frozen=True)
class Pooled:
    estimate: float
    lower: float
    upper: float
    new_lower: float
    new_upper: float
    """Between these lies the true figure of a further group."""
    usual_lower: float
    usual_upper: float
    """The same by the usual formula, which takes tau squared as known."""
    tau2: float
    """The variance of the true figures between groups."""
    i2: float
    """The share of the groups' spread that is not chance."""


def pooled(values: Floats, variances: Floats, level: float) -> Pooled:
    """For two groups or more."""
    tau2, df = _reml(values, variances), len(values) - 1
    mean, total, q = map(float, _weighted(values, variances + tau2))
    variance, t = q / df / total, t_quantile(df, level)
    margin, reach = t * math.sqrt(variance), t * math.sqrt(variance + tau2)
    low, high = _allowing_for_any_tau2(values, variances, level)
    weights = 1 / variances
    typical = df / (weights.sum() - weights @ weights / weights.sum())
    new = min(mean - reach, low), max(mean + reach, high), mean - reach, mean + reach
    return Pooled(mean, mean - margin, mean + margin, *new, tau2, float(tau2 / (tau2 + typical)))


def _weighted(values: Floats, variances: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean, the sum of the weights, and Cochran's Q, for each row of `variances`."""
    weights = 1 / variances
    total = weights.sum(axis=-1)
    mean = (weights * values).sum(axis=-1) / total
    return mean, total, (weights * (values - mean[..., None]) ** 2).sum(axis=-1)


def _reml(values: Floats, variances: Floats) -> float:
    def deviance(tau2: float) -> float:
        _, total, q = _weighted(values, variances + tau2)
        return float(np.log(variances + tau2).sum() + np.log(total) + q)

    # A grid first, since groups of very unequal size can give two dips.
    grid = np.append(0, (np.ptp(values) ** 2 + variances.min()) * np.geomspace(1e-6, 2, 40))
    best = int(np.argmin([deviance(tau2) for tau2 in grid]))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    optimum = minimize_scalar(deviance, bounds=bounds, method="bounded", options={"xatol": 1e-9 * bounds[1]})
    return min(0.0, float(optimum.x), key=deviance)


def _allowing_for_any_tau2(values: Floats, variances: Floats, level: float) -> tuple[float, float]:
    """The usual interval for a new group takes tau squared as known, and is too short with few groups.

    This one averages over its confidence distribution, from Cochran's Q (after Nagashima and others, 2019).
    """
    tau2s = _tau2_giving(chdtri(len(values) - 1, _SHARES), values, variances)
    means, totals, _ = _weighted(values, variances + tau2s[:, None])
    spreads = np.sqrt(tau2s + 1 / totals)
    ends = (means - 9 * spreads).min(), (means + 9 * spreads).max()

    def quantile(share: float) -> float:
        return float(brentq(lambda x: ndtr((x - means) / spreads).mean() - share, *ends))

    return quantile(0.5 - level / 2), quantile(0.5 + level / 2)


def _tau2_giving(q: Floats, values: Floats, variances: Floats) -> Floats:
    """The tau squared at which Cochran's Q falls to each `q`; 0 where it is that low already."""
    low, high = np.zeros(len(q)), 2 * len(values) * values.var() / q
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        is_too_small = _weighted(values, variances + middle[:, None])[2] > q
        low, high = np.where(is_too_small, middle, low), np.where(is_too_small, high, middle)
    return low
