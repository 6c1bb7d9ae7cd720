"""The pieces that pages are built from. Arguments called `text` are plain text, and are shown as typed."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from assess_app import binding, canvas, running
from assess_app.data.changes import load_example
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.charts.style import Chart
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.examples import EXAMPLES
from assess_core.reading.export import csv_bytes
from assess_core.wording import listed

if TYPE_CHECKING:
    from assess_core.study.study import Study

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
    shown: Chart,
    name: str,
    *,
    controls: Callable[[], object] | None = None,
    on_click: Callable[[Any], object] | None = None,
) -> None:
    """Draw a chart, with any controls and a download of its table below it.

    `name` is unique on the page, and names the file. A chart with a new name is rebuilt.
    """
    with st.container(gap=None):
        canvas.draw(shown.figure, name, on_click and (lambda point: binding.act(on_click, point)))
        with st.container(horizontal=True, vertical_alignment="center"):
            if controls:
                controls()
            download_table(shown.table, name)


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


def require_data(workspace: Workspace) -> Dataset:
    """The dataset; without one the page ends here, with the buttons that provide it."""
    if not workspace.steps:
        alert("info", "There is no data yet. Load a table and choose its outcome, or start from an example.")
        with st.container(horizontal=True):
            if st.button("Load a table", type="primary", icon=":material/upload_file:"):
                st.switch_page("pages/data.py")
            if st.button("Run the credit example", icon=":material/play_arrow:"):
                load_example(workspace, EXAMPLES["credit"])
                running.start_assessment(workspace, leads_to=None)
        st.stop()
    return workspace.choices.data


def require_study(workspace: Workspace) -> "Study":
    """The study, marked if it is stale; without one the page ends here, with the buttons that provide it."""
    require_data(workspace)
    # Always one container, so that what follows keeps its place.
    with st.container(horizontal=True, vertical_alignment="center", key="unless_empty"):
        if workspace.run is None and workspace.job:
            alert("info", "The models are being fitted. The results will appear here.", icon="hourglass_top")
        elif workspace.run is None:
            alert("info", "Nothing has been run yet.", icon="play_circle")
            _offer_run(workspace, "Run the plan")
        elif workspace.is_stale:
            ran, now = workspace.run.choices, workspace.choices
            cause = "the data or the plan has changed since"
            if ran.question[:2] != now.question[:2]:
                cause = f"they are for '{ran.roles.outcome}' in {ran.file.name}"
            alert("warning", f"These results are stale: {cause}.", icon="history")
            _offer_run(workspace, "Run again")
        elif (unfinished := listed(workspace.run.unfinished)) and workspace.job:
            alert(
                "info",
                f"Provisional: still fitting {unfinished}. The answer may change.",
                icon="hourglass_top",
            )
        elif unfinished:
            alert(
                "warning",
                f"The run was stopped, so these results leave out {unfinished}.",
                icon="stop_circle",
            )
            _offer_run(workspace, "Finish the run")
    if workspace.run is None:
        st.stop()
    return workspace.study


def _offer_run(workspace: Workspace, label: str) -> None:
    run = st.button(label, type="primary", icon=":material/play_arrow:", disabled=workspace.job is not None)
    if st.button("See the plan"):
        st.switch_page("pages/plan.py")
    if run and not binding.refusals():
        with errors_shown():
            running.start_assessment(workspace, leads_to=None)
