"""What charts are drawn with. Traces are plain dictionaries, which Plotly then checks only once."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from assess_core.charts.style import GREY, NO_HOVER, Chart, LineStyle, new_chart, translucent

Mark = dict[str, Any]
BLANK = {"showticklabels": False, "showgrid": False}
PERCENT = {"tickformat": ".0%"}
FINE_PERCENT = {"tickformat": "~%"}
"""With decimals where the ticks need them."""
FROM_ZERO = {"rangemode": "tozero"}
_FULL_HEIGHT = {"yref": "paper", "y0": 0, "y1": 1}


def line(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", *, width: float = 3.5, **more: Any) -> Mark:
    """One line, or one for each row where `y` has two dimensions."""
    if np.ndim(y) == 2:
        return strands(np.broadcast_to(x, np.shape(y)), np.asarray(y), colour, name, width=width, **more)
    drawn = LineStyle(colour, more.pop("dash", "solid")).line(width) | {"shape": more.pop("shape", "linear")}
    return _trace(x, y, name, mode=more.pop("mode", "lines"), line=drawn, **more)


def strands(xs: Iterable[Any], ys: Iterable[Any], colour: str, name: str = "", **more: Any) -> Mark:
    """Many lines as one trace."""
    x, y = (
        np.concatenate([[], *(np.append(each, np.nan) for each in lines)], dtype=np.float32)
        for lines in (xs, ys)
    )
    return line(x, y, colour, name, **{"width": 1, **NO_HOVER} | more)


def curve(x: ArrayLike, y: ArrayLike, style: LineStyle, name: str = "", **more: Any) -> Mark:
    """A line of the analyst's pages. Grey ones are references, and are drawn thinner."""
    usual: Mark = {
        "width": 1.5 if style.colour == GREY else 2.5,
        "mode": "lines+markers" if "marker" in more else "lines",
    }
    if "hover" not in more:
        usual |= {"hover": "%{fullData.name}: %{y:.3~g} at %{x:.3~g}"} if name else NO_HOVER
    return line(x, y, style.colour, name, dash=style.dash, **usual | more)


def band(x: ArrayLike, lower: ArrayLike, upper: ArrayLike, colour: str, opacity: float = 0.15) -> Mark:
    """The shaded area between two curves."""
    outline = np.append(x, np.flip(np.asarray(x))), np.append(upper, np.flip(np.asarray(lower)))
    return _trace(
        *outline, "", mode="none", fill="toself", fillcolor=translucent(colour, opacity), **NO_HOVER
    )


def patch(x: ArrayLike, y: ArrayLike, colour: str, opacity: float, name: str = "") -> Mark:
    return line(x, y, colour, name, width=0, fill="toself", fillcolor=translucent(colour, opacity))


def area(
    x: ArrayLike, y: ArrayLike, colour: str, name: str = "", *, opacity: float = 0.25, **more: Any
) -> Mark:
    return line(x, y, colour, name, fill="tozeroy", fillcolor=translucent(colour, opacity), **more)


def dots(x: ArrayLike, y: ArrayLike, colour: Any, name: str = "", *, size: float = 12, **more: Any) -> Mark:
    marker = {"color": colour, "size": size, "symbol": more.pop("symbol", "circle")}
    if marker["symbol"].endswith("open"):
        marker["line"] = {"width": 3}
    if "text" in more:
        more = {"textposition": "top center", "textfont": {"size": 17}, "cliponaxis": False} | more
    return _trace(x, y, name, mode="markers+text" if "text" in more else "markers", marker=marker, **more)


def key(name: str, colour: str, symbol: str, size: float = 12) -> Mark:
    """An entry of the legend alone."""
    return dots([np.nan], [np.nan], colour, name, symbol=symbol, size=size)


def intervals(
    value: ArrayLike,
    lower: ArrayLike,
    upper: ArrayLike,
    y: ArrayLike,
    colour: str,
    name: str = "",
    **more: Any,
) -> Mark:
    """Dots with a bar across each."""
    return dots(value, y, colour, name, error_x=error_bars(value, lower, upper, colour, thickness=3), **more)


def error_bars(value: ArrayLike, lower: ArrayLike, upper: ArrayLike, colour: str, **more: Any) -> Mark:
    """For a trace's `error_x` or `error_y`."""
    arms = {"array": np.subtract(upper, value), "arrayminus": np.subtract(value, lower)}
    return {**arms, "color": colour, "width": 0} | more


def bars(x: ArrayLike, y: ArrayLike, colour: Any, name: str = "", **more: Any) -> Mark:
    if "text" in more:
        look = {"textposition": "outside", "textfont_size": 16, "cliponaxis": False, "constraintext": "none"}
        more = look | more
    return _trace(x, y, name, type="bar", marker={"color": colour, "line": {"width": 0}}, **more)


def row_bars(values: ArrayLike, colour: Any, **more: Any) -> Mark:
    """A bar along each row of a `rows_chart`."""
    return bars(values, range(np.size(values)), colour, orientation="h", **more)


def thinned(rows: pd.DataFrame, most: int = 1500) -> pd.DataFrame:
    """Evenly spaced rows, few enough for a browser to draw quickly."""
    return rows.iloc[:: math.ceil(len(rows) / most)]


def _trace(x: ArrayLike, y: ArrayLike, name: str, hover: str = "", **more: Any) -> Mark:
    trace = {
        "type": "scatter",
        "x": np.asarray(x),
        "y": np.asarray(y),
        "name": name,
        "showlegend": bool(name),
    }
    return trace | ({"hovertemplate": f"{hover}<extra></extra>"} if hover else {}) | more


def upright(x: float, colour: str = GREY, *, dash: str = "dash", width: float = 2.5) -> Mark:
    """A layout shape: a rule from the bottom of the plot to the top."""
    return {"type": "line", "x0": x, "x1": x, **_FULL_HEIGHT, "line": LineStyle(colour, dash).line(width)}


def shade(start: float, end: float, opacity: float) -> Mark:
    """A layout shape: a grey stripe behind the plot."""
    fill = {"fillcolor": translucent(GREY, opacity), "line_width": 0, "layer": "below"}
    return {"type": "rect", "x0": start, "x1": end, **_FULL_HEIGHT, **fill}


def note(x: float, y: float, text: str, *, colour: str | None = None, **more: Any) -> Mark:
    return {"x": x, "y": y, "text": text, "showarrow": False, "font": {"size": 16, "color": colour}} | more


def log_axis(ticks: Iterable[float]) -> Mark:
    ticks = list(ticks)
    return {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:,g}" for tick in ticks], "tickangle": 0}


def shares(top: float) -> Mark:
    """An axis in per cent, from zero."""
    return PERCENT | {"range": [0, top]}


def rows_axis(labels: Iterable[str], headroom: float = 0.55) -> Mark:
    """A labelled row for each item, the first on top."""
    labels = list(labels)
    span = [len(labels) - 0.5, -headroom]
    return {"tickvals": list(range(len(labels))), "ticktext": labels, "range": span, "showgrid": False}


def rows_chart(
    marks: Iterable[Mark], table: Any, labels: Iterable[str], x: str, height: int, **layout: Any
) -> Chart:
    """A chart with a labelled row for each item."""
    return new_chart(marks, table, x, "", height, yaxis=rows_axis(labels), **layout)
