"""What a threshold moves along: the operating points, and the two classes' distributions of scores."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.analyses.threshold.rules import threshold_at
from assess_core.memory import remembered
from assess_core.metrics.sample import Sample

_MOST_POINTS = 140
_TAIL = 0.005


@dataclass(frozen=True)
class Scale:
    """Round limits on the user's scale, for an axis or a slider, and a step that suits them."""

    low: float
    high: float
    decimals: int

    @property
    def step(self) -> float:
        return 10.0**-self.decimals

    def clipped(self, value: float) -> float:
        return min(max(value, self.low), self.high)


def scale_of(sample: Sample) -> Scale:
    """It takes in nearly all of each class, but no far outlier, which would squeeze the rest together."""
    roc = sample.curve
    first = min(np.searchsorted(rate[1:], _TAIL) for rate in (roc.tpr, roc.fpr))
    last = max(np.searchsorted(rate[1:], 1 - _TAIL) for rate in (roc.tpr, roc.fpr))
    top, bottom = float(roc.thresholds[first]), float(roc.thresholds[last])
    if sample.is_probability and (top > 0.25 or top == bottom):
        return Scale(0, 1, 3)
    width = top - bottom or abs(top) or 1.0
    top = min(roc.thresholds[0], top + width / 2)
    bottom = max(roc.thresholds[-1], bottom - width / 2)
    low, high = sorted((sample.sign * float(bottom), sample.sign * float(top)))
    decimals = 2 - math.floor(math.log10(width))
    tick = 10.0 ** (1 - decimals)
    low, high = (math.ceil(low / tick) - 1) * tick, (math.floor(high / tick) + 1) * tick
    return Scale(
        round(max(low, 0) if sample.is_probability else low, decimals), round(high, decimals), decimals
    )


@remembered(3)
def operating_points(sample: Sample, *, including: int = 0) -> pd.DataFrame:
    """Columns threshold, fpr and tpr, from flagging no row to flagging all; two hundred at most.

    Thresholds are on the user's scale and finite, so each can be given back as a fixed threshold.
    """

    roc, scale = sample.curve, scale_of(sample)
    # Even steps along the curve, and along the scale for charts that are drawn against it.
    along_scale = np.searchsorted(-roc.thresholds, -sample.sign * np.linspace(scale.low, scale.high, 50))
    points = np.unique([*roc.thinned(_MOST_POINTS), *along_scale, 0, including, len(roc.thresholds)])
    top, bottom = float(roc.thresholds[0]), float(roc.thresholds[-1])
    above_all = max(round(top + scale.step, scale.decimals), math.nextafter(top, math.inf))
    thresholds = np.clip([threshold_at(roc, int(point)) for point in points], bottom, above_all)
    return pd.DataFrame(
        {"threshold": sample.sign * thresholds + 0.0, "fpr": roc.fpr[points], "tpr": roc.tpr[points]}
    )


@remembered(1)
def distributions(sample: Sample) -> pd.DataFrame:
    """A histogram of each class: columns low, high, events and others. The end bins hold any outliers."""

    roc, scale = sample.curve, scale_of(sample)
    values = np.clip(sample.sign * roc.thresholds, scale.low, scale.high)
    n_bins = 20 if sample.n_rows < 500 else 40
    width = (scale.high - scale.low) / n_bins
    edges = np.linspace(scale.low, scale.high, n_bins + 1)
    if not sample.is_probability and not (roc.thresholds % 1).any():
        # Bins of whole widths, or a points score would look like a comb.
        edges = np.arange(math.floor(scale.low) - 0.5, scale.high + math.ceil(width), math.ceil(width))
    events, others = (
        np.histogram(values, edges, weights=weights)[0] / weights.sum()
        for weights in (roc.events, roc.others)
    )
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "events": events, "others": others})


def finite_threshold(sample: Sample, threshold: float) -> float:
    """The threshold itself or, for an infinite one, a number that makes the same calls on the tested rows."""
    if math.isfinite(threshold):
        return threshold
    return float(operating_points(sample)["threshold"].iloc[0 if sample.sign * threshold > 0 else -1])
