"""Charts for the case study. Its ROC curves and its splits' AUCs are the Compare page's own charts."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import pandas as pd

from assess_core.analyses.comparison.charts import distribution_chart, roc_chart
from assess_core.assessment import Assessment
from assess_core.charts.marks import BLANK, Mark, dots, line, note, rows_axis, upright
from assess_core.charts.style import BLUE, EVENT, GREEN, GREY, NON_EVENT, ORANGE, Chart, translucent
from assess_core.teaching.case_study import Razor
from assess_core.teaching.charts.large import enlarged, plot

_MOST_ROWS = 600
_PHASE_CENTRES = np.array([(-1, 1), (1, 1), (1, 0), (1, -1), (-1, 0), (-1, -1)])
_HALF_BOX = np.array([0.72, 0.27])
_STEPS = ((0, 1, True), (1, 2, False), (2, 3, True), (3, 4, False), (4, 5, False), (4, 0, False))
"""From which phase, to which, and whether the way back is usual too."""


def two_curves(scored: Assessment) -> Chart:
    chart = enlarged(deepcopy(roc_chart(scored, tuple(scored.names), bands=False)))
    chart.figure.update_layout(legend={"orientation": "h", "x": 0, "xanchor": "left", "y": 1.01})
    # The curves all but coincide, so the one beneath is the wider.
    chart.figure.update_traces(line_width=7, selector={"name": "LDA"})
    return chart


def each_split(result: Assessment) -> Chart:
    chart = enlarged(distribution_chart(result.evidence("auc"), result.names))
    for trace in chart.figure.data:
        if trace.marker.size:
            trace.marker.size += 6
    return chart


def two_scores(fitted: Assessment, threshold: float) -> Chart:
    rows = np.unique(np.linspace(0, fitted.data.n_rows - 1, _MOST_ROWS).astype(int))
    lda, logistic = (each.apparent[rows] for each in fitted.predictions.values())
    is_event = fitted.data.target.codes[rows] == 1
    marks = [
        dots(lda[part], logistic[part], translucent(colour, 0.6), name, size=7)
        for part, colour, name in ((is_event, EVENT, "Events"), (~is_event, NON_EVENT, "Non-events"))
    ]
    cross = np.array([[threshold, threshold], [0, 1]])
    marks.append(line(cross, cross[::-1], GREEN, width=2, dash="dash"))
    table = {"LDA": lda, "Logistic": logistic, "is_event": is_event}
    some_rows = f" ({len(rows)} of {fitted.data.n_rows:,} rows)" if len(rows) < fitted.data.n_rows else ""
    return plot(
        marks,
        table,
        x=f"Probability by LDA{some_rows}",
        y="By logistic regression",
        xaxis_range=[0, 1],
        yaxis_range=[0, 1],
    )


def beside_the_paper(published: pd.DataFrame, here: pd.DataFrame) -> Chart:
    columns = ["estimate", "lower", "upper"]
    table = pd.concat({"Paper": published[columns], "Here": here[columns]}, names=["source", "model"])
    marks = []
    for place, (estimate, lower, upper) in enumerate(table.to_numpy()):
        colour = (BLUE, ORANGE)[place % 2]
        marks += [
            line([lower, upper], [place, place], colour, width=6),
            dots(
                [estimate],
                [place],
                colour,
                size=18,
                text=[f"<b>{estimate:.3f}</b> ({lower:.3f} to {upper:.3f})"],
            ),
        ]
    rows = rows_axis((f"{source}:<br>{model}" for source, model in table.index), 0.7)
    low, high = np.nanmin(table.to_numpy()), np.nanmax(table.to_numpy())
    span = [low - 0.2 * (high - low), high + 0.2 * (high - low)]
    return plot(
        marks,
        table,
        x="AUC on the rows that fitted the model",
        y="",
        yaxis=rows,
        xaxis={"range": span, "showgrid": True},
    )


def price_of_simplicity(razor: Razor, negligible: float) -> Chart:
    loss, lower, upper = razor.loss.interval(0.95)
    aucs = razor.result.per_split()
    losses = (aucs["Full"] - aucs["Small"]).rename("loss")
    marks = [
        dots(losses, np.linspace(-0.7, -0.3, len(losses)), GREY, "Splits", size=10),
        line([lower, upper], [0.3, 0.3], BLUE, "95% CI", width=7),
        dots([loss], [0.3], BLUE, size=20),
        line([negligible] * 2, [-1, 1], GREEN, "Negligible", dash="dash"),
    ]
    return plot(
        marks,
        losses,
        x="AUC lost by the small model",
        y="",
        yaxis=BLANK | {"range": [-1, 1]},
        shapes=[upright(0, dash="dot")],
    )


def fit_and_test(razor: Razor) -> Chart:
    table = razor.result.summary().loc[["Small", "Full"]]
    marks = [
        dots(
            table.index,
            table[column],
            colour,
            name,
            size=20,
            symbol=symbol,
            text=[f"{value:.3f}" for value in table[column]],
            textposition=side,
        )
        for column, colour, name, symbol, side in (
            ("apparent", ORANGE, "Apparent", "diamond", "top center"),
            ("estimate", BLUE, "Held out", "circle", "bottom center"),
        )
    ]
    return plot(
        marks,
        table,
        x="Model",
        y="AUC",
        xaxis_range=[-0.6, 1.6],
        yaxis_range=[table["estimate"].min() - 0.03, table["apparent"].max() + 0.03],
    )


def cycle(phases: Sequence[str], chosen: str) -> Chart:
    """The phases of CRISP-DM, with the steps back that it expects. The boxes shrink with the plot."""
    boxes, labels = [], []
    for number, (name, centre) in enumerate(zip(phases, _PHASE_CENTRES, strict=True), 1):
        (x0, y0), (x1, y1) = centre - _HALF_BOX, centre + _HALF_BOX
        colour, opacity = (GREEN, 0.3) if name == chosen else (GREY, 0.1)
        look = {"line": {"color": colour, "width": 3}, "fillcolor": translucent(colour, opacity)}
        boxes.append({"type": "rect", "x0": x0, "y0": y0, "x1": x1, "y1": y1, **look})
        labels.append(note(centre[0], centre[1], f"{number}. {name.replace(' ', '<br>')}"))
    return plot(
        [],
        {"phase": list(phases)},
        x="",
        y="",
        shapes=boxes,
        annotations=[*(_arrow(*step) for step in _STEPS), *labels],
        xaxis=BLANK | {"range": [-1.8, 1.8], "constrain": "domain"},
        yaxis=BLANK | {"range": [-1.35, 1.35], "constrain": "domain", "scaleanchor": "x"},
    )


def _arrow(start: int, end: int, is_two_way: bool) -> Mark:
    step = _PHASE_CENTRES[end] - _PHASE_CENTRES[start]
    within_box = step * np.min((_HALF_BOX + 0.03) / np.maximum(np.abs(step), 1e-9))
    (ax, ay), (x, y) = _PHASE_CENTRES[start] + within_box, _PHASE_CENTRES[end] - within_box
    look = {"arrowcolor": GREY, "arrowwidth": 2.5, "arrowhead": 2, "startarrowhead": 2, "showarrow": True}
    tail = {"ax": ax, "ay": ay, "axref": "x", "ayref": "y"}
    return note(x, y, "") | look | tail | {"arrowside": "end+start" if is_two_way else "end"}
