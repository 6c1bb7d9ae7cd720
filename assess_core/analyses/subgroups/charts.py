"""Charts of segments, of gaps between groups, and of centres."""

import math

import numpy as np
import pandas as pd

from assess_core.analyses.measures import with_limits
from assess_core.analyses.subgroups.segments import Segments
from assess_core.assessment import Assessment
from assess_core.charts.marks import FINE_PERCENT, FROM_ZERO, curve, dots, intervals, rows_chart, upright
from assess_core.charts.style import GREY, GUIDE, RED, Chart, line_styles, short
from assess_core.metrics.catalogue import METRICS


def segments_chart(result: Assessment, segments: Segments, measure: str) -> Chart:
    table = pd.concat([segments.sizes, segments.figures[measure]], axis=1).reset_index()
    usual = (line_styles(result.names)[segments.model].colour, short(segments.model), "circle")
    marks = []
    for thin, part in table.groupby("thin"):
        colour, name, symbol = (GREY, "Thin segment", "circle-open") if thin else usual
        estimate, lower, upper = part[["estimate", "lower", "upper"]].to_numpy().T
        marks.append(
            intervals(estimate, lower, upper, part.index, colour, name, symbol=symbol, hover="%{x:.3g}")
        )
    if math.isfinite(overall := segments.overall[measure]):
        marks.append(curve([overall] * 2, [-0.5, len(table) - 0.5], GUIDE, "All rows"))
    labels = (short(name, 36) for name in table["segment"])
    height = 130 + 34 * len(table)
    return rows_chart(marks, segments.table, labels, METRICS[measure].label, height, showlegend=True)


def weak_chart(table: pd.DataFrame, colour: str, x: str) -> Chart:
    places = range(len(table))
    marks = [
        intervals(
            table["error"], table["lower"], table["upper"], places, colour, "In the segment", hover="%{x:.3g}"
        ),
        dots(table["expected"], places, GREY, "Expected", symbol="diamond", hover="%{x:.3g}"),
    ]
    labels = ("<br>and ".join(short(part, 40) for part in name.split(" and ")) for name in table.index)
    return rows_chart(marks, table, labels, x, 130 + 50 * len(table), xaxis=FROM_ZERO)


def gaps_chart(table: pd.DataFrame, label: str, colour: str, is_share: bool) -> Chart:
    mark = intervals(
        table["estimate"], table["lower"], table["upper"], range(len(table)), colour, hover="%{x:.3g}"
    )
    labels = (short(name, 24) for name in table["group"])
    axis = FINE_PERCENT if is_share else {}
    return rows_chart([mark], table, labels, label, 110 + 34 * len(table), xaxis=axis)


def forest_chart(groups: pd.DataFrame, pooled: pd.DataFrame, key: str, label: str, colour: str) -> Chart:
    labels = [short(f"{name} ({why})" if why else str(name), 40) for name, why in groups["reason"].items()]
    figures, places = groups[with_limits(key)].to_numpy(), np.arange(len(groups))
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
    return rows_chart(marks, groups, labels, label, height, shapes=shapes)
