"""Observed and predicted rates in bands of equal exposure, and Lorenz curves."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.bins import quantile_bins
from assess_core.inference.estimates import estimate
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.lorenz import concentration
from assess_core.metrics.sample import Sample
from assess_core.outcomes import Amount

_GRID = np.linspace(0, 1, 101)
_ENOUGH_FOR_TENTHS = 1000
"""Rows above zero. With fewer, the bands are fifths."""


def amount_of(sample: Sample) -> Amount:
    assert isinstance(sample.outcome, Amount)
    return sample.outcome


@remembered(1)
def lorenz_curve(sample: Sample) -> pd.DataFrame:
    """The shares of the exposure and the outcome, from the lowest rate up, averaged over the splits."""
    curves = (concentration(part) for part in sample.by_split.values())
    heights = [1 - curve.tpr_at(1 - _GRID) for curve in curves if curve.is_defined] or [_GRID]
    return pd.DataFrame({"exposure": _GRID, "outcome": np.mean(heights, axis=0)})


@remembered(1)
def lift_table(sample: Sample, level: float) -> pd.DataFrame:
    """A row for each band, from the lowest predicted rate."""
    return _by_band(sample, sample.rates, {"predicted": sample}, level)


def double_lift_table(first: Sample, second: Sample, level: float) -> pd.DataFrame:
    """From the rows that the first model predicts lowest beside the second. The two share their entries."""
    ratios = first.rates / np.maximum(second.rates, np.finfo(float).tiny)
    return _by_band(first, ratios, {"predicted": first, "other": second}, level)


def _by_band(sample: Sample, order: Floats, models: Mapping[str, Sample], level: float) -> pd.DataFrame:
    """Its share of the exposure, each model's rate, and the observed rate with its limits."""
    exposures = amount_of(sample).exposures * sample.shares
    n_above_zero = ((sample.observed > 0) / sample.times).sum()
    bands = quantile_bins(order, 10 if n_above_zero >= _ENOUGH_FOR_TENTHS else 5, exposures)
    rows = []
    for members in (bands == band for band in range(bands.max() + 1)):
        part, exposure = sample.part(members), exposures[members].sum()
        rates = {
            name: (each.predicted * sample.shares)[members].sum() / exposure for name, each in models.items()
        }
        # Against a rate of 1, observed over expected is the observed rate.
        observed = estimate(part.at_one_rate(1), METRICS["observed_expected"]).interval(level)
        rows.append([part.n_rows, exposure / exposures.sum(), *rates.values(), *observed])
    columns = ["rows", "exposure", *models, "observed", "lower", "upper"]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="band"), columns)
