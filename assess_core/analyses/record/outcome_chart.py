"""The outcome at a glance, by which a wrong guess at it is noticed before any model is fitted."""

import numpy as np
import pandas as pd

from assess_core.cells import as_label, is_number
from assess_core.charts.marks import bars
from assess_core.charts.style import BLUE, Chart, new_chart, short
from assess_core.data.dataset import Dataset

_HEIGHT, _MOST_BARS, _N_BINS = 165, 12, 30


def outcome_chart(data: Dataset) -> Chart:
    cells, x = data.frame[data.outcome].iloc[data.rows], short(data.outcome, 40)
    if is_number(cells) and cells.nunique() > _MOST_BARS:
        counts, edges = np.histogram(cells.dropna(), _N_BINS)
        middles = (edges[:-1] + edges[1:]) / 2
        table = pd.DataFrame({"value": middles, "rows": counts})
        return new_chart([bars(middles, counts, BLUE)], table, x, "Rows", _HEIGHT, bargap=0.05)
    by_label = _counts(data, cells)
    shown = by_label.head(_MOST_BARS)
    places, texts = np.arange(len(shown)), [f"{count:,}" for count in shown]
    mark = bars(places, shown, BLUE, text=texts, textfont_size=13, hoverinfo="skip")
    across = {"tickvals": places, "ticktext": [short(as_label(label), 14) for label in shown.index]}
    down = {"range": [0, 1.25 * shown.max()]}
    table = by_label.rename_axis("value").reset_index(name="rows")
    return new_chart([mark], table, x, "Rows", _HEIGHT, xaxis=across, yaxis=down)


def _counts(data: Dataset, cells: "pd.Series") -> "pd.Series":
    if not data.has_labels:
        return cells.notna().map({True: "has a date", False: "has none"}).value_counts()
    if data.grades:
        return pd.Series(data.target.counts, data.grades)
    counts = cells.value_counts()
    return counts.sort_index() if is_number(cells) else counts[counts > 0]
