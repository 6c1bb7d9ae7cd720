"""Gains, lift, KS, precision-recall, the ROC hull, calibration and segments."""

import math

import pandas as pd
import plotly.graph_objects as go

from assess_core.assessment import Assessment
from assess_core.decisions.calibration import Calibration
from assess_core.decisions.ranking import Gains, Hull
from assess_core.decisions.scored import Scored
from assess_core.decisions.segments import Segments
from assess_core.figures.decisions import ROC_HOVER, line, style_of
from assess_core.figures.style import (
    EVENT,
    GREY,
    NON_EVENT,
    Chart,
    LineStyle,
    band,
    line_styles,
    literal,
    new_figure,
    roc_figure,
    short,
)
from assess_core.metrics.catalogue import METRICS

_HEIGHT = 380
_DEPTH = "Share of rows, from the likeliest event"
_SHARES = {"range": [0, 1.01], "tickformat": ".0%"}
_CHANCE = LineStyle(GREY, "dot")


def gains_chart(scored: Scored, gains: Gains) -> Chart:
    """The events' curve is the gains curve, and KS is its widest gap from the non-events'."""
    curve, widest, (other, event) = gains.curve, gains.widest, scored.labels
    depth = [0, *curve["depth"]]
    traces = [
        line(depth, [0, *curve["gain"]], short(event), LineStyle(EVENT)),
        line(depth, [0, *curve["others"]], short(other), LineStyle(NON_EVENT)),
        line([0, 1], [0, 1], "Random", _CHANCE),
        line(
            [widest["depth"]] * 2, [widest["others"], widest["gain"]], f"KS {gains.ks:.2f}", LineStyle(GREY)
        ),
    ]
    figure = new_figure(traces, x=_DEPTH, y="Share of the class reached", height=_HEIGHT)
    return Chart(figure.update_layout(xaxis=_SHARES, yaxis=_SHARES), lambda: curve)


def lift_chart(scored: Scored, gains: Gains) -> Chart:
    curve, deciles, style = gains.curve[gains.curve["depth"] >= 0.01], gains.deciles, style_of(scored)
    traces = [
        band(deciles["decile"] / 10, deciles["lower"], deciles["upper"], style.colour),
        line(curve["depth"], curve["lift"], short(scored.model), style),
        line([0, 1], [1, 1], "Random", _CHANCE),
    ]
    figure = new_figure(traces, x=_DEPTH, y="Cumulative lift", height=_HEIGHT, yaxis_rangemode="tozero")
    return Chart(figure.update_layout(xaxis=_SHARES), lambda: curve)


def precision_recall_chart(scored: Scored, gains: Gains) -> Chart:
    curve = gains.curve
    traces = [
        line(curve["gain"], curve["precision"], short(scored.model), style_of(scored)),
        line([0, 1], [gains.prevalence] * 2, "Random", _CHANCE),
    ]
    figure = new_figure(
        traces,
        x="Recall (sensitivity)",
        y="Precision",
        height=420,
        yaxis_rangemode="tozero",
        yaxis_tickformat="~%",
    )
    return Chart(figure.update_layout(xaxis=_SHARES), lambda: curve[["depth", "gain", "precision"]])


def hull_chart(result: Assessment, hull: Hull) -> Chart:
    style, corners = line_styles(result.names), hull.corners
    outline = go.Scatter(
        x=corners["fpr"].to_numpy(),
        y=corners["tpr"].to_numpy(),
        text=[literal(name) for name in corners["model"]],
        name="Hull",
        mode="lines+markers",
        line=LineStyle(GREY, "dash").line(1.5),
        marker={
            "size": 7,
            "color": [style[name].colour if name in style else GREY for name in corners["model"]],
        },
        hovertemplate="%{text}<br>" + ROC_HOVER,
    )
    curves = [
        line(table["fpr"], table["tpr"], short(name), style[name]) for name, table in hull.lines.items()
    ]
    return Chart(roc_figure([*curves, outline], height=420), lambda: corners)


def calibration_chart(scored: Scored, calibration: Calibration) -> Chart:
    curve, style = calibration.curve, style_of(scored)
    top = min(1.1 * curve[["predicted", "observed", "upper"]].max().max(), 1)
    points = go.Scatter(
        x=curve["predicted"].to_numpy(),
        y=curve["observed"].to_numpy(),
        name=short(scored.model),
        mode="lines+markers",
        line=style.line(),
        marker={"size": 8},
        hovertemplate="Predicted %{x:.1%}, observed %{y:.1%}<extra></extra>",
        cliponaxis=False,
    )
    traces = [
        band(curve["predicted"], curve["lower"], curve["upper"], style.colour),
        line([0, 1], [0, 1], "Perfect", _CHANCE),
        points,
    ]
    axis = {"range": [0, top], "tickformat": "~%", "constrain": "domain", "showgrid": True}
    figure = new_figure(traces, x="Predicted probability", y="Observed share of events", height=420)
    return Chart(figure.update_layout(xaxis=axis, yaxis={**axis, "scaleanchor": "x"}), lambda: curve)


def segments_chart(result: Assessment, segments: Segments, measure: str) -> Chart:
    table = pd.concat([segments.sizes, segments.figures[measure]], axis=1).reset_index()
    colour, traces = line_styles(result.names)[segments.model].colour, []
    for thin, part in table.groupby("thin"):
        arms = {"array": part["upper"] - part["estimate"], "arrayminus": part["estimate"] - part["lower"]}
        traces.append(
            go.Scatter(
                x=part["estimate"].to_numpy(),
                y=list(part.index),
                error_x={**arms, "color": GREY if thin else colour, "width": 0, "thickness": 2},
                mode="markers",
                marker={
                    "size": 11,
                    "color": GREY if thin else colour,
                    "symbol": "circle-open" if thin else "circle",
                },
                name="Thin segment" if thin else short(segments.model),
                hovertemplate="%{x:.3g}<extra></extra>",
            )
        )
    if math.isfinite(overall := segments.overall[measure]):
        traces.append(line([overall] * 2, [-0.5, len(table) - 0.5], "All rows", _CHANCE))
    figure = new_figure(traces, x=METRICS[measure].label, y="", height=130 + 34 * len(table), showlegend=True)
    names = {"tickvals": list(table.index), "ticktext": [short(name, 36) for name in table["segment"]]}
    return Chart(
        figure.update_layout(yaxis={**names, "range": [len(table) - 0.5, -0.5]}), lambda: segments.table
    )
