"""Charts at the size and in the type of a lesson."""

from collections.abc import Iterable
from typing import Any

from assess_core.figures.marks import Mark, upright
from assess_core.figures.style import Chart, new_chart, new_roc_chart


def plot(
    marks: Iterable[Mark], table: Any, x: str, y: str, *, at: float | None = None, **layout: Any
) -> Chart:
    """`at` marks where the lesson's slider stands."""
    layout |= {} if at is None else {"shapes": [upright(at)]}
    return enlarged(new_chart(marks, table, x, y, **layout))


def roc_plot(marks: Iterable[Mark], table: Any, **layout: Any) -> Chart:
    return enlarged(new_roc_chart(marks, table, **layout))


def enlarged(chart: Chart) -> Chart:
    """Changes the chart itself, so give it a new one."""
    layout = chart.figure.layout
    layout.height, layout.legend.font.size, layout.showlegend, layout.dragmode = 400, 15, True, False
    layout.legend.traceorder = "normal"
    for axis in (layout.xaxis, layout.yaxis):
        axis.title.font.size, axis.tickfont.size = 16, 15
    return chart
