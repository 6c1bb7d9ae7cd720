"""The charts that compare models: ROC curves, distributions over splits, and differences."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from assess_core.arrays import Floats
from assess_core.assessment import Assessment
from assess_core.figures.style import (
    BLUE,
    GREY,
    RED,
    Chart,
    LineStyle,
    band,
    line_styles,
    literal,
    new_figure,
    roc_figure,
    short,
    translucent,
)
from assess_core.inference.evidence import Evidence
from assess_core.inference.permutation import PermutationTest
from assess_core.inference.selection import AfterSelection
from assess_core.inference.tables import decimals
from assess_core.inference.verdict import Verdict
from assess_core.memory import remembered
from assess_core.wording import p_value_text

_MOST_SPLITS_DRAWN = 200
_MOST_IN_THE_CORNER = 8


@remembered(2)
def roc_chart(
    result: Assessment,
    *,
    event: int = 1,
    level: float = 0.95,
    bands: bool = True,
    each_split: bool = False,
    height: int = 420,
) -> Chart:
    """Each model's held-out curve. A click on the legend hides a model with its band and its splits."""
    curves = {name: curve for name in result.names if (curve := result.curve(name, event))}
    behind, lines, style_of = [], [], line_styles(result.names)
    for name, curve in curves.items():
        colour, line = style_of[name].colour, curve.line()
        if bands and len(limits := curve.band(level)):
            opacity = max(0.24 / len(curves), 0.05)
            behind.append(
                band(
                    limits["fpr"], limits["lower"], limits["upper"], colour, opacity=opacity, legendgroup=name
                )
            )
        if each_split:
            fpr, tpr = zip(*curve.splits(), strict=True)
            behind.append(_strands(fpr, tpr, translucent(colour, 0.16), legendgroup=name))
        lines.append(
            go.Scatter(
                x=line["fpr"].to_numpy(),
                y=line["tpr"].to_numpy(),
                text=["above all" if np.isnan(value) else f"{value:.4g}" for value in line["threshold"]],
                mode="lines",
                name=short(name),
                legendgroup=name,
                line=style_of[name].line(),
                hovertemplate="<b>%{fullData.name}</b><br>Threshold: %{text}<br>Events caught: %{y:.1%}"
                "<br>False alarms: %{x:.1%}<extra></extra>",
            )
        )
    # Useful curves leave the lower right corner empty; a long list of models needs the room above.
    corner = {"orientation": "v", "x": 0.98, "xanchor": "right", "y": 0.03, "tracegroupgap": 0}
    is_short = len(curves) <= _MOST_IN_THE_CORNER
    figure = roc_figure(
        [*behind, *lines],
        height=height,
        legend={**(corner if is_short else {}), "font": {"size": 13 if is_short else 11}},
        showlegend=True,
        xaxis_constraintoward="right" if is_short else "center",
        yaxis_constraintoward="bottom",
    )

    def table() -> pd.DataFrame:
        parts = [
            curve.line().merge(curve.band(level).astype(float), how="left").assign(model=name)
            for name, curve in curves.items()
        ]
        return pd.concat(parts).set_index("model") if parts else pd.DataFrame()

    return Chart(figure, table)


def has_distribution(evidence: Evidence) -> bool:
    """Whether each split has a figure worth drawing."""
    splits = evidence.plan.splits
    return len(splits) > 1 and splits.traits.has_curves


def distribution_chart(evidence: Evidence, level: float = 0.95, *, height: int = 420) -> Chart:
    """Every split's figure, joined across the models, under the estimates and apparent figures."""
    names, style_of, digits = (
        evidence.ranked,
        line_styles(evidence.held_out),
        f".{decimals(evidence, level)}f",
    )
    summary, places = evidence.summary(level).loc[names], np.arange(len(names))
    traces, lift = [], 0.0
    if has_distribution(evidence) and names:
        values, lift = evidence.per_split()[names].iloc[:_MOST_SPLITS_DRAWN], 0.2
        # A split keeps its offset in every row, so its joining line can be followed.
        heights = places + np.linspace(0, 0.26, len(values))[:, None]
        joined = ~np.isin(names, evidence.baselines)
        faint = translucent(GREY, min(0.45, 7 / len(values)))
        traces.append(_strands(values.to_numpy()[:, joined], heights[:, joined], faint))
        traces += [
            go.Scatter(
                x=values[name].to_numpy(),
                y=heights[:, place],
                text=values.index.to_numpy(),
                mode="markers",
                marker={"color": translucent(style_of[name].colour, 0.55), "size": 6},
                name=short(name),
                showlegend=False,
                hovertemplate=f"<b>%{{fullData.name}}</b><br>%{{text}}: %{{x:{digits}}}<extra></extra>",
            )
            for place, name in enumerate(names)
        ]
    for place, name in enumerate(names):
        estimate, lower, upper, _ = summary.to_numpy()[place]
        hover = (
            f"<b>{literal(name)}</b><br>Held out: {estimate:{digits}} ({lower:{digits}} to {upper:{digits}})"
        )
        traces.append(_interval(estimate, lower, upper, place - lift, style_of[name], hover))
    traces.append(_key(f"Held out, with {level * 100:g}% interval", "circle"))
    fitted = np.array([evidence.held_out[name].candidate.is_fitted for name in names], bool)
    if fitted.any():
        colours = [style_of[name].colour for name in summary.index[fitted]]
        marker = {"symbol": "diamond-open", "size": 11, "color": colours, "line": {"width": 2}}
        hover = f"Apparent: %{{x:{digits}}}<extra></extra>"
        x = summary["apparent"].to_numpy()[fitted]
        traces.append(
            go.Scatter(
                x=x,
                y=places[fitted] - lift,
                mode="markers",
                marker=marker,
                showlegend=False,
                hovertemplate=hover,
            )
        )
        traces.append(_key("Apparent", "diamond-open"))
    better = "higher" if evidence.metric.higher_is_better else "lower"
    figure = _rows_figure(traces, map(short, names), f"{evidence.metric.label} ({better} is better)", height)
    return Chart(
        figure, evidence.per_split if has_distribution(evidence) else lambda: evidence.summary(level)
    )


def differences_chart(
    evidence: Evidence, verdict: Verdict, level: float = 0.95, *, all_pairs: bool = False
) -> Chart:
    """Paired differences with their intervals: the best against each other model, or every pair."""
    table, names, style_of = evidence.differences(level), evidence.ranked, line_styles(evidence.held_out)
    pairs = [
        (first, second)
        for place, first in enumerate(names if all_pairs else names[:1])
        for second in names[place + 1 :]
    ]
    traces, remarks = [], []
    for place, (first, second) in enumerate(pairs):
        gap, p = evidence.between(first, second), evidence.adjusted_p(first, second)
        lower, upper = gap.value - gap.margin(level), gap.value + gap.margin(level)
        traces.append(
            _interval(
                gap.value,
                lower,
                upper,
                place,
                style_of[second],
                f"{gap.value:.3g} ({lower:.3g} to {upper:.3g})",
            )
        )
        text = p_value_text(p) if np.isfinite(p) else "no test"
        remarks.append(
            {
                "x": 1,
                "xref": "paper",
                "xanchor": "left",
                "y": place,
                "text": literal(text),
                "showarrow": False,
            }
        )
    span = {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    negligible = {
        "x0": -verdict.negligible,
        "x1": verdict.negligible,
        "fillcolor": translucent(GREY, 0.18),
        "line_width": 0,
    }
    figure = _rows_figure(
        traces,
        (f"{short(first)} − {short(second)}" for first, second in pairs),
        f"Difference in {evidence.metric.noun}, with {level * 100:g}% interval",
        80 + 36 * max(len(pairs), 2),
        annotations=remarks,
        shapes=[
            {"type": "rect", **span, **negligible},
            {"type": "line", **span, "x0": 0, "x1": 0, "line": LineStyle(GREY).line(1)},
        ],
        xaxis_autorangeoptions={"include": [-1.25 * verdict.negligible, 1.25 * verdict.negligible]},
        margin_r=90,
    )
    return Chart(figure, lambda: table)


def choices_chart(evidence: Evidence, chosen: AfterSelection) -> Chart:
    shares = pd.Series(chosen.times_chosen, name="share").rename_axis("model").sort_values(ascending=False)
    style_of = line_styles(evidence.held_out)
    bars = go.Bar(
        x=shares.to_numpy(),
        y=np.arange(len(shares)),
        orientation="h",
        marker_color=[style_of[name].colour for name in shares.index],
        texttemplate="%{x:.0%}",
        textposition="outside",
        hoverinfo="skip",
    )
    axis = {"tickformat": ".0%", "range": [0, 1.08]}
    figure = _rows_figure(
        [bars], map(short, shares.index), "Share of the times chosen", 80 + 34 * len(shares), xaxis=axis
    )
    return Chart(figure, shares.to_frame)


def permutation_chart(test: PermutationTest) -> Chart:
    shuffles = go.Histogram(x=test.shuffled, name="Shuffled outcomes", marker_color=translucent(BLUE, 0.7))
    real = go.Scatter(
        x=[test.observed],
        y=[0],
        mode="markers",
        name="Real outcome",
        cliponaxis=False,
        marker={"color": RED, "size": 16, "symbol": "triangle-up"},
    )
    figure = new_figure([shuffles, real], x=f"Best held-out {test.metric.noun}", y="Shuffles", height=300)
    return Chart(figure, lambda: pd.DataFrame({f"shuffled {test.metric.key}": test.shuffled}))


def _rows_figure(traces: list[Any], labels: Iterable[str], x: str, height: int, **layout: Any) -> go.Figure:
    """A figure with a labelled row for each item, the first on top."""
    labels = list(labels)
    rows = {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "range": [len(labels) - 0.5, -0.55],
        "showgrid": False,
    }
    return new_figure(traces, x=x, y="", height=height, yaxis=rows, xaxis_showgrid=True, **layout)


def _strands(xs: Iterable[Floats], ys: Iterable[Floats], colour: str, **trace: Any) -> go.Scatter:
    """Many thin lines as one trace."""
    x, y = (
        np.concatenate([np.append(line, np.nan) for line in lines], dtype=np.float32) for lines in (xs, ys)
    )
    return go.Scatter(
        x=x, y=y, mode="lines", line=LineStyle(colour).line(1), hoverinfo="skip", showlegend=False, **trace
    )


def _interval(
    value: float, lower: float, upper: float, place: float, style: LineStyle, hover: str
) -> go.Scatter:
    reach = {
        "array": [upper - value],
        "arrayminus": [value - lower],
        "color": style.colour,
        "thickness": 3,
        "width": 0,
    }
    return go.Scatter(
        x=[value],
        y=[place],
        mode="markers",
        marker={"color": style.colour, "size": 12},
        error_x=reach if np.isfinite(upper - lower) else None,
        showlegend=False,
        hovertext=hover,
        hoverinfo="text",
    )


def _key(label: str, symbol: str) -> go.Scatter:
    marker = {"color": GREY, "symbol": symbol, "size": 11, "line": {"width": 2 * symbol.endswith("open")}}
    return go.Scatter(x=[None], y=[None], mode="markers", name=label, marker=marker)
