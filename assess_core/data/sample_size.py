"""How many rows a regression model needs, by Riley and others (2019), as in R's pmsampsize."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from statistics import NormalDist

import numpy as np
import pandas as pd

from assess_core.errors import InputError
from assess_core.wording import counted, uncapitalised

TYPICAL_SHARE = 0.15
"""Of the largest possible R-squared: Riley's advice where nothing better is known."""
_OPTIMISM = _RATE_MARGIN = 0.05
_MEAN_MARGIN = 0.1
_ROWS_FOR_THE_SPREAD = 234


@dataclass(frozen=True, eq=False, repr=False)
class SampleSize:
    n_rows: int
    n_events: int | None
    n_parameters: int
    r2: float
    """Cox and Snell's, for two classes."""
    criteria: pd.DataFrame
    """A row for each aim, by name: rows and meaning."""

    @property
    def text(self) -> str:
        events = "" if self.n_events is None else f", with {counted(self.n_events, 'event')}"
        aim = self.criteria["meaning"].iloc[int(self.criteria["rows"].argmax())]
        return (
            f"A regression model with {counted(self.n_parameters, 'parameter')} needs at least "
            f"{counted(self.n_rows, 'row')}{events}, {uncapitalised(aim)}."
        )

    def times(self, factor: float) -> "SampleSize":
        rows = np.ceil(self.criteria["rows"] * factor).astype(int)
        return replace(self, n_rows=int(rows.max()), criteria=self.criteria.assign(rows=rows))

    def __repr__(self) -> str:
        return self.text


def sample_size(
    n_parameters: int,
    *,
    prevalence: float | None = None,
    r2: float | None = None,
    auc: float | None = None,
    mean: float | None = None,
    sd: float | None = None,
    shrinkage: float = 0.9,
) -> SampleSize:
    """The fewest rows on which to develop a regression model.

    Parameters
    ----------
    n_parameters : the candidate coefficients, without the intercept. A category has one fewer than levels.
    prevalence : the share of events. Leave it out for a numeric outcome.
    r2 : the R-squared that is expected; Cox and Snell's for two classes. By default, 15% of the largest.
    auc : for two classes, the expected AUC, in place of `r2`.
    mean, sd : of a numeric outcome, so that its mean is also known within 10%.
    shrinkage : the calibration slope to aim for.

    Examples
    --------
    >>> sample_size(n_parameters=24, prevalence=0.174, r2=0.288).n_rows
    662
    """
    if not (isinstance(n_parameters, Integral) and 1 <= n_parameters <= 10**7):
        raise InputError(f"The number of parameters must be a whole number, 1 or more, not {n_parameters!r}.")
    _require("The prevalence", prevalence, 0, 1)
    _require("The AUC", auc, 0.5, 1)
    _require("The shrinkage", shrinkage, 0, 1)
    _require("The standard deviation", sd, 0, math.inf)
    _require("The mean", mean, -math.inf, math.inf)
    if auc is not None and (r2 is not None or prevalence is None):
        raise InputError("An AUC goes with a prevalence, and takes the place of the R-squared.")
    if (mean is None) != (sd is None) or None not in (mean, prevalence):
        raise InputError("Give a prevalence for two classes, or both a mean and a standard deviation.")
    most = 1 if prevalence is None else largest_r2(prevalence)
    if r2 is None:
        r2 = r2_from_auc(auc, prevalence) if auc and prevalence else TYPICAL_SHARE * most
    _require("At this prevalence, the R-squared" if prevalence else "The R-squared", r2, 0, most)
    p = int(n_parameters)
    rows = (
        _for_events(p, r2, shrinkage, prevalence) if prevalence else _for_numbers(p, r2, shrinkage, mean, sd)
    )
    meanings = {
        "shrinkage": f"To keep overfitting within {1 - shrinkage:.0%}",
        "optimism": f"To keep the apparent R-squared within {_OPTIMISM} of the true one",
        "event_rate": f"To know the event rate within {_RATE_MARGIN}",
        "spread": "To know the spread of the errors within 10%",
        "mean": f"To know the mean outcome within {_MEAN_MARGIN:.0%}",
    }
    criteria = pd.DataFrame({"rows": rows, "meaning": {aim: meanings[aim] for aim in rows}})
    n_rows = max(rows.values())
    n_events = math.ceil(n_rows * prevalence) if prevalence else None
    return SampleSize(n_rows, n_events, p, r2, criteria.rename_axis("aim"))


def largest_r2(prevalence: float) -> float:
    return 1 - math.exp(-2 * _entropy(prevalence))


def r2_from_auc(auc: float, prevalence: float) -> float:
    """Where both classes' scores are normal with one variance (Riley, Van Calster and Collins 2021)."""
    gap, (points, weights) = math.sqrt(2) * NormalDist().inv_cdf(auc), np.polynomial.hermite_e.hermegauss(80)
    log_odds = math.log(prevalence / (1 - prevalence)) + gap * points
    losses = prevalence * np.logaddexp(0, -log_odds - gap**2 / 2)
    losses += (1 - prevalence) * np.logaddexp(0, log_odds - gap**2 / 2)
    return 1 - math.exp(-2 * (_entropy(prevalence) - np.average(losses, weights=weights)))


def _entropy(share: float) -> float:
    return -share * math.log(share) - (1 - share) * math.log(1 - share)


def _for_events(p: int, r2: float, shrinkage: float, prevalence: float) -> dict[str, int]:
    def rows_for(slope: float) -> int:
        return math.ceil(p / ((slope - 1) * math.log1p(-r2 / slope)))

    if r2 >= shrinkage:
        raise InputError(f"The shrinkage must be above the R-squared, {r2:.3g}.")
    return {
        "shrinkage": rows_for(shrinkage),
        "optimism": rows_for(r2 / (r2 + _OPTIMISM * largest_r2(prevalence))),
        "event_rate": math.ceil((1.96 / _RATE_MARGIN) ** 2 * prevalence * (1 - prevalence)),
    }


def _for_numbers(p: int, r2: float, shrinkage: float, mean: float | None, sd: float | None) -> dict[str, int]:
    def slope(n: int) -> float:
        return 1 + (p - 2) / (n * math.log((1 - r2) * (n - p - 1) / (n - 1)))

    rows = {
        "shrinkage": _first(lambda n: slope(n) >= shrinkage, p + 2),
        "optimism": math.ceil(1 + p * (1 - r2) / _OPTIMISM),
        "spread": _ROWS_FOR_THE_SPREAD + p,
    }
    if mean and sd:
        from scipy.special import stdtrit  # The checks use this module, and must start without SciPy.

        noise, margin = sd * math.sqrt(1 - r2), _MEAN_MARGIN * abs(mean)
        rows["mean"] = _first(
            lambda n: float(stdtrit(n - p - 1, 0.975)) * noise / math.sqrt(n) <= margin, p + 2
        )
    return rows


def _first(is_enough: Callable[[int], bool], start: int) -> int:
    return start if is_enough(start) else start + bisect_left(range(start, 10**13), True, key=is_enough)


def _require(name: str, value: object, low: float, high: float) -> None:
    if value is not None and not (isinstance(value, Real) and low < float(value) < high):
        span = f"between {low:g} and {high:.3g}" if math.isfinite(high) else f"above {low:g}"
        raise InputError(f"{name} must be a number{f' {span}' if math.isfinite(low) else ''}, not {value!r}.")
