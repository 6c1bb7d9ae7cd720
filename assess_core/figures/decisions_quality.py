"""Gains, lift, KS, precision-recall, the ROC hull, calibration and segments."""

import math

import pandas as pd

from assess_core.assessment import Assessment
from assess_core.decisions.calibration import Calibration
from assess_core.decisions.ranking import Gains, Hull
from assess_core.decisions.scored import Scored
from assess_core.decisions.segments import Segments
from assess_core.figures.decisions import ROC_HOVER, style_of
from assess_core.figures.marks import (
    FROM_ZERO,
    band,
    curve,
    intervals,
    rows_axis,
)
from assess_core.figures.style import (
    EVENT,
    GREY,
    GUIDE,
    NON_EVENT,
    Chart,
    LineStyle,
    line_styles,
    literal,
    new_chart,
    new_roc_chart,
    short,
)
from assess_core.metrics.catalogue import METRICS

_HEIGHT = 380
_DEPTH = "Share of rows, from the likeliest event"
_SHARES = {"range": [0, 1.01], "tickformat": ".0%"}


def gains_chart(scored: Scored, gains: Gains) -> Chart:
    """The events' curve is the gains curve, and KS is its widest gap from the non-events'."""
    table, widest, (other, event) = gains.curve, gains.widest, scored.labels
    marks = [
        curve([0, *table["depth"]], [0, *table["gain"]], LineStyle(EVENT), short(event)),
        curve([0, *table["depth"]], [0, *table["others"]], LineStyle(NON_EVENT), short(other)),
        curve([0, 1], [0, 1], GUIDE, "Random"),
        curve(
            [widest["depth"]] * 2, [widest["others"], widest["gain"]], LineStyle(GREY), f"KS {gains.ks:.2f}"
        ),
    ]
    return new_chart(
        marks, table, _DEPTH, "Share of the class reached", _HEIGHT, xaxis=_SHARES, yaxis=_SHARES
    )


def lift_chart(scored: Scored, gains: Gains) -> Chart:
    table, deciles, style = gains.curve[gains.curve["depth"] >= 0.01], gains.deciles, style_of(scored)
    marks = [
        band(deciles["decile"] / 10, deciles["lower"], deciles["upper"], style.colour),
        curve(table["depth"], table["lift"], style, short(scored.model)),
        curve([0, 1], [1, 1], GUIDE, "Random"),
    ]
    return new_chart(marks, table, _DEPTH, "Cumulative lift", _HEIGHT, xaxis=_SHARES, yaxis=FROM_ZERO)


def precision_recall_chart(scored: Scored, gains: Gains) -> Chart:
    table, axis = gains.curve[["depth", "gain", "precision"]], FROM_ZERO | {"tickformat": "~%"}
    marks = [
        curve(table["gain"], table["precision"], style_of(scored), short(scored.model)),
        curve([0, 1], [gains.prevalence] * 2, GUIDE, "Random"),
    ]
    return new_chart(marks, table, "Recall (sensitivity)", "Precision", 420, xaxis=_SHARES, yaxis=axis)


def hull_chart(result: Assessment, hull: Hull) -> Chart:
    style, corners = line_styles(result.names), hull.corners
    marker = {"size": 7, "color": [style.get(name, GUIDE).colour for name in corners["model"]]}
    told = {"text": [literal(name) for name in corners["model"]], "hover": "%{text}<br>" + ROC_HOVER}
    marks = [
        curve(table["fpr"], table["tpr"], style[name], short(name)) for name, table in hull.lines.items()
    ]
    marks.append(
        curve(corners["fpr"], corners["tpr"], LineStyle(GREY, "dash"), "Hull", marker=marker, **told)
    )
    return new_roc_chart(marks, corners, 420)


def calibration_chart(scored: Scored, calibration: Calibration) -> Chart:
    table, style = calibration.curve, style_of(scored)
    look = {"marker": {"size": 8}, "hover": "Predicted %{x:.1%}, observed %{y:.1%}", "cliponaxis": False}
    marks = [
        band(table["predicted"], table["lower"], table["upper"], style.colour),
        curve([0, 1], [0, 1], GUIDE, "Perfect"),
        curve(table["predicted"], table["observed"], style, short(scored.model), **look),
    ]
    top = min(1.1 * table[["predicted", "observed", "upper"]].max().max(), 1)
    axis = {"range": [0, top], "tickformat": "~%", "constrain": "domain", "showgrid": True}
    x, y = "Predicted probability", "Observed share of events"
    return new_chart(marks, table, x, y, 420, xaxis=axis, yaxis=axis | {"scaleanchor": "x"})


def segments_chart(result: Assessment, segments: Segments, measure: str) -> Chart:
    table = pd.concat([segments.sizes, segments.figures[measure]], axis=1).reset_index()
    usual, marks = (line_styles(result.names)[segments.model].colour, short(segments.model), "circle"), []
    for thin, part in table.groupby("thin"):
        colour, name, symbol = (GREY, "Thin segment", "circle-open") if thin else usual
        estimate, lower, upper = part[["estimate", "lower", "upper"]].to_numpy().T
        marks.append(
            intervals(estimate, lower, upper, part.index, colour, name, symbol=symbol, hover="%{x:.3g}")
        )
    if math.isfinite(overall := segments.overall[measure]):
        marks.append(curve([overall] * 2, [-0.5, len(table) - 0.5], GUIDE, "All rows"))
    rows, height = rows_axis(short(name, 36) for name in table["segment"]), 130 + 34 * len(table)
    return new_chart(marks, segments.table, METRICS[measure].label, "", height, showlegend=True, yaxis=rows)
