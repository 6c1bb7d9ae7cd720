"""Charts that move with the threshold. Each holds a few hundred points, whatever the table's size."""

import html
import math
from typing import Any

import numpy as np
import plotly.graph_objects as go

from assess_core.decisions.costs import break_even, cost_curve, decision_curve
from assess_core.decisions.decision import Decision
from assess_core.decisions.operating import distributions, operating_points, scale_of
from assess_core.decisions.scored import Scored
from assess_core.figures.style import (
    EVENT,
    GREEN,
    GREY,
    NON_EVENT,
    ORANGE,
    Chart,
    LineStyle,
    line_styles,
    new_figure,
    roc_figure,
    short,
    translucent,
)

HEIGHT = 290
ROC_HOVER = "Sensitivity %{y:.1%}<br>False positive rate %{x:.1%}<extra></extra>"
_LONGEST_LABEL = 18
_CELLS = (("True positive", "False positive"), ("False negative", "True negative"))
_FIXED = {"xaxis_fixedrange": True, "yaxis_fixedrange": True}
# Plotly finds margins by drawing a chart several times over, which would slow every move of the threshold.
_SET_MARGINS = {"margin": {"l": 62, "r": 16, "t": 30, "b": 56, "autoexpand": False}}


def roc_chart(decision: Decision) -> Chart:
    """Every point carries its threshold as `customdata`, so that a click can choose it."""
    scored = decision.scored
    points, style = operating_points(scored), style_of(scored)
    curve = go.Scatter(
        x=points["fpr"].to_numpy(),
        y=points["tpr"].to_numpy(),
        customdata=points[["threshold"]].to_numpy().tolist(),
        mode="lines+markers",
        line=style.line(),
        marker={"color": style.colour, "size": 7, "opacity": float(len(points) <= 25)},
        hovertemplate="Threshold %{customdata[0]:.4~g}<br>" + ROC_HOVER,
        showlegend=False,
    )
    here = _dot(scored.roc.fpr[decision.point], scored.roc.tpr[decision.point])
    titles = {"xaxis_title_text": "1 − specificity", "yaxis_title_text": "Sensitivity"}
    figure = roc_figure([curve, here], height=HEIGHT, hoverdistance=60, **titles, **_FIXED, **_SET_MARGINS)
    return Chart(figure, lambda: points)


def trade_off_chart(decision: Decision) -> Chart:
    """Sensitivity and specificity against the threshold, for schemes that give no ROC curve."""
    points = operating_points(decision.scored)
    traces = [
        line(points["threshold"], points["tpr"], "Sensitivity", LineStyle(EVENT)),
        line(points["threshold"], 1 - points["fpr"], "Specificity", LineStyle(NON_EVENT)),
    ]
    figure = _against_threshold(decision, traces, "Share called rightly", yaxis_tickformat=".0%")
    return Chart(figure, lambda: points)


def distributions_chart(decision: Decision) -> Chart:
    scored = decision.scored
    table, (other, event) = distributions(scored), scored.labels
    # One outline for each class, which a browser draws far sooner than a bar for each bin.
    outlines = [
        go.Scatter(
            x=table[["low", "high"]].to_numpy().ravel(),
            y=table[column].to_numpy().repeat(2),
            name=short(label, _LONGEST_LABEL),
            mode="lines",
            line=LineStyle(colour).line(1.5),
            fill="tozeroy",
            fillcolor=translucent(colour, 0.35),
            hovertemplate="%{y:.1%} of %{fullData.name}<extra></extra>",
        )
        for column, label, colour in (("others", other, NON_EVENT), ("events", event, EVENT))
    ]
    layout: dict[str, Any] = {"yaxis_tickformat": ".0%", **_SET_MARGINS}
    if len(other + event) > _LONGEST_LABEL:  # The legend may take two lines.
        layout["margin_t"] = 54
    figure = _against_threshold(decision, outlines, "Share of its class", **layout)
    scale = scale_of(scored)
    edge, far = scale.clipped(decision.threshold), scale.high if decision.higher_is_positive else scale.low
    if edge != far:
        shade = {"fillcolor": translucent(GREY, 0.14), "line_width": 0, "layer": "below"}
        figure.add_shape(type="rect", x0=edge, x1=far, y0=0, y1=1, yref="paper", **shade)
        side = "right" if decision.higher_is_positive else "left"
        figure.add_annotation(
            x=far, y=1, yref="paper", text="flagged", xanchor=side, yanchor="top", showarrow=False
        )
    return Chart(figure, lambda: table)


def confusion_html(decision: Decision) -> str:
    """The labelled confusion matrix, as a table that carries its own styles."""
    other, event = (html.escape(label) for label in decision.scored.labels)
    counts = decision.confusion.to_numpy()
    decimals = 0 if not (counts % 1).any() or counts[counts > 0].min() >= 10 else 1
    heading = '<th scope="{}" style="font-weight:400;overflow-wrap:anywhere;border:0">{}<br><b>{}</b></th>'
    cell = (
        '<td style="background:{};height:6.5em;border:0"><b style="font-size:1.6em">{:,.{}f}</b><br>{}</td>'
    )
    longest_word = max(map(len, f"Called {other} {event}".split()))
    rows = [
        f'<td style="width:{22 if longest_word <= 6 else 32}%;border:0"></td>'
        + "".join(heading.format("col", "Really", label) for label in (event, other))
    ]
    for row, label in enumerate((event, other)):
        cells = (
            cell.format(translucent(GREEN if row == column else ORANGE, 0.25), count, decimals, name)
            for column, (count, name) in enumerate(zip(counts[row], _CELLS[row], strict=True))
        )
        rows.append(heading.format("row", "Called", label) + "".join(cells))
    style = "width:100%;table-layout:fixed;border-collapse:separate;border-spacing:3px;text-align:center"
    return f'<table class="confusion" style="{style}">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def cost_chart(decision: Decision) -> Chart:
    scored, others = decision.scored, decision.other_costs
    table, scale = cost_curve(scored, decision.decisions), scale_of(scored)
    ends = [scale.low, scale.high]
    traces = [
        line(table["threshold"], table["cost"], short(scored.model), style_of(scored)),
        line(ends, [others["all"]] * 2, "Flag everyone", LineStyle(GREY, "dash")),
        line(ends, [others["none"]] * 2, "Flag no one", LineStyle(GREY, "dot")),
    ]
    if (even := break_even(scored, decision.decisions)) is not None and scale.low <= even <= scale.high:
        marker = {"symbol": "triangle-up", "size": 14, "color": GREY}
        hover = "%{x:.3g} costs least if the probabilities are right<extra></extra>"
        traces.append(
            go.Scatter(
                x=[even],
                y=[0],
                mode="markers",
                marker=marker,
                name="Break-even",
                hovertemplate=hover,
                cliponaxis=False,
            )
        )
    figure = _against_threshold(decision, traces, "Mean cost of a row", yaxis_rangemode="tozero", height=380)
    return Chart(figure, lambda: table.assign(flag_everyone=others["all"], flag_no_one=others["none"]))


def decision_curve_chart(decision: Decision) -> Chart:
    """For a model that gives probabilities."""
    scored, share = decision.scored, decision.prevalence
    table = decision_curve(scored, decision.decisions.prevalence)
    figure = new_figure(
        [
            line(table["risk"], table["model"], short(scored.model), style_of(scored)),
            line(table["risk"], table["all"], "Flag everyone", LineStyle(GREY, "dash")),
            line(table["risk"], table["none"], "Flag no one", LineStyle(GREY, "dot")),
        ],
        x="Risk at which acting pays",
        y="Net benefit per row",
        height=380,
        xaxis_tickformat="~%",
        yaxis_range=[-0.2 * share, 1.05 * share],
    )
    return Chart(figure, lambda: table)


def style_of(scored: Scored) -> LineStyle:
    return line_styles(candidate.name for candidate in scored.plan.candidates)[scored.model]


def line(x: Any, y: Any, name: str, style: LineStyle, **trace: Any) -> go.Scatter:
    """Grey lines are references, and are drawn thinner."""
    return go.Scatter(
        x=np.asarray(x),
        y=np.asarray(y),
        name=name,
        mode="lines",
        line=style.line(1.5 if style.colour == GREY else 2.5),
        hovertemplate="%{fullData.name}: %{y:.3~g} at %{x:.3~g}<extra></extra>",
        **trace,
    )


def _dot(x: float, y: float) -> go.Scatter:
    return go.Scatter(
        x=[x],
        y=[y],
        mode="markers",
        marker={"size": 15, "color": EVENT, "line": {"color": "white", "width": 2}},
        name="Threshold",
        hoverinfo="skip",
        showlegend=False,
        cliponaxis=False,
    )


def _against_threshold(decision: Decision, traces: list[Any], y: str, **layout: Any) -> go.Figure:
    scored, scale = decision.scored, scale_of(decision.scored)
    at = scale.clipped(decision.threshold)
    mark = {
        "type": "line",
        "x0": at,
        "x1": at,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": LineStyle(EVENT).line(2),
    }
    x = "Predicted probability" if scored.is_probability else short(scored.model, 30)
    if decision.corrects:
        x = "Probability before correction"
    shapes = [mark] if at == decision.threshold or math.isinf(decision.threshold) else []
    return new_figure(
        traces, x=x, y=y, xaxis_range=[scale.low, scale.high], shapes=shapes, **{"height": HEIGHT, **layout}
    )
