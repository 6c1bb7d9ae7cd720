"""The bootstrap of a statistic whose true value is known, and the rows that a resample leaves out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.metrics.auc_variance import bootstrap_aucs
from assess_core.metrics.sample import Sample
from assess_core.teaching.scores import Binormal, normal_scores

_LOG_SD = 0.6
_MEAN = math.exp(_LOG_SD**2 / 2)
_SEPARATION = 1.2
_OF_AMOUNTS: dict[str, tuple[Callable[..., Any], float]] = {
    "mean": (np.mean, _MEAN),
    "median": (np.median, 1.0),
    "sd": (partial(np.std, ddof=1), _MEAN * math.sqrt(math.expm1(_LOG_SD**2))),
    "maximum": (np.max, 3.0),
}
"""Each statistic and its true value. Amounts are log-normal, but uniform up to 3 for the maximum."""


@dataclass(frozen=True, eq=False)
class Bootstrapped:
    data: Floats | Sample
    estimate: float
    resampled: Floats
    truth: float

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% percentile interval."""
        lower, upper = np.quantile(self.resampled, [0.025, 0.975]).tolist()
        return lower, upper

    @property
    def covers(self) -> bool:
        return self.interval[0] <= self.truth <= self.interval[1]


def bootstrap(statistic: str, n_rows: int, n_resamples: int, seed: int) -> Bootstrapped:
    rng = np.random.default_rng([seed, 1])
    if statistic == "auc":
        sample = normal_scores(_SEPARATION, n_rows // 2, n_rows // 2, seed)
        aucs = bootstrap_aucs(sample, n_resamples, rng)
        return Bootstrapped(sample, sample.roc().auc, aucs, Binormal(_SEPARATION).auc)
    function, truth = _OF_AMOUNTS[statistic]
    data = rng.uniform(0, truth, n_rows) if statistic == "maximum" else rng.lognormal(0, _LOG_SD, n_rows)
    resampled = function(rng.choice(data, (n_resamples, n_rows)), axis=1)
    return Bootstrapped(data, float(function(data, axis=0)), resampled, truth)


def times_drawn(n_rows: int, n_resamples: int, seed: int) -> Indices:
    """How often each resample draws each row, shape (resamples, rows)."""
    drawn = np.random.default_rng(seed).integers(n_rows, size=(n_resamples, n_rows))
    cells = drawn + n_rows * np.arange(n_resamples)[:, None]
    return np.bincount(cells.ravel(), minlength=drawn.size).reshape(drawn.shape)


def chance_of_being_drawn(n_rows: int) -> float:
    return 1 - (1 - 1 / n_rows) ** n_rows
