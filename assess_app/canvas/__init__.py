"""Where Plotly figures are drawn.

`st.plotly_chart` builds a changed chart afresh, which blanks it and slows every move of a slider.
This one updates the chart in place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import pandas as pd
import streamlit as st

from assess_app import internals
from assess_core.charts.style import Chart
from assess_core.memory import remembered

NAME = "plotly_canvas"
_SCRIPT = files(__name__).joinpath("canvas.js").read_text("utf-8")
_PAGE_SCRIPT = files(__name__).joinpath("page.js").read_text("utf-8")


@dataclass(frozen=True)
class Drawing:
    """A chart as it is sent. Making one costs more than the rest of a page, so it is worth remembering."""

    figure: str
    height: int
    table: Callable[[], pd.DataFrame]


@remembered(1)
def drawing_of(chart: Chart) -> Drawing:
    return Drawing(chart.figure.to_json(validate=False), chart.figure.layout.height, chart.table)


def install_page_helpers() -> None:
    """Keep sliders still under a swipe, tabs still under a click, and the focus on the page."""
    with st.container(key="unseen_helpers"):
        st.components.v2.component("page_helpers", js=_PAGE_SCRIPT)(key="page_helpers")


def draw(drawing: Drawing, key: str, on_click: Callable[[Any], object] | None = None) -> None:
    """`on_click` is given the `customdata` of the point that was clicked."""

    def clicked() -> None:
        if on_click and (point := st.session_state[key].get("click")) is not None:
            on_click(point)

    library = internals.served_folder("plotly", str(files("plotly") / "package_data"))
    data = {
        "figure": drawing.figure,
        "name": key,
        "library": f"{library}/plotly.min.js",
        "clickable": on_click is not None,
    }
    st.components.v2.component(NAME, js=_SCRIPT, isolate_styles=False)(
        key=key, data=data, height=drawing.height, on_click_change=clicked
    )
