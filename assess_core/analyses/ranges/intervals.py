"""Prediction intervals for a number, from held-out errors that are scaled by the size of the prediction."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from assess_core.analyses.ranges.drift import Drift
from assess_core.arrays import Floats, Indices
from assess_core.bins import members_of, quantile_bins
from assess_core.errors import InputError
from assess_core.memory import remembered
from assess_core.metrics.sample import Sample

USUAL_COVERAGE = 0.9
_ROWS_FOR_A_SCALE, _MOST_SCALES = 50, 10
_FOLDS, _BANDS = 10, 5
_CAUTION = 0.2
"""In standard errors of a tail's share, so that a band with unlucky rows still comes near the coverage."""
_LEAST_REACH = 0.1
"""To either side of the prediction, in mean absolute errors."""


@dataclass(frozen=True, eq=False)
class ByPrediction:
    """A figure that is known in a few bands of the prediction, and runs straight between them."""

    centres: Floats
    values: Floats

    def __call__(self, predicted: Floats) -> Floats:
        return np.asarray(np.interp(predicted, self.centres, self.values))


@dataclass(frozen=True, eq=False)
class Ranges:
    scale: ByPrediction
    lower_end: ByPrediction
    upper_end: ByPrediction
    """Quantiles of the scaled errors."""
    floor: float
    reaches_floor: ByPrediction
    """Above 0 where more outcomes lie on the floor than the lower tail may leave out."""
    drift: Drift = field(default_factory=Drift)

    @classmethod
    def of(cls, tested: Sample, coverage: float) -> "Ranges":
        """Cross-conformal (Vovk 2015) in each band: each error comes from a fit that did not see its row."""
        predicted, weights, tail = tested.predicted, tested.shares, (1 - coverage) / 2
        floor = 0 if tested.observed.min() >= 0 else -math.inf
        errors = tested.observed - np.maximum(predicted, floor)
        scale = _scale_of(tested, errors)
        scaled = errors / scale(predicted)
        bands = bands_of(predicted, min(max(tested.n_rows // _fewest_rows(coverage), 1), _BANDS))
        ends, on_floor = [], []
        for band in bands:
            left_out = _safe_tail(tail, float((1 / tested.times[band]).sum()))
            shares = [left_out, 1 - left_out]
            ends.append(np.quantile(scaled[band], shares, weights=weights[band], method="inverted_cdf"))
            on_floor.append(np.average(tested.observed[band] == floor, weights=weights[band]))
        centres = _centres(predicted, bands)
        lower_ends, upper_ends = np.transpose(ends)
        return cls(
            scale,
            ByPrediction(centres, np.minimum(lower_ends, -_LEAST_REACH)),
            ByPrediction(centres, np.maximum(upper_ends, _LEAST_REACH)),
            floor,
            ByPrediction(centres, np.array(on_floor) - tail),
        )

    def around(self, predicted: Floats) -> tuple[Floats, Floats]:
        """Each range holds its prediction, even one that is under the floor."""
        start = np.maximum(predicted, self.floor)
        scale = self.scale(predicted) * self.drift.growth
        below, above = self.lower_end(predicted) * scale, self.upper_end(predicted) * scale
        shift = self.drift.shift * (above - below)
        lower = start + below + np.minimum(shift, 0)
        upper = start + above + np.maximum(shift, 0)
        # A range that stopped just short of the floor would miss all those outcomes at once.
        lower = np.where(self.reaches_floor(predicted) > 0, self.floor, np.maximum(lower, self.floor))
        return np.minimum(lower, predicted), upper


def _scale_of(tested: Sample, errors: Floats) -> ByPrediction:
    bands = bands_of(tested.predicted, min(max(tested.n_rows // _ROWS_FOR_A_SCALE, 1), _MOST_SCALES))
    sizes = np.array([np.average(np.abs(errors[band]), weights=tested.shares[band]) for band in bands])
    return ByPrediction(_centres(tested.predicted, bands), np.maximum(sizes, 0.01 * sizes.mean() + 1e-300))


def _safe_tail(tail: float, n_rows: float) -> float:
    """Each tail has one row more than was seen: the new one."""
    return max(tail - 0.5 / n_rows - _CAUTION * math.sqrt(tail * (1 - tail) / n_rows), 0)


def _fewest_rows(coverage: float) -> int:
    """The range between the least and the greatest of so many errors has the coverage."""
    return math.ceil(round(2 / (1 - coverage), 6)) - 1


@remembered(2)
def ranges_for(sample: Sample, coverage: float) -> Ranges:
    if sample.n_rows < (fewest := _fewest_rows(coverage)):
        raise InputError(
            f"Ranges that hold {coverage * 100:g}% of outcomes need {fewest:,} tested rows. Lower the "
            "coverage."
        )
    ranges, tested = Ranges.of(sample, coverage), sample.first
    return replace(ranges, drift=Drift.of(tested, *ranges.around(tested.predicted)))


@remembered(2)
def cross_fitted_ranges(sample: Sample, coverage: float) -> Floats:
    """Lower and upper for each row's first test, from the errors of other rows alone."""
    tested = sample.first
    folds = tested.folds(_FOLDS)
    ends = np.array(ranges_for(sample, coverage).around(tested.predicted))
    for fold in np.unique(folds) if np.ptp(folds) else ():
        others = Ranges.of(tested.take(folds != fold), coverage)
        ends[:, folds == fold] = others.around(tested.predicted[folds == fold])
    return ends


def by_size(tested: Sample, figures: dict[str, Floats]) -> pd.DataFrame:
    """The mean of each figure in each fifth of the predictions."""
    rows = [
        {
            "from": tested.predicted[band].min(),
            "to": tested.predicted[band].max(),
            "rows": round(float((1 / tested.times[band]).sum())),
            **{
                name: np.average(values[band], weights=tested.shares[band])
                for name, values in figures.items()
            },
        }
        for band in bands_of(tested.predicted, _BANDS)
    ]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="band"))


def bands_of(predicted: Floats, count: int) -> list[Indices]:
    return members_of(quantile_bins(predicted, count))


def _centres(predicted: Floats, bands: list[Indices]) -> Floats:
    return np.array([np.median(predicted[band]) for band in bands])
