"""Charts of one model's held-out predictions: fit and residuals for a number, confusion for classes."""

from functools import partial

import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from assess_core.assessment import Assessment
from assess_core.charts.marks import Mark, curve, dots, thinned
from assess_core.charts.style import BLUE, GUIDE, Chart, line_styles, literal, new_chart, translucent

_MOST_POINTS = 2000


def fit_chart(result: Assessment, model: str) -> Chart:
    shown, outcome = _some_rows(result, model), literal(result.data.outcome)
    ends = [shown.min().min(), shown.max().max()]
    table = partial(result.held_out_predictions, model)
    marks = [curve(ends, ends, GUIDE), _points(result, model, shown["predicted"], shown["observed"])]
    square: Mark = {"xaxis_constrain": "domain", "yaxis": {"scaleanchor": "x", "constrain": "domain"}}
    return new_chart(marks, table, f"Predicted {outcome}", f"Observed {outcome}", **square)


def residuals_chart(result: Assessment, model: str) -> Chart:
    def table() -> object:
        return result.held_out_predictions(model).eval("residual = observed - predicted")

    observed, predicted = _some_rows(result, model).to_numpy().T
    marks = [
        curve([predicted.min(), predicted.max()], [0, 0], GUIDE),
        _points(result, model, predicted, observed - predicted),
    ]
    return new_chart(marks, table, f"Predicted {literal(result.data.outcome)}", "Observed − predicted")


def confusion_chart(counts: pd.DataFrame) -> Chart:
    labels = [literal(label) for label in counts.columns]
    places = list(range(len(counts)))
    cells = go.Heatmap(
        z=counts.div(counts.sum(axis=1), axis=0).to_numpy(),
        text=[[f"{count:,.0f}" for count in row] for row in counts.to_numpy()],
        texttemplate="%{text}",
        textfont={"size": 16 if len(counts) < 10 else 10},
        hovertemplate="%{z:.1%} of this observed class<extra></extra>",
        colorscale=[[0, translucent(BLUE, 0.06)], [1, translucent(BLUE, 0.75)]],
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    axis = {"tickvals": places, "ticktext": labels, "showgrid": False, "constrain": "domain"}
    down = axis | {"autorange": "reversed", "scaleanchor": "x"}
    height = min(200 + 60 * len(counts), 800)
    return new_chart([cells], counts, "Predicted class", "Observed class", height, xaxis=axis, yaxis=down)


def _some_rows(result: Assessment, model: str) -> pd.DataFrame:
    """Each row's first held-out prediction, thinned evenly."""
    sample = result.runs[model].held_out.first
    return thinned(pd.DataFrame({"observed": sample.observed, "predicted": sample.predicted}), _MOST_POINTS)


def _points(result: Assessment, model: str, x: ArrayLike, y: ArrayLike) -> Mark:
    colour = translucent(line_styles(result.names)[model].colour, 0.55)
    return dots(x, y, colour, size=6, hover="%{x:.4g}, %{y:.4g}")
