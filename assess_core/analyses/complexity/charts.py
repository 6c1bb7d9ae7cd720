"""Charts along a nested family. Complexity always grows to the right."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.comparison.charts import titled
from assess_core.analyses.complexity.bias_variance import BiasVariance
from assess_core.analyses.complexity.curve import ComplexityCurve, Measured
from assess_core.analyses.complexity.families import Family
from assess_core.analyses.complexity.learning import LearningCurve
from assess_core.analyses.complexity.srm import COIN_TOSS, Srm
from assess_core.analyses.complexity.vc_dimension import MeasuredDimension, expected_gap
from assess_core.charts import marks
from assess_core.charts.marks import FROM_ZERO, Mark, band, dots, log_axis
from assess_core.charts.style import (
    BLUE,
    GREEN,
    GREY,
    GUIDE,
    NO_HOVER,
    ORANGE,
    PINK,
    Chart,
    LineStyle,
    new_chart,
)
from assess_core.metrics.types import MetricType

_HELD_OUT, _TRAINING = LineStyle(BLUE), LineStyle(ORANGE, "dash")
_HEIGHT = 340
_MOST_TICKS = 8
_CRITERIA = {"AIC": LineStyle(BLUE), "AIC3": LineStyle(GREEN, "dot"), "BIC": LineStyle(ORANGE, "dash")}


def curve_chart(curve: ComplexityCurve, metric: str | None = None) -> Chart:
    table = curve.summary(metric)
    choice = curve.choice(metric)
    described = curve.evidence(metric).metric
    traces = [
        *_held_out_and_training(table),
        _labelled(table["estimate"], choice.recommended, "Recommended", GREEN, "top"),
    ]
    if choice.best != choice.recommended:
        traces.append(_labelled(table["estimate"], choice.best, "Best", PINK, "bottom"))
    return _along(
        curve.sweep.family, traces, table, titled(described), yaxis_range=_in_view(table, described)
    )


def bias_variance_chart(curve: ComplexityCurve, parts: BiasVariance) -> Chart:
    total = parts.table["total"]
    title = "Brier score" if curve.counts_errors else "Mean squared error"
    traces = [
        _line(total, "Total", _HELD_OUT),
        _line(parts.table["noise_and_bias"], "Noise + bias²", LineStyle(GREEN, "dash")),
        _line(parts.table["variance"], "Variance", LineStyle(PINK, "dot")),
    ]
    span = [0, 10 * total.min()] if total.max() > 10 * total.min() else None
    return _along(curve.sweep.family, traces, parts.table, title, yaxis={**FROM_ZERO, "range": span})


def srm_chart(curve: ComplexityCurve, srm: Srm) -> Chart:
    table = srm.table.replace(np.inf, np.nan)
    traces = [
        _line(table["bound"], "Bound", _HELD_OUT),
        _line(table["empirical_risk"], "Training", _TRAINING),
        _line(table["capacity"], "Capacity", LineStyle(PINK, "dot")),
    ]
    if srm.choice is not None:
        traces.append(_mark(table["bound"], srm.choice, GREEN, "Lowest"))
    title = "Mean squared error" if srm.alpha is None else "Error rate"
    chart = _along(curve.sweep.family, traces, srm.table, title, yaxis=FROM_ZERO)
    if srm.alpha is not None:
        label = {"text": "Coin toss", "font": {"color": GREY}}
        chart.figure.add_hline(
            COIN_TOSS, line=GUIDE.line(1.5), annotation=label, annotation_position="bottom right"
        )
    return chart


def criteria_chart(curve: ComplexityCurve, table: pd.DataFrame) -> Chart:
    """Each criterion less its own lowest value, since only differences mean anything."""
    traces = []
    for name, style in _CRITERIA.items():
        excess = table[name.lower()] - table[name.lower()].min()
        traces += [_line(excess, name, style), _mark(excess, excess.idxmin(), style.colour)]
    return _along(curve.sweep.family, traces, table, "Above its lowest (lower is better)")


def dimensions_chart(curve: ComplexityCurve, measured: Measured) -> Chart:
    family = curve.sweep.family
    rows = [(each.h, each.lower, each.upper, each.note) for each in measured.values()]
    table = pd.DataFrame(
        rows, pd.Index(list(measured), name=family.key), ["measured_h", "lower", "upper", "note"]
    )
    shown = table.drop(columns="note").replace(np.inf, np.nan)
    traces = [_band(shown), _line(shown["measured_h"], "Measured", _HELD_OUT)]
    formula = pd.Series([each.h for each in curve.capacities], table.index, dtype=float)
    if formula.notna().any():
        table.insert(3, "formula_h", formula)
        traces.append(_line(formula, "Exact" if family.capacity_kind == "exact" else "Proxy", _TRAINING))
    return _along(family, traces, table, "VC dimension h", showlegend=True, yaxis=FROM_ZERO)


def gaps_chart(measured: MeasuredDimension) -> Chart:
    """The experiment behind one measured h."""
    table, h = measured.table, measured.h
    sizes = np.geomspace(table.index.min(), table.index.max(), 80)
    traces = [
        dots(
            table.index,
            table["gap"],
            BLUE,
            "Observed",
            size=9,
            error_y={"array": 2 * table["se"], "thickness": 1.5},
        ),
        marks.curve(sizes, expected_gap(sizes / h), _TRAINING, f"Theory for h = {h:.3g}"),
    ]
    x, y = "Rows in each half", "Gap in error rate between the halves"
    return new_chart(traces, table, x, y, _HEIGHT, xaxis=log_axis(table.index), yaxis_range=[0, 1.05])


def learning_chart(curve: LearningCurve, metric: str | None = None) -> Chart:
    table, described = curve.summary(metric), curve.metric(metric)
    layout: Mark = {"xaxis": FROM_ZERO | {"tickformat": ","}, "yaxis_range": _in_view(table, described)}
    traces = _held_out_and_training(table)
    return new_chart(
        traces, table, "Training rows", titled(described), _HEIGHT, hovermode="x unified", **layout
    )


def _along(family: Family, traces: Iterable[Mark], table: pd.DataFrame, y: str, **layout: Any) -> Chart:
    values, axis = table.index, dict[str, Any](showgrid=False, hoverformat=",~g")
    if family.logarithmic:
        axis |= {"type": "log", "tickformat": ",~g"}
    if family.simpler_when_larger:
        axis["autorange"] = "reversed"
    if len(values) <= _MOST_TICKS and (family.logarithmic or np.ptp(values) < 2 * _MOST_TICKS):
        axis |= {"tickvals": values, "ticktext": [f"{value:,.10g}" for value in values]}
    title = f"{family.axis}<br>← simpler  ·  more complex →"
    return new_chart(traces, table, title, y, _HEIGHT, hovermode="x unified", xaxis=axis, **layout)


def _held_out_and_training(table: pd.DataFrame) -> list[Mark]:
    held_out = _line(table["estimate"], "Held-out", _HELD_OUT)
    return [_band(table), held_out, _line(table["training"], "Training", _TRAINING)]


def _band(table: pd.DataFrame) -> Mark:
    known = table.dropna(subset=["lower", "upper"])
    return band(known.index, known["lower"], known["upper"], BLUE)


def _line(values: "pd.Series", name: str, style: LineStyle) -> Mark:
    return marks.curve(values.index, values, style, name, marker={"size": 6}, hovertemplate="%{y:,.4~g}")


def _mark(values: "pd.Series", at: Any, colour: str, name: str = "") -> Mark:
    return dots([at], [values.loc[at]], colour, name, symbol="circle-open", size=16, **NO_HOVER)


def _labelled(values: "pd.Series", at: Any, label: str, colour: str, side: str) -> Mark:
    """In the plot and not in the legend, which would crowd a narrow chart. The label leans inwards."""
    lean = ("right", "center", "left")[3 * list(values.index).index(at) // len(values)]
    text = {"text": [label], "textposition": f"{side} {lean}", "textfont": {"color": colour, "size": 13}}
    return _mark(values, at, colour) | text | {"mode": "markers+text", "cliponaxis": False}


def _in_view(table: pd.DataFrame, metric: MetricType) -> list[float] | None:
    """Let a model that blows up leave the chart, so that it does not flatten the others."""
    if metric.high == np.inf:
        ceiling = 3 * table["estimate"].median()
        return [0, ceiling] if table["upper"].max() > ceiling > 0 else None
    return (
        [-1, 1.02] if metric.low == -np.inf and table["lower"].min() < -1 < table["estimate"].max() else None
    )
