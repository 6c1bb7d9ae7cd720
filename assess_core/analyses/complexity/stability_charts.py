"""Charts of how a model changes when it is refitted."""

import pandas as pd

from assess_core.charts.marks import FINE_PERCENT, FROM_ZERO, curve, dots, row_bars, rows_chart, thinned
from assess_core.charts.style import GREY, GUIDE, Chart, literal, new_chart, short, translucent

_MOST_BARS = 30


def instability_chart(rows: pd.DataFrame, colour: str, outcome: str | None) -> Chart:
    some = thinned(rows)
    ends = [some["prediction"].min(), some["prediction"].max()]
    noun = literal(outcome or "risk")
    marks = [
        dots(
            some["prediction"], some[end], translucent(shade, 0.5), name, size=4, hover="%{y:.3g} at %{x:.3g}"
        )
        for end, shade, name in (("upper", colour, "Upper end"), ("lower", GREY, "Lower end"))
    ]
    axis = {} if outcome else FINE_PERCENT
    x, y = f"Predicted {noun}", f"Range of the {noun} over refits"
    return new_chart([*marks, curve(ends, ends, GUIDE)], rows, x, y, 380, xaxis=axis, yaxis=axis)


def flips_chart(rows: pd.DataFrame, colour: str) -> Chart:
    some = thinned(rows)
    mark = dots(
        some["prediction"], some["flips"], translucent(colour, 0.5), size=4, hover="%{y:.0%} at %{x:.3g}"
    )
    y = "Refits that change the call"
    return new_chart(
        [mark], rows, "Predicted risk", y, 380, xaxis=FINE_PERCENT, yaxis=FINE_PERCENT | FROM_ZERO
    )


def chosen_chart(chosen: pd.DataFrame, colour: str) -> Chart:
    top = chosen.head(_MOST_BARS)
    mark = row_bars(top["share"], colour, hover="%{x:.0%}")
    labels = (short(name, 36) for name in top.index)
    axis = FINE_PERCENT | {"range": [0, 1.01]}
    return rows_chart([mark], chosen, labels, "Refits that use it", 90 + 22 * len(top), xaxis=axis)
