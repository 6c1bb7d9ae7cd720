"""Charts of prediction ranges, and of the share of predictions within a tolerance."""

import pandas as pd

from assess_core.charts.marks import band, curve, dots, thinned, upright
from assess_core.charts.style import GREY, GUIDE, Chart, LineStyle, literal, new_chart, translucent


def ranges_chart(rows: pd.DataFrame, colour: str, outcome: str, name: str) -> Chart:
    """`rows` has predicted, observed, lower and upper."""
    some = thinned(rows).sort_values("predicted")
    ends = [some["predicted"].min(), some["predicted"].max()]
    marks = [
        band(some["predicted"], some["lower"], some["upper"], colour, 0.2)
        | {"name": name, "showlegend": True},
        curve(ends, ends, GUIDE, "Perfect"),
        dots(
            some["predicted"], some["observed"], translucent(colour, 0.55), size=5, hover="%{x:.4g}, %{y:.4g}"
        ),
    ]
    return new_chart(marks, rows, f"Predicted {literal(outcome)}", f"Observed {literal(outcome)}")


def tolerance_chart(
    table: pd.DataFrame, colour: str, tolerance: float, outcome: str, height: int = 400
) -> Chart:
    marks = [
        curve(table["tolerance"], table["model"], LineStyle(colour), "With the model"),
        curve(table["tolerance"], table["baseline"], LineStyle(GREY, "dash"), "With the mean alone"),
    ]
    x, axis = f"Tolerance, in {literal(outcome)}", {"tickformat": "~%", "range": [0, 1.01]}
    return new_chart(
        marks,
        table,
        x,
        "Share within it",
        height,
        yaxis=axis,
        shapes=[upright(tolerance, dash="dot", width=1.5)],
    )
