"""Where Plotly figures are drawn.

`st.plotly_chart` builds a changed chart afresh, which blanks it and slows every move of a slider.
This one updates the chart in place.
"""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.components.v1 import declare_component

NAME = "plotly_canvas"
_SCRIPT = files(__name__).joinpath("canvas.js").read_text("utf-8")


def draw(figure: go.Figure, key: str, on_click: Callable[[Any], None] | None = None) -> None:
    """`on_click` is given the `customdata` of the point that was clicked."""

    def clicked() -> None:
        if on_click and (point := st.session_state[key].get("click")) is not None:
            on_click(point)

    # Never mounted: declaring a folder makes our own server serve it, and this one holds plotly.js.
    library = declare_component("plotly", path=str(files("plotly") / "package_data"))
    data = {
        "figure": figure.to_json(validate=False),
        "name": key,
        "library": f"component/{library.name}/plotly.min.js",
        "clickable": on_click is not None,
    }
    st.components.v2.component(NAME, js=_SCRIPT, isolate_styles=False)(
        key=key, data=data, height=figure.layout.height, on_click_change=clicked
    )
