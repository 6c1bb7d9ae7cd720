"""Three estimates of a risk, as more rows are censored."""

import pandas as pd

from assess_core.charts.marks import PERCENT, line, shares
from assess_core.charts.style import BLUE, GREY, ORANGE, RED, Chart
from assess_core.teaching.charts.large import plot


def risks_by_loss(table: pd.DataFrame, truth: float, loss: float) -> Chart:
    marks = [
        line(table.index, table["dropped"], RED, "Censored rows dropped"),
        line(table.index, table["weighted"], BLUE, "Weighted (Kaplan-Meier)"),
        line(table.index, table["ignored"], ORANGE, "Counted as no event"),
        line(table.index, [truth] * len(table), GREY, "The truth", dash="dash", width=2),
    ]
    return plot(
        marks,
        table.reset_index(),
        x="Chance of being lost to follow-up in a year",
        y="Estimated one-year risk",
        xaxis=PERCENT,
        yaxis=shares(1),
        at=loss,
    )
