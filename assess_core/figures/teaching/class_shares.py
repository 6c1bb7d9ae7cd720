"""Charts of what the share of events does and does not move."""

import numpy as np
import pandas as pd

from assess_core.figures.marks import (
    PERCENT,
    bars,
    dots,
    line,
    shares,
)
from assess_core.figures.style import BLUE, EVENT, GREEN, GREY, NON_EVENT, ORANGE, PINK, Chart, translucent
from assess_core.figures.teaching.large import plot, roc_plot
from assess_core.figures.teaching.roc import curve_mark, point_mark
from assess_core.teaching.discriminant import EVENT_SHARES, ClassRatios
from assess_core.teaching.scores import Confusion


def metrics_by_prevalence(table: pd.DataFrame, prevalence: float) -> Chart:
    colours = {"AUC": GREEN, "Sensitivity": BLUE, "Accuracy": PINK, "Precision": ORANGE}
    marks = [line(table["prevalence"], table[name], colour, name) for name, colour in colours.items()]
    return plot(
        marks, table, x="Share of events", y="Value", xaxis=PERCENT, yaxis_range=[0, 1.02], at=prevalence
    )


def boundaries(found: ClassRatios, chosen: int) -> Chart:
    shown = slice(None, None, 4)
    x, is_event, ends = found.x[shown], found.y[shown] == 1, np.array([-9.0, 9.0])
    heights = -(found.intercepts[:, None] + found.slopes[:, :1] * ends) / found.slopes[:, 1:]
    marks = [
        dots(x[is_event, 0], x[is_event, 1], translucent(EVENT, 0.7), "Events", size=7),
        dots(x[~is_event, 0], x[~is_event, 1], translucent(NON_EVENT, 0.7), "Non-events", size=7),
        line(ends, heights, GREY, width=1),
        line(ends, heights[chosen], GREEN, width=5),
    ]
    table = {
        "share": EVENT_SHARES,
        "intercept": found.intercepts,
        "slope 1": found.slopes[:, 0],
        "slope 2": found.slopes[:, 1],
    }
    return plot(
        marks,
        table,
        x="First predictor",
        y="Second predictor",
        xaxis_range=[-4.5, 4.5],
        yaxis_range=[-4.5, 4.5],
    )


def traced_curve(found: ClassRatios, chosen: int) -> Chart:
    fpr, tpr = [table.fpr for table in found.tables], [table.sensitivity for table in found.tables]
    marks = [
        curve_mark(found.balanced.roc(), GREY, "By threshold"),
        dots(fpr, tpr, ORANGE, "By class ratio", size=11, cliponaxis=False),
        point_mark(found.tables[chosen], GREEN, ""),
    ]
    return roc_plot(marks, {"share": EVENT_SHARES, "fpr": fpr, "tpr": tpr})


def against_silence(silent: Confusion, model: Confusion) -> Chart:
    names = ["Accuracy", "Recall", "Precision"]
    table = {
        name: [found.accuracy, found.sensitivity, found.precision]
        for name, found in (("Never alarm", silent), ("The model", model))
    }
    marks = [
        bars(
            names,
            np.nan_to_num(values),
            colour,
            name,
            text=["undefined" if np.isnan(value) else f"{value:.1%}" for value in values],
        )
        for (name, values), colour in zip(table.items(), (GREY, GREEN), strict=True)
    ]
    return plot(marks, {"metric": names, **table}, x="", y="Share", yaxis=shares(1.1))
