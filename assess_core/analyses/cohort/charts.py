"""Charts of a model in another cohort, and period by period."""

import numpy as np
import pandas as pd

from assess_core.charts.curves import NET_BENEFIT, RISK, default_policies
from assess_core.charts.marks import (
    FINE_PERCENT,
    FROM_ZERO,
    Mark,
    band,
    curve,
    dots,
    error_bars,
    row_bars,
    rows_chart,
)
from assess_core.charts.style import GREY, GUIDE, PALETTE, RED, Chart, LineStyle, literal, new_chart, short

_MOST_ROWS = 15
_MOST_LINES = 5


def decision_chart(table: pd.DataFrame, colour: str) -> Chart:
    risks = table["risk"]
    top = max(table["upper"].max(), table["internal"].max(), table["all"].max())
    marks = [
        band(risks, table["lower"], table["upper"], colour),
        curve(risks, table["estimate"], LineStyle(colour), "Validation"),
        curve(risks, table["internal"], LineStyle(colour, "dot"), "Internal", width=1.5),
        *default_policies(risks, table["all"], 0 * risks),
    ]
    span = [min(-0.1 * top, 1.1 * max(table["estimate"].min(), -top)), 1.05 * top]
    return new_chart(marks, table, RISK, NET_BENEFIT, xaxis=FINE_PERCENT, yaxis_range=span)


def drift_chart(table: pd.DataFrame, colour: str) -> Chart:
    top = table.head(_MOST_ROWS)
    colours, places = np.where(top["psi"] > top["limit"], RED, colour), range(len(top))
    marks = [
        row_bars(top["psi"], colours, hover="PSI %{x:.3f}"),
        dots(top["limit"], places, GREY, "Limit", symbol="diamond", size=9, hover="Limit %{x:.3f}"),
    ]
    labels = (short(name, 36) for name in top.index)
    x = "Population stability index (PSI)"
    return rows_chart(marks, table, labels, x, 120 + 26 * len(top), showlegend=True, xaxis=FROM_ZERO)


def periods_chart(table: pd.DataFrame, key: str, label: str, colour: str, target: float | None) -> Chart:
    """The first row is the development period."""
    later, places, first = table.iloc[1:], np.arange(1, len(table)), table.iloc[0]
    known = later[f"{key}_lower"].notna().to_numpy()
    limits = error_bars([first[key]], [first[f"{key}_lower"]], [first[f"{key}_upper"]], GREY)
    reference = first[key] if target is None else target
    marks = [
        band(places[known], later[f"{key}_lower"][known], later[f"{key}_upper"][known], colour),
        curve([0, len(later)], [reference] * 2, GUIDE),
        dots([0], [first[key]], GREY, error_y=limits, hover="%{y:.3g}"),
        curve(places, later[key], LineStyle(colour), marker={"size": 8}, hover="%{y:.3g}"),
    ]
    return new_chart(marks, table, "", label, 360, xaxis=_periods_axis(list(table.index)))


def shifts_chart(shifts: pd.DataFrame) -> Chart:
    periods = list(dict.fromkeys(shifts["period"]))
    worst = shifts.groupby("column")["psi"].max().nlargest(_MOST_LINES).index
    marks = [
        curve(
            range(len(periods)),
            shifts["psi"][shifts["column"] == name],
            LineStyle(colour),
            short(name),
            marker={"size": 6},
            hover="%{fullData.name}: %{y:.3f}",
        )
        for name, colour in zip(worst, PALETTE, strict=False)
    ]
    limits = shifts[shifts["column"].isin(worst)].groupby("period", sort=False)["limit"].max()
    marks.append(curve(range(len(periods)), limits, LineStyle(GREY, "dash"), "Limit"))
    return new_chart(marks, shifts, "", "PSI", 360, xaxis=_periods_axis(periods), yaxis=FROM_ZERO)


def _periods_axis(names: list[str]) -> Mark:
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name) for name in names],
        "showgrid": False,
    }
