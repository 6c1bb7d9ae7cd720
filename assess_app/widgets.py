"""The pieces that pages are built from. Arguments called `text` are plain text, and are shown as typed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from assess_app import canvas, running, session
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.examples import EXAMPLES
from assess_core.figures.style import Chart
from assess_core.parameters import Parameter, Value
from assess_core.tables import limits
from assess_core.tables.export import csv_bytes

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

    from assess_core.assessment import Assessment


def kept(name: str, default: Any, options: Collection[Any] | None = None) -> str:
    """The key for a widget whose value outlasts page changes and refreshes, until the next table.

    Give the widget no default of its own. A value that is no longer among `options` gives way to `default`.
    """
    workspace = session.current()
    key = f"{name}.{workspace.edition}"
    value = st.session_state.get(key, workspace.choices.get(name, default))
    if options is not None:
        value = (
            [item for item in value if item in options]
            if isinstance(value, list)
            else value
            if value in options
            else default
        )
    workspace.choices[name] = st.session_state[key] = value
    return key


def set_kept(name: str, value: Any) -> None:
    """Move a kept widget, from a callback or before the widget is drawn."""
    workspace = session.current()
    workspace.choices[name] = st.session_state[f"{name}.{workspace.edition}"] = value


def answer(text: str) -> None:
    """The sentence that a page opens with."""
    st.container(key="answer").markdown(literal(text))


def bullets(texts: Sequence[str]) -> str:
    """Markdown for a list. A single item needs no bullet."""
    return "\n".join("- " * (len(texts) > 1) + literal(text) for text in texts)


def chart(
    shown: Chart,
    name: str,
    *,
    file: str | None = None,
    footer: DeltaGenerator | None = None,
    on_click: Callable[[Any], None] | None = None,
) -> None:
    """Draw a chart, with a download of its table: below it, or in `footer` beside other controls.

    `name` is unique on the page, and names the file unless `file` does. A chart with a new name is rebuilt.
    """
    with st.container(gap=None):
        canvas.draw(shown.figure, name, on_click)
        with footer or st.container():
            download(shown.table, file or name)


def download(table: Callable[[], pd.DataFrame], name: str) -> None:
    st.download_button(
        "Table (CSV)",
        lambda: csv_bytes(table()),
        f"{name}.csv",
        "text/csv",
        key=f"{name}.csv",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def lazy_tabs(sections: Mapping[str, Callable[[], None]], key: str) -> None:
    """A tab for each section, of which only the open one is computed."""
    for tab, show in zip(st.tabs(list(sections), key=key, on_change="rerun"), sections.values(), strict=True):
        if tab.open:
            with tab:
                show()


def new_upload(label: str, name: str) -> "UploadedFile | None":
    """A file that has just been uploaded, handed over once. Rerun after using it, to empty the uploader."""
    count = st.session_state.get("uploads", 0)
    limit = limits.max_upload_mb()
    file = st.file_uploader(label, key=f"{name}.{count}", max_upload_size=limit, label_visibility="collapsed")
    if file is not None:
        st.session_state["uploads"] = count + 1
        session.release(file)
    return file


def parameter_input(parameter: Parameter, name: str, value: Value, *, disabled: bool = False) -> Value:
    """The widget that suits a typed parameter, starting at `value`."""
    common: dict[str, Any] = {"key": kept(name, value), "help": parameter.help, "disabled": disabled}
    if isinstance(parameter.default, bool):
        return st.checkbox(parameter.label, **common)
    if isinstance(parameter.default, str):
        return str(
            st.selectbox(
                parameter.label,
                parameter.choices,
                format_func=lambda choice: choice.replace("_", " "),
                **common,
            )
        )
    if isinstance(parameter.default, int):
        return int(st.number_input(parameter.label, int(parameter.low), int(parameter.high), **common))
    step = 0.05 if parameter.default >= 0.1 and parameter.high <= 1 else parameter.default / 2
    return float(
        st.number_input(
            parameter.label, float(parameter.low), float(parameter.high), step=step, format="%g", **common
        )
    )


def require_data(workspace: Workspace) -> Dataset:
    """The dataset; without one the page ends here, with the buttons that provide it."""
    if workspace.data is None:
        _offer_data(workspace)
        st.stop()
    return workspace.data


def _offer_data(workspace: Workspace) -> None:
    st.info(
        "There is no data yet. Load a table and choose its outcome, or start from an example.",
        icon=":material/table:",
    )
    with st.container(horizontal=True):
        if st.button("Load a table", type="primary", icon=":material/upload_file:"):
            st.switch_page("pages/data.py")
        if st.button("Run the credit example", icon=":material/play_arrow:"):
            running.load_example(workspace, EXAMPLES["credit"])
            running.start_assessment(workspace, leads_to=None)


def require_result(workspace: Workspace) -> "Assessment":
    """The result, marked if it is stale; without one the page ends here, with the buttons that provide it."""
    if workspace.result is None:
        require_data(workspace)
        if workspace.job:
            st.info(
                "The models are being fitted. The results will appear here.", icon=":material/hourglass_top:"
            )
        else:
            st.info("Nothing has been run yet.", icon=":material/play_circle:")
            with st.container(horizontal=True):
                _run_buttons(workspace, "Run the plan")
        st.stop()
    if workspace.is_stale:
        with st.container(horizontal=True, vertical_alignment="center"):
            earlier = workspace.result_source
            cause = "the data or the plan has changed since"
            if earlier and workspace.source and earlier.name != workspace.source.name:
                cause = f"they are for {earlier.name}"
            st.warning(literal(f"These results are stale: {cause}."), icon=":material/history:")
            _run_buttons(workspace, "Run again")
    return workspace.result


def _run_buttons(workspace: Workspace, label: str) -> None:
    unable = workspace.data is None or workspace.job is not None
    run = st.button(label, type="primary", icon=":material/play_arrow:", disabled=unable)
    if st.button("See the plan"):
        st.switch_page("pages/plan.py")
    if run:
        try:
            running.start_assessment(workspace, leads_to=None)
        except InputError as error:
            st.error(literal(error), icon=":material/error:")
