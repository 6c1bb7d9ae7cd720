"""Calibration curves: of bins of held-out rows, and of a spline through a cohort."""

import numpy as np
import pandas as pd

from assess_core.charts.curves import OBSERVED, PREDICTED, style_of
from assess_core.charts.marks import FINE_PERCENT, Mark, band, curve, dots
from assess_core.charts.style import GREY, GUIDE, Chart, LineStyle, literal, new_chart, short, translucent
from assess_core.metrics.sample import Sample


def calibration_chart(sample: Sample, table: pd.DataFrame) -> Chart:
    style = style_of(sample)
    look = {"marker": {"size": 8}, "hover": "Predicted %{x:.1%}, observed %{y:.1%}", "cliponaxis": False}
    marks = [
        band(table["predicted"], table["lower"], table["upper"], style.colour),
        curve([0, 1], [0, 1], GUIDE, "Perfect"),
        curve(table["predicted"], table["observed"], style, short(sample.origin.name), **look),
    ]
    top = min(1.1 * table[["predicted", "observed", "upper"]].max().max(), 1)
    axis = FINE_PERCENT | {"range": [0, top], "constrain": "domain", "showgrid": True}
    return new_chart(marks, table, PREDICTED, OBSERVED, 420, xaxis=axis, yaxis=axis | {"scaleanchor": "x"})


def smooth_calibration_chart(smooth: pd.DataFrame, sample: Sample, colour: str) -> Chart:
    predicted, outcome = sample.rates, None if sample.is_probability else sample.outcome.rate_name
    x, ends = smooth["predicted"], smooth[["predicted", "observed"]].to_numpy()
    if outcome:
        low, high = ends.min() - 0.05 * np.ptp(ends), ends.max() + 0.05 * np.ptp(ends)
    else:
        low, high = 0, min(1.05 * max(ends.max(), smooth["upper"].median()), 1)
    ticks = np.quantile(predicted, np.linspace(0.01, 0.99, min(len(predicted), 150)))
    marks = [
        band(x, smooth["lower"], smooth["upper"], colour),
        curve([low, high], [low, high], GUIDE, "Perfect"),
        curve(x, smooth["observed"], LineStyle(colour), "Smoothed"),
        _rug(ticks, low),
    ]
    axis = {"range": [low, high], "constrain": "domain", "showgrid": True} | ({} if outcome else FINE_PERCENT)
    noun = literal(outcome or "risk")
    return new_chart(marks, smooth, f"Predicted {noun}", f"Observed {noun}", xaxis=axis, yaxis=axis)


def _rug(x: np.ndarray, y: float) -> Mark:
    mark = dots(x, np.full(len(x), y), GREY, size=12, symbol="line-ns", hoverinfo="skip")
    return mark | {"marker": mark["marker"] | {"line": {"width": 1, "color": translucent(GREY, 0.6)}}}
