"""Charts of one model's held-out predictions: fit and residuals for a number, confusion for classes."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from assess_core.assessment import Assessment
from assess_core.figures.style import (
    BLUE,
    GREY,
    Chart,
    LineStyle,
    line_styles,
    literal,
    new_figure,
    translucent,
)
from assess_core.inference.tables import confusion

_MOST_POINTS = 2000


def fit_chart(result: Assessment, model: str) -> Chart:
    shown, outcome = _some_rows(result, model), literal(result.data.outcome)
    ends = [
        shown[["observed", "predicted"]].to_numpy().min(),
        shown[["observed", "predicted"]].to_numpy().max(),
    ]
    figure = new_figure(
        [_guide(ends, ends), _points(result, model, shown["predicted"], shown["observed"])],
        x=f"Predicted {outcome}",
        y=f"Observed {outcome}",
        xaxis_constrain="domain",
        yaxis={"scaleanchor": "x", "constrain": "domain"},
    )
    return Chart(figure, lambda: result.held_out_predictions(model))


def residuals_chart(result: Assessment, model: str) -> Chart:
    shown = _some_rows(result, model)
    predicted = shown["predicted"]
    figure = new_figure(
        [
            _guide([predicted.min(), predicted.max()], [0, 0]),
            _points(result, model, predicted, shown["observed"] - predicted),
        ],
        x=f"Predicted {literal(result.data.outcome)}",
        y="Observed − predicted",
    )
    return Chart(figure, lambda: result.held_out_predictions(model).eval("residual = observed - predicted"))  # type: ignore[arg-type, return-value]


def confusion_chart(result: Assessment, model: str) -> Chart:
    counts = confusion(result.held_out[model])
    labels, places = [literal(label) for label in counts.columns], list(range(len(counts)))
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
    figure = new_figure(
        [cells],
        x="Predicted class",
        y="Observed class",
        height=min(200 + 60 * len(counts), 800),
        xaxis=axis,
        yaxis={**axis, "autorange": "reversed", "scaleanchor": "x"},
    )
    return Chart(figure, lambda: counts)


def _some_rows(result: Assessment, model: str) -> pd.DataFrame:
    """Each row's first held-out prediction, thinned evenly."""
    first = np.unique(result.plan.splits.test.rows, return_index=True)[1]
    shown, sample = first[:: -(-len(first) // _MOST_POINTS)], result.held_out[model].pooled
    return pd.DataFrame({"observed": sample.observed[shown], "predicted": sample.predicted[shown]})


def _points(result: Assessment, model: str, x: "pd.Series", y: "pd.Series") -> go.Scatter:
    marker = {"color": translucent(line_styles(result.names)[model].colour, 0.55), "size": 6}
    hover = "%{x:.4g}, %{y:.4g}<extra></extra>"
    return go.Scatter(
        x=x.to_numpy(), y=y.to_numpy(), mode="markers", marker=marker, showlegend=False, hovertemplate=hover
    )


def _guide(x: list[float], y: list[float]) -> go.Scatter:
    return go.Scatter(
        x=x, y=y, mode="lines", line=LineStyle(GREY, "dot").line(1.5), hoverinfo="skip", showlegend=False
    )
