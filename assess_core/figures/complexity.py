"""Charts along a nested family. Complexity always grows to the right."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from assess_core.complexity.bias_variance import BiasVariance
from assess_core.complexity.curve import ComplexityCurve, Measured
from assess_core.complexity.families import Family
from assess_core.complexity.learning import LearningCurve
from assess_core.complexity.srm import COIN_TOSS, Srm
from assess_core.complexity.vc_dimension import MeasuredDimension, expected_gap
from assess_core.figures.style import BLUE, GREEN, GREY, ORANGE, PINK, Chart, LineStyle, band, new_figure
from assess_core.metrics.catalogue import Metric

_HELD_OUT, _TRAINING = LineStyle(BLUE), LineStyle(ORANGE, "dash")
_HEIGHT = 360
_MOST_TICKS = 14
_CRITERIA = {"AIC": LineStyle(BLUE), "AIC3": LineStyle(GREEN, "dot"), "BIC": LineStyle(ORANGE, "dash")}


def curve_chart(curve: ComplexityCurve, metric: str | None = None) -> Chart:
    table, choice, described = curve.summary(metric), curve.choice(metric), curve.evidence(metric).metric
    estimates = table["estimate"]
    traces = [
        *_held_out_and_training(table),
        go.Scatter(
            x=table.index[[0, -1]],
            y=[choice.limit] * 2,
            mode="lines",
            name="One standard error from the best",
            line=LineStyle(GREY, "dot").line(1.5),
            hoverinfo="skip",
        ),
        _mark(estimates, choice.best, "Best", PINK, "diamond"),
        _mark(estimates, choice.recommended, "Recommended", GREEN, "circle-open", size=20),
    ]
    figure = _along(curve.sweep.family, table.index, traces, _titled(described))
    _keep_in_view(figure, table, described)
    return Chart(figure, table.reset_index)


def bias_variance_chart(curve: ComplexityCurve, parts: BiasVariance) -> Chart:
    table = parts.table
    traces = [
        _line(table["total"], "Total", _HELD_OUT),
        _line(table["noise_and_bias"], "Noise + bias²", LineStyle(GREEN, "dash")),
        _line(table["variance"], "Variance", LineStyle(PINK, "dot")),
    ]
    title = "Brier score" if curve.assessment.data.classes else "Mean squared error"
    figure = _along(curve.sweep.family, table.index, traces, title, yaxis_rangemode="tozero")
    if table["total"].max() > 10 * table["total"].min():
        figure.update_yaxes(range=[0, 10 * table["total"].min()])
    return Chart(figure, table.reset_index)


def srm_chart(curve: ComplexityCurve, srm: Srm) -> Chart:
    table = srm.table.replace(np.inf, np.nan)
    traces = [
        _line(table["bound"], "Bound (the sum)", _HELD_OUT),
        _line(table["empirical_risk"], "Training error (empirical risk)", _TRAINING),
        _line(table["capacity"], "Capacity term", LineStyle(PINK, "dot")),
    ]
    if srm.choice is not None:
        traces.append(_mark(table["bound"], srm.choice, "Lowest bound", GREEN, "circle-open", size=20))
    title = "Mean squared error" if srm.alpha is None else "Error rate"
    figure = _along(curve.sweep.family, table.index, traces, title, yaxis_rangemode="tozero")
    if srm.alpha is not None:
        figure.add_hline(
            COIN_TOSS,
            line=LineStyle(GREY, "dot").line(1.5),
            annotation={"text": "Tossing a coin", "font": {"color": GREY}},
            annotation_position="top right",
        )
    return Chart(figure, srm.table.reset_index)


def criteria_chart(curve: ComplexityCurve, table: pd.DataFrame) -> Chart:
    """Each criterion less its own lowest value, since only differences mean anything."""
    traces = []
    for name, style in _CRITERIA.items():
        excess = table[name.lower()] - table[name.lower()].min()
        lowest = _mark(excess, excess.idxmin(), f"Lowest {name}", style.colour, "circle-open", size=16)
        traces += [_line(excess, name, style), lowest.update(showlegend=False)]
    figure = _along(curve.sweep.family, table.index, traces, "Above its lowest (lower is better)")
    return Chart(figure, table.reset_index)


def dimensions_chart(curve: ComplexityCurve, measured: Measured) -> Chart:
    rows = [(each.h, each.lower, each.upper, each.note) for each in measured.values()]
    index = pd.Index(list(measured), name=curve.sweep.family.key)
    table = pd.DataFrame(rows, index=index, columns=["measured_h", "lower", "upper", "note"])
    shown = table.drop(columns="note").replace(np.inf, np.nan)
    traces = [_band(shown), _line(shown["measured_h"], "Measured", _HELD_OUT)]
    formula = pd.Series([each.h for each in curve.capacities], index, dtype=float)
    if formula.notna().any():
        table.insert(3, "formula_h", formula)
        name = "Exact" if curve.sweep.family.capacity_kind == "exact" else "Proxy"
        traces.append(_line(formula, name, _TRAINING))
    figure = _along(
        curve.sweep.family, index, traces, "VC dimension h", showlegend=True, yaxis_rangemode="tozero"
    )
    return Chart(figure, table.reset_index)


def gaps_chart(measured: MeasuredDimension) -> Chart:
    """The experiment behind one measured h."""
    table = measured.table
    sizes = np.geomspace(table.index.min(), table.index.max(), 80)
    traces = [
        go.Scatter(
            x=table.index,
            y=table["gap"],
            error_y={"array": 2 * table["se"], "thickness": 1.5},
            mode="markers",
            marker={"color": BLUE, "size": 9},
            name="Observed",
        ),
        go.Scatter(
            x=sizes,
            y=expected_gap(sizes / measured.h),
            mode="lines",
            line=_TRAINING.line(),
            name=f"Theory for h = {measured.h:.3g}",
            hoverinfo="skip",
        ),
    ]
    figure = new_figure(
        traces,
        x="Rows in each half",
        y="Gap in error rate between the halves",
        height=_HEIGHT,
        xaxis={"type": "log", "tickvals": table.index},
        yaxis_range=[0, 1.05],
    )
    return Chart(figure, table.reset_index)


def learning_chart(curve: LearningCurve, metric: str | None = None) -> Chart:
    table, described = curve.summary(metric), curve.metric(metric)
    figure = new_figure(
        _held_out_and_training(table),
        x="Training rows",
        y=_titled(described),
        height=_HEIGHT,
        hovermode="x unified",
        xaxis={"rangemode": "tozero", "tickformat": ","},
    )
    _keep_in_view(figure, table, described)
    return Chart(figure, table.reset_index)


def _along(family: Family, values: pd.Index, traces: Iterable[Any], y: str, **layout: Any) -> go.Figure:
    axis: dict[str, Any] = {"showgrid": False, "hoverformat": ",~g"}
    if family.logarithmic:
        axis["type"] = "log"
    if family.simpler_when_larger:
        axis["autorange"] = "reversed"
    if len(values) <= _MOST_TICKS and (family.logarithmic or np.ptp(values) < 2 * _MOST_TICKS):
        axis |= {"tickvals": values, "ticktext": [f"{value:,.10g}" for value in values]}
    title = f"← simpler  ·  {family.axis}  ·  more complex →"
    return new_figure(traces, x=title, y=y, height=_HEIGHT, hovermode="x unified", xaxis=axis, **layout)


def _held_out_and_training(table: pd.DataFrame) -> list[go.Scatter]:
    return [
        _band(table),
        _line(table["estimate"], "Held-out, with its 95% band", _HELD_OUT),
        _line(table["training"], "Training", _TRAINING),
    ]


def _band(table: pd.DataFrame) -> go.Scatter:
    known = table.dropna(subset=["lower", "upper"])
    return band(known.index, known["lower"], known["upper"], BLUE)


def _line(values: "pd.Series", name: str, style: LineStyle) -> go.Scatter:
    return go.Scatter(
        x=values.index,
        y=values,
        mode="lines+markers",
        name=name,
        line=style.line(),
        marker={"size": 6},
        hovertemplate="%{y:,.4~g}",
    )


def _mark(values: "pd.Series", at: Any, name: str, colour: str, symbol: str, size: int = 11) -> go.Scatter:
    marker: Mapping[str, Any] = {"color": colour, "symbol": symbol, "size": size}
    outline = {"width": 3 if symbol.endswith("open") else 0}
    return go.Scatter(
        x=[at],
        y=[values.loc[at]],
        mode="markers",
        name=name,
        marker={**marker, "line": outline},
        hoverinfo="skip",
    )


def _titled(metric: Metric) -> str:
    return f"{metric.label} ({'higher' if metric.higher_is_better else 'lower'} is better)"


def _keep_in_view(figure: go.Figure, table: pd.DataFrame, metric: Metric) -> None:
    """Let a model that blows up leave the chart, so that it does not flatten the others."""
    if metric.high == np.inf:
        ceiling = 3 * table["estimate"].median()
        if table["upper"].max() > ceiling > 0:
            figure.update_yaxes(range=[0, ceiling])
    elif metric.low == -np.inf and table["lower"].min() < -1 < table["estimate"].max():
        figure.update_yaxes(range=[-1, 1.02])
