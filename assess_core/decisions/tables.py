"""The figures as text, for the page and the report."""

import math

import pandas as pd

from assess_core.decisions.calibration import FIGURES, Calibration
from assess_core.decisions.ranking import Gains
from assess_core.decisions.segments import MEASURES, Segments
from assess_core.wording import decimals_for, figure

_PLAIN_NUMBERS = ("auc", "rmse", "mae", "bias")


def figure_and_range(estimate: float, lower: float, upper: float, *, share: bool = False) -> tuple[str, str]:
    """The figure and its interval, to the digits that the interval supports; a share is in per cent."""
    if not math.isfinite(estimate):
        return "undefined", ""
    factor, unit = (100, "%") if share else (1, "")
    has_interval = math.isfinite(upper - lower)
    decimals = decimals_for(factor * lower, factor * upper) if upper > lower or not share else 1
    value, low, high = (figure(factor * number, decimals) for number in (estimate, lower, upper))
    return value + unit, f"{low} to {high}{unit}" if has_interval else ""


def decile_table(gains: Gains) -> pd.DataFrame:
    deciles = gains.deciles
    decimals = 1 if gains.prevalence >= 0.05 else 2

    def shares(column: str) -> list[str]:
        return [f"{share:.{decimals}%}" for share in deciles[column]]

    lifts = deciles[["cumulative_lift", "lower", "upper"]].to_numpy()
    return pd.DataFrame(
        {
            "Decile": deciles["decile"].astype(str),
            "Event rate": shares("event_rate"),
            "Lift": [figure(lift, 2) for lift in deciles["lift"]],
            "Events found so far": [f"{gain:.1%}" for gain in deciles["gain"]],
            "Event rate so far": shares("precision"),
            "Cumulative lift": [
                f"{lift:.2f} ({lower:.2f} to {upper:.2f})" if upper - lower > 1e-6 else f"{lift:.2f}"
                for lift, lower, upper in lifts
            ],
        }
    )


def calibration_table(calibration: Calibration) -> pd.DataFrame:
    rows = [(FIGURES[key][0], *figure_and_range(*found)) for key, found in calibration.figures.items()]
    return pd.DataFrame(rows, columns=["Figure", "Estimate", "Interval"])


def segment_table(segments: Segments, measure: str | None = None) -> pd.DataFrame:
    """With every interval, or with only that of one measure so as to fit a screen."""
    sizes = segments.sizes
    columns = {
        "Segment": list(sizes.index),
        "Rows": [f"{rows:,}{' (thin)' * thin}" for rows, thin in sizes.itertuples(index=False)],
    }
    for key, table in segments.figures.items():
        texts = (figure_and_range(*row, share=key not in _PLAIN_NUMBERS) for row in table.to_numpy())
        columns[MEASURES[key]] = [
            f"{value} ({span})" if span and measure in (None, key) else value for value, span in texts
        ]
    return pd.DataFrame(columns)
