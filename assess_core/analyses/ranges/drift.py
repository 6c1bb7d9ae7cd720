"""How a model's errors change with time. Where they clearly do, past errors say nothing of later ones."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from assess_core.arrays import Floats
from assess_core.bins import quantile_bins
from assess_core.metrics.sample import Sample

_PERIODS = 5
_FALSE_ALARMS = 0.01
_SHARE_THAT_MATTERS = 0.02
"""Of the errors' variance. A steady drift of this size costs a 90% range about two points of coverage."""
_LOOK_AHEAD = 0.25
"""As a share of the time that the study spans."""


@dataclass(frozen=True)
class Drift:
    """What will have become of the errors if they keep their course."""

    shift: float = 0
    """As a share of the range's width."""
    growth: float = 1
    is_clear: bool = False

    @classmethod
    def of(cls, tested: Sample, lower: Floats, upper: Floats) -> "Drift":
        times = tested.origin.plan.data.times
        if times is None or np.ptp(times[tested.rows]) == 0:
            return cls()
        # Measured against their ranges, so that neither a few huge errors nor the large predictions decide.
        widths = np.where(upper > lower, upper - lower, 1)
        errors = (tested.observed.clip(lower, upper) - tested.predicted) / widths
        sizes = np.abs(errors - np.median(errors))
        clocks, ahead = _clocks(tested, (times - times.min()) / np.ptp(times))
        periods = np.eye(_PERIODS)[quantile_bins(clocks[:, 0], _PERIODS)]
        level = _Regression.of(errors, clocks)
        size = _Regression.of(sizes, clocks[:, :1])
        return cls(
            shift=level.change_by(ahead),
            growth=1 + max(size.change_by(ahead[:1]), 0) / (sizes.mean() or 1),
            is_clear=level.is_clear or size.is_clear or _Regression.of(errors, periods).is_clear,
        )


@dataclass(frozen=True, eq=False)
class _Regression:
    means: Floats
    slopes: Floats
    f: float = 0
    is_clear: bool = False
    """By the F test, and by enough to matter."""

    @classmethod
    def of(cls, values: Floats, columns: Floats) -> "_Regression":
        means = columns.mean(axis=0)
        slopes, _, rank, _ = np.linalg.lstsq(columns - means, values)
        fitted, spare_rows = (columns - means) @ slopes, len(values) - rank - 1
        explained, left = float(fitted.var()), float((values - fitted).var())
        if not (explained and left and spare_rows):
            return cls(means, slopes)
        f = (explained / rank) / (left / spare_rows)
        matters = explained > _SHARE_THAT_MATTERS * (explained + left)
        return cls(means, slopes, f, matters and bool(fdtrc(rank, spare_rows, f) < _FALSE_ALARMS))

    def change_by(self, point: Floats) -> float:
        """From the mean, less the share of it that chance explains (Copas 1983)."""
        return float((point - self.means) @ self.slopes) * (1 - 1 / max(self.f, 1))


def _clocks(tested: Sample, times: Floats) -> tuple[Floats, Floats]:
    """Each row's time and, forward in time, the age of the fit that predicted it; then the same further on.

    A tree that follows a trend starts each period well and falls behind, which only the age shows.
    """
    own, splits = times[tested.rows], tested.origin.plan.splits
    if not splits.traits.is_ordered:
        return own[:, None], np.array([1 + _LOOK_AHEAD])
    starts = np.sort([times[split.test].min() for split in splits])
    ages = own - starts[np.searchsorted(starts, own, "right") - 1]
    return np.column_stack([own, ages]), np.array([1 + _LOOK_AHEAD, _LOOK_AHEAD])
