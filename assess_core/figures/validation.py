"""Charts of a model in other cohorts, centres and periods, and of its stability."""

import numpy as np
import pandas as pd

from assess_core.figures.marks import (
    FROM_ZERO,
    Mark,
    band,
    bars,
    curve,
    dots,
    intervals,
    rows_axis,
    upright,
)
from assess_core.figures.style import (
    GREY,
    GUIDE,
    PALETTE,
    RED,
    Chart,
    LineStyle,
    literal,
    new_chart,
    short,
    translucent,
)

_MOST_ROWS = 15
_MOST_LINES = 5
_MOST_POINTS = 1500
_PER_CENT = {"tickformat": "~%"}


def calibration_chart(smooth: pd.DataFrame, predicted: np.ndarray, colour: str, outcome: str | None) -> Chart:
    """`outcome` is None for risks."""
    x, ends = smooth["predicted"], smooth[["predicted", "observed"]].to_numpy()
    low, high = (0, min(1.05 * max(ends.max(), smooth["upper"].median()), 1))
    if outcome:
        low, high = ends.min() - 0.05 * np.ptp(ends), ends.max() + 0.05 * np.ptp(ends)
    ticks = np.quantile(predicted, np.linspace(0.01, 0.99, min(len(predicted), 150)))
    marks = [
        band(x, smooth["lower"], smooth["upper"], colour),
        curve([low, high], [low, high], GUIDE, "Perfect"),
        curve(x, smooth["observed"], LineStyle(colour), "Smoothed"),
        _rug(ticks, low),
    ]
    axis = {"range": [low, high], "constrain": "domain", "showgrid": True} | ({} if outcome else _PER_CENT)
    noun = literal(outcome or "risk")
    return new_chart(marks, smooth, f"Predicted {noun}", f"Observed {noun}", xaxis=axis, yaxis=axis)


def _rug(x: np.ndarray, y: float) -> Mark:
    mark = dots(x, np.full(len(x), y), GREY, size=12, symbol="line-ns", hoverinfo="skip")
    return mark | {"marker": mark["marker"] | {"line": {"width": 1, "color": translucent(GREY, 0.6)}}}


def decision_chart(table: pd.DataFrame, colour: str) -> Chart:
    risks, top = table["risk"], max(table["upper"].max(), table["internal"].max(), table["all"].max())
    marks = [
        band(risks, table["lower"], table["upper"], colour),
        curve(risks, table["estimate"], LineStyle(colour), "Validation"),
        curve(risks, table["internal"], LineStyle(colour, "dot"), "Internal", width=1.5),
        curve(risks, table["all"], LineStyle(GREY, "dash"), "Flag all"),
        curve(risks, 0 * risks, LineStyle(GREY), "Flag none"),
    ]
    span = [min(-0.1 * top, 1.1 * max(table["estimate"].min(), -top)), 1.05 * top]
    return new_chart(
        marks, table, "Risk at which you would act", "Net benefit", xaxis=_PER_CENT, yaxis_range=span
    )


def drift_chart(table: pd.DataFrame, colour: str) -> Chart:
    top = table.head(_MOST_ROWS)
    colours, places = np.where(top["psi"] > top["limit"], RED, colour), range(len(top))
    marks = [
        bars(top["psi"], places, colours, orientation="h", hover="PSI %{x:.3f}"),
        dots(top["limit"], places, GREY, "Limit", symbol="diamond", size=9, hover="Limit %{x:.3f}"),
    ]
    rows = rows_axis(short(name, 36) for name in top.index)
    x = "Population stability index (PSI)"
    return new_chart(marks, table, x, "", 120 + 26 * len(top), showlegend=True, xaxis=FROM_ZERO, yaxis=rows)


def forest_chart(groups: pd.DataFrame, pooled: pd.DataFrame, key: str, label: str, colour: str) -> Chart:
    labels = [short(f"{name} ({why})" if why else str(name), 40) for name, why in groups["reason"].items()]
    figures, places = groups[[key, f"{key}_lower", f"{key}_upper"]].to_numpy(), np.arange(len(groups))
    marks, shapes = [], []
    for is_thin, shade, symbol in ((False, colour, "circle"), (True, GREY, "circle-open")):
        own = (groups["reason"] != "").to_numpy() == is_thin
        value, lower, upper = figures[own].T
        marks.append(
            intervals(value, lower, upper, places[own], shade, symbol=symbol, size=9, hover="%{x:.3g}")
        )
    if key in pooled.index:
        row = pooled.loc[[key]].iloc[0]
        shapes.append(upright(row["estimate"], dash="dot", width=1))
        for name, prefix in (("Pooled", ""), ("A new group", "new_")):
            if np.isfinite(row[f"{prefix}lower"]):
                ends = [row["estimate"]], [row[f"{prefix}lower"]], [row[f"{prefix}upper"]]
                marks.append(intervals(*ends, [len(labels)], RED, symbol="diamond", hover="%{x:.3g}"))
                labels.append(f"<b>{name}</b>")
    height = 80 + (30 if len(labels) < 25 else 18) * len(labels)
    return new_chart(marks, groups, label, "", height, shapes=shapes, yaxis=rows_axis(labels))


def periods_chart(table: pd.DataFrame, key: str, label: str, colour: str, target: float | None) -> Chart:
    """The first row is the development period."""
    later, places, first = table.iloc[1:], np.arange(1, len(table)), table.iloc[0]
    known = later[f"{key}_lower"].notna().to_numpy()
    arms = {"array": [first[f"{key}_upper"] - first[key]], "arrayminus": [first[key] - first[f"{key}_lower"]]}
    reference = first[key] if target is None else target
    marks = [
        band(places[known], later[f"{key}_lower"][known], later[f"{key}_upper"][known], colour),
        curve([0, len(later)], [reference] * 2, GUIDE),
        dots([0], [first[key]], GREY, error_y=arms | {"color": GREY, "width": 0}, hover="%{y:.3g}"),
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


def rows_needed_chart(criteria: pd.DataFrame, n_rows: int | None, colour: str) -> Chart:
    needed, places = criteria["rows"], range(len(criteria))
    marks = [bars(needed, places, colour, orientation="h", text=[f"{n:,}" for n in needed], hoverinfo="skip")]
    if n_rows:
        marks.append(
            curve(
                [n_rows] * 2, [-0.5, len(criteria) - 0.5], LineStyle(GREY, "dash"), f"This table: {n_rows:,}"
            )
        )
    rows = rows_axis(name.replace("_", " ").capitalize() for name in criteria.index)
    span = [0, 1.2 * max(needed.max(), n_rows or 0)]
    return new_chart(
        marks,
        criteria,
        "Rows needed",
        "",
        130 + 36 * len(criteria),
        showlegend=True,
        xaxis_range=span,
        yaxis=rows,
    )


def instability_chart(rows: pd.DataFrame, colour: str, outcome: str | None) -> Chart:
    some = rows.iloc[:: -(-len(rows) // _MOST_POINTS)]
    ends, noun = [some["prediction"].min(), some["prediction"].max()], literal(outcome or "risk")
    marks = [
        dots(
            some["prediction"], some[end], translucent(shade, 0.5), name, size=4, hover="%{y:.3g} at %{x:.3g}"
        )
        for end, shade, name in (("upper", colour, "Upper end"), ("lower", GREY, "Lower end"))
    ]
    axis = {} if outcome else _PER_CENT
    x, y = f"Predicted {noun}", f"Range of the {noun} over refits"
    return new_chart([*marks, curve(ends, ends, GUIDE)], rows, x, y, 380, xaxis=axis, yaxis=axis)


def flips_chart(rows: pd.DataFrame, colour: str) -> Chart:
    some = rows.iloc[:: -(-len(rows) // _MOST_POINTS)]
    mark = dots(
        some["prediction"], some["flips"], translucent(colour, 0.5), size=4, hover="%{y:.0%} at %{x:.3g}"
    )
    y = "Refits that change the call"
    return new_chart([mark], rows, "Predicted risk", y, 380, xaxis=_PER_CENT, yaxis=_PER_CENT | FROM_ZERO)


def chosen_chart(chosen: pd.DataFrame, colour: str) -> Chart:
    top = chosen.head(2 * _MOST_ROWS)
    mark = bars(top["share"], range(len(top)), colour, orientation="h", hover="%{x:.0%}")
    rows, axis = rows_axis(short(name, 36) for name in top.index), _PER_CENT | {"range": [0, 1.01]}
    return new_chart([mark], chosen, "Refits that use it", "", 90 + 22 * len(top), xaxis=axis, yaxis=rows)
