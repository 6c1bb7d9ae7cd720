"""Charts for the case study. Its ROC curves and its splits' AUCs are the Compare page's own charts."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import pandas as pd

from assess_core.assessment import Assessment
from assess_core.figures.comparison import distribution_chart, roc_chart
from assess_core.figures.marks import (
    BLANK,
    dots,
    line,
    note,
    rows_axis,
    upright,
)
from assess_core.figures.style import BLUE, EVENT, GREEN, GREY, NON_EVENT, ORANGE, Chart, translucent
from assess_core.figures.teaching.large import enlarged, plot
from assess_core.teaching.case_study import Razor

_MOST_ROWS = 600


def two_curves(scored: Assessment) -> Chart:
    chart = enlarged(deepcopy(roc_chart(scored, bands=False)))
    chart.figure.update_layout(legend={"orientation": "h", "x": 0, "xanchor": "left", "y": 1.01})
    # The curves all but coincide, so the one beneath is the wider.
    chart.figure.update_traces(line_width=7, selector={"name": "LDA"})
    return chart


def each_split(result: Assessment) -> Chart:
    chart = enlarged(distribution_chart(result.evidence("auc")))
    for trace in chart.figure.data:
        if trace.marker.size:
            trace.marker.size += 6
    return chart


def two_scores(fitted: Assessment, threshold: float) -> Chart:
    rows = np.unique(np.linspace(0, fitted.data.n_rows - 1, _MOST_ROWS).astype(int))
    lda, logistic = (found.apparent[rows] for found in fitted.predictions.values())
    is_event = fitted.data.target.codes[rows] == 1
    marks = [
        dots(lda[part], logistic[part], translucent(colour, 0.6), name, size=7)
        for part, colour, name in ((is_event, EVENT, "Events"), (~is_event, NON_EVENT, "Non-events"))
    ]
    cross = np.array([[threshold, threshold], [0, 1]])
    marks.append(line(cross, cross[::-1], GREEN, width=2, dash="dash"))
    table = {"LDA": lda, "Logistic": logistic, "is_event": is_event}
    return plot(
        marks,
        table,
        x="Probability by LDA",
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
    rows = rows_axis((f"{source}: {model}" for source, model in table.index), 0.7)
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


def price_of_simplicity(found: Razor, negligible: float) -> Chart:
    loss, margin = found.loss.value, found.loss.margin(0.95)
    aucs = found.result.per_split()
    losses = (aucs["Full"] - aucs["Small"]).rename("loss")
    marks = [
        dots(losses, np.linspace(-0.7, -0.3, len(losses)), GREY, "Splits", size=10),
        line([loss - margin, loss + margin], [0.3, 0.3], BLUE, "95% interval", width=7),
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


def fit_and_test(found: Razor) -> Chart:
    table = found.result.summary().loc[["Small", "Full"]]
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
            ("apparent", ORANGE, "Own rows", "diamond", "top center"),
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
    """The phases of CRISP-DM clockwise, with the steps back that the process expects."""
    turn = np.pi * (2 / 3 - np.arange(len(phases)) / 3)
    centres = np.column_stack([1.9 * np.cos(turn), np.sin(turn)])
    arrows = []
    for start, end, both in (
        (0, 1, True),
        (1, 2, False),
        (2, 3, True),
        (3, 4, False),
        (4, 5, False),
        (4, 0, False),
    ):
        step = centres[end] - centres[start]
        clear = min(0.62 / max(abs(step[0]), 1e-9), 0.27 / max(abs(step[1]), 1e-9))
        (ax, ay), (x, y) = centres[start] + clear * step, centres[end] - clear * step
        arrows.append(
            note(
                x,
                y,
                "",
                ax=ax,
                ay=ay,
                axref="x",
                ayref="y",
                showarrow=True,
                arrowcolor=GREY,
                arrowwidth=2.5,
                arrowhead=2,
                startarrowhead=2,
                arrowside="end+start" if both else "end",
            )
        )
    boxes = [
        note(
            x,
            y,
            name.replace(" ", "<br>"),
            width=130,
            height=48,
            borderwidth=3,
            bordercolor=GREEN if name == chosen else GREY,
            bgcolor=translucent(GREEN if name == chosen else GREY, 0.3 if name == chosen else 0.1),
        )
        | {"font": {"size": 18}}
        for name, (x, y) in zip(phases, centres, strict=True)
    ]
    return plot(
        [],
        {"phase": list(phases)},
        x="",
        y="",
        annotations=[*arrows, *boxes],
        xaxis=BLANK | {"range": [-2.6, 2.6]},
        yaxis=BLANK | {"range": [-1.2, 1.2]},
    )
