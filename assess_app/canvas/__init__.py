"""Where Plotly figures are drawn.

`st.plotly_chart` builds a changed chart afresh, which blanks it and slows every move of a slider.
This one updates the chart in place.
"""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from assess_app import internals

NAME = "plotly_canvas"
_SCRIPT = files(__name__).joinpath("canvas.js").read_text("utf-8")
_PAGE_SCRIPT = files(__name__).joinpath("page.js").read_text("utf-8")


def install_page_helpers() -> None:
    """Keep sliders still under a swipe, tabs still under a click, and the focus on the page."""
    with st.container(key="unseen_helpers"):
        st.components.v2.component("page_helpers", js=_PAGE_SCRIPT)(key="page_helpers")


def draw(figure: go.Figure, key: str, on_click: Callable[[Any], object] | None = None) -> None:
    """`on_click` is given the `customdata` of the point that was clicked."""

    def clicked() -> None:
        if on_click and (point := st.session_state[key].get("click")) is not None:
            on_click(point)

    library = internals.served_folder("plotly", str(files("plotly") / "package_data"))
    data = {
        "figure": figure.to_json(validate=False),
        "name": key,
        "library": f"{library}/plotly.min.js",
        "clickable": on_click is not None,
    }
    st.components.v2.component(NAME, js=_SCRIPT, isolate_styles=False)(
        key=key, data=data, height=figure.layout.height, on_click_change=clicked
    )
