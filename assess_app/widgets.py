"""The pieces that pages are built from. Arguments called `text` are plain text, and are shown as typed."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
import streamlit as st

from assess_app import binding, canvas
from assess_app.text import literal
from assess_core.charts.style import Chart
from assess_core.errors import InputError
from assess_core.reading.export import csv_bytes

logger = logging.getLogger(__name__)
PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 300
UNEXPECTED = (
    "Something went wrong on this page. Your data and results are kept; try again or change a setting."
)


def answer(text: str, section: str = "") -> None:
    """The sentence that a page, or a section of one, opens with."""
    st.container(key=f"answer{section and '_'}{section}").markdown(literal(text))


def bullets(texts: Sequence[str]) -> str:
    """Markdown for a list. A single item needs no bullet."""
    return "\n".join(f"- {literal(text)}" for text in texts) if len(texts) > 1 else literal("".join(texts))


def alert(severity: str, *texts: str, icon: str = "", **more: Any) -> None:
    """`severity` is error, warning or info."""
    if texts:
        getattr(st, severity)(bullets(texts), icon=f":material/{icon or severity}:", **more)


def link(page: str, label: str) -> None:
    st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:")


def next_step(page: str) -> None:
    """The page's one primary button."""
    if st.button(f"Next: {page.capitalize()}", type="primary", icon=":material/arrow_forward:"):
        st.switch_page(f"pages/{page}.py")


@contextmanager
def errors_shown(severity: str = "error", **more: Any) -> Iterator[None]:
    """Around a page, and around any part of one that can fail alone."""
    try:
        yield
    except InputError as error:
        alert(severity, str(error), **more)
    except Exception:
        logger.exception("A page failed")
        alert("error", UNEXPECTED)


def chart(
    shown: Chart | canvas.Drawing,
    name: str,
    *,
    controls: Callable[[], object] | None = None,
    on_click: Callable[[Any], object] | None = None,
) -> None:
    """Draw a chart, with any controls and a download of its table below it.

    `name` is unique on the page, and names the file. A chart with a new name is rebuilt.
    """
    drawing = canvas.drawing_of(shown) if isinstance(shown, Chart) else shown
    with st.container(gap=None):
        canvas.draw(drawing, name, on_click and (lambda point: binding.act(on_click, point)))
        with st.container(horizontal=True, vertical_alignment="center"):
            if controls:
                controls()
            download_table(drawing.table, name)


def download(label: str, make: Callable[[], bytes | str], name: str, **more: Any) -> None:
    """The file is made only when the button is pressed."""
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:", **more)


def download_table(table: Callable[[], pd.DataFrame], name: str, key: str = "") -> None:
    file = f"{name}.csv"
    download("Table (CSV)", lambda: csv_bytes(table()), file, key=file + key, type="tertiary")


def rows(table: pd.DataFrame) -> None:
    """The first rows of a table, numbered from 1."""
    shown = table.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    mixed = {name: "str" for name, kind in shown.dtypes.items() if pd.api.types.is_object_dtype(kind)}
    st.dataframe(shown.astype(mixed).set_axis(shown.index + 1), placeholder="", alt="Rows of the table")


def lazy_tabs(sections: Mapping[str, Callable[[], object]], key: str) -> None:
    """A tab for each section, of which only the open one is computed. One that does not apply says why."""
    for tab, show in zip(st.tabs(list(sections), key=key, on_change="rerun"), sections.values(), strict=True):
        if tab.open:
            with tab, errors_shown("info"):
                show()


def heading(title: str) -> Any:
    """The page's title, in a row that has room for controls."""
    row = st.container(horizontal=True, vertical_alignment="center")
    row.title(title, width="stretch")
    return row
