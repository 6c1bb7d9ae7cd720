"""Bold marks and large type. Traces are plain dictionaries, which Plotly then checks only once."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from assess_core.figures.style import GREY, Chart, new_figure, roc_figure, translucent

HEIGHT = 400
Mark = dict[str, Any]
BLANK = {"showticklabels": False, "showgrid": False}
PERCENT = {"tickformat": ".0%"}


def line(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", *, width: float = 3.5, **more: Any) -> Mark:
    """One line, or one for each row where `y` has two dimensions."""
    if np.ndim(y) == 2:
        x, y = (
            np.pad(
                np.broadcast_to(values, np.shape(y)).astype(np.float32),
                ((0, 0), (0, 1)),
                constant_values=np.nan,
            ).ravel()
            for values in (x, y)
        )
        more["hoverinfo"] = "skip"
    pen = {
        "color": colour,
        "width": width,
        "dash": more.pop("dash", "solid"),
        "shape": more.pop("shape", "linear"),
    }
    return _trace(x, y, name, mode="lines", line=pen, **more)


def area(
    x: ArrayLike, y: ArrayLike, colour: str, name: str = "", *, opacity: float = 0.25, **more: Any
) -> Mark:
    return line(x, y, colour, name, fill="tozeroy", fillcolor=translucent(colour, opacity), **more)


def dots(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", *, size: float = 12, **more: Any) -> Mark:
    marker = {"color": colour, "size": size, "symbol": more.pop("symbol", "circle")}
    if marker["symbol"].endswith("open"):
        marker["line"] = {"width": 3}
    if "text" in more:
        more = {"textposition": "top center", "textfont": {"size": 17}, "cliponaxis": False} | more
    return _trace(x, y, name, mode="markers+text" if "text" in more else "markers", marker=marker, **more)


def bars(x: ArrayLike, y: ArrayLike, colour: Any, name: str = "", **more: Any) -> Mark:
    if "text" in more:
        more |= {
            "textposition": "outside",
            "textfont": {"size": 16},
            "cliponaxis": False,
            "constraintext": "none",
        }
    return _trace(x, y, name, type="bar", marker={"color": colour, "line": {"width": 0}}, **more)


def _trace(x: ArrayLike, y: ArrayLike, name: str, **more: Any) -> Mark:
    return {
        "type": "scatter",
        "x": np.asarray(x),
        "y": np.asarray(y),
        "name": name,
        "showlegend": bool(name),
    } | more


def upright(x: float, colour: str = GREY, *, dash: str = "dash") -> Mark:
    """A layout shape: a rule from the bottom of the plot to the top."""
    pen = {"color": colour, "width": 2.5, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": pen}


def note(x: float, y: float, text: str, *, colour: str | None = None, **more: Any) -> Mark:
    return {"x": x, "y": y, "text": text, "showarrow": False, "font": {"size": 16, "color": colour}} | more


def log_axis(ticks: Iterable[float]) -> Mark:
    ticks = list(ticks)
    return {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:,g}" for tick in ticks], "tickangle": 0}


def plot(marks: Iterable[Mark], table: Any, *, x: str, y: str, **layout: Any) -> Chart:
    """`table` is a frame, or the columns of one."""
    return enlarged(Chart(new_figure(marks, x=x, y=y, **layout), lambda: pd.DataFrame(table)))


def roc_plot(marks: Iterable[Mark], table: Any, **layout: Any) -> Chart:
    return enlarged(Chart(roc_figure(marks, **layout), lambda: pd.DataFrame(table)))


def enlarged(chart: Chart) -> Chart:
    """A new chart, from here or from the analyst's pages, at the size and in the type of a lesson."""
    layout: go.Layout = chart.figure.layout
    layout.height, layout.legend.font.size, layout.showlegend, layout.dragmode = HEIGHT, 15, True, False
    for axis in (layout.xaxis, layout.yaxis):
        axis.title.font.size, axis.tickfont.size = 16, 15
    return chart
