"""The one chart of a report's first page. It needs no statistics to read."""

import pandas as pd

from assess_core.charts.marks import FINE_PERCENT, bars, curve, row_bars, rows_chart
from assess_core.charts.style import GREY, Chart, LineStyle, literal, new_chart, short
from assess_core.wording import percent

HEIGHT = 250


def tenths_chart(deciles: pd.DataFrame, overall: float, colour: str, event: str, cases: str) -> Chart:
    rates, places = deciles["event_rate"], deciles["decile"]
    texts = [percent(round(rate, 2 if overall > 0.05 else 4)) for rate in rates]
    of_all = f"All {literal(cases)}: {percent(overall)}"
    marks = [
        bars(places, rates, colour, text=texts, textfont_size=13, hoverinfo="skip"),
        curve([0.5, 10.5], [overall] * 2, LineStyle(GREY, "dash"), of_all, zorder=-1),
    ]
    across = {"tickvals": list(places), "ticktext": ["Highest", *map(str, places[1:-1]), "Lowest"]}
    x = f"{literal(cases.capitalize())} in ten equal groups, by the model's score"
    y = f"Share '{short(event, 16)}'"
    down = FINE_PERCENT | {"range": [0, 1.18 * rates.max()]}
    return new_chart(
        marks,
        deciles,
        x,
        y,
        HEIGHT,
        showlegend=True,
        legend={"x": 1, "xanchor": "right", "y": 1, "yanchor": "top"},
        xaxis=across,
        yaxis=down,
    )


def shares_chart(shares: "pd.Series", colour: str, x: str) -> Chart:
    texts = [percent(share) for share in shares]
    mark = row_bars(shares, colour, text=texts, textfont_size=13, hoverinfo="skip")
    labels = (short(str(name), 30) for name in shares.index)
    across = FINE_PERCENT | {"range": [0, 1.15]}
    height = min(90 + 30 * len(shares), HEIGHT + 40)
    return rows_chart([mark], shares.to_frame("share"), labels, literal(x), height, xaxis=across)
