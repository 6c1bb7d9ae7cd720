"""Ways in: a file, a saved study or an example; and a file that cannot be used yet."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from assess_app import running, session, widgets
from assess_app.data import changes, reading
from assess_app.data.changes import Upload
from assess_app.data.common import show_rows
from assess_app.text import literal
from assess_app.workspace import Source, Workspace
from assess_core.errors import InputError
from assess_core.examples import EXAMPLES, Example
from assess_core.tables import ReadOptions

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

FORMATS = (
    "CSV or other text, Excel, ODS, Parquet, SPSS, Stata, SAS or ARFF, also zipped; or a saved .assess study."
)
_TASKS = {
    "credit": "Two classes",
    "heart": "Small sample",
    "direct_mail": "Many columns",
    "markers": "Existing scores",
    "auto": "Numeric outcome",
    "penguins": "Three classes",
}


def welcome(workspace: Workspace) -> None:
    st.subheader("Start with your own table")
    _table_uploader(workspace)
    st.caption(f"One row for each case, and a column with the outcome. {FORMATS}", help=reading.limits_text())
    if changes.waiting(workspace):
        settle_waiting(workspace)
    st.subheader("Or see a finished example")
    examples = list(EXAMPLES.values())
    for first in range(0, len(examples), 3):
        for column, example in zip(st.columns(3, border=True), examples[first : first + 3], strict=False):
            with column:
                _card(workspace, example)


def another_table(workspace: Workspace) -> None:
    # A new key closes the panel once something has been loaded.
    key = f"data.another.{workspace.edition}.{st.session_state.get('uploads', 0)}"
    with st.popover("Load another table", icon=":material/upload_file:", key=key):
        _table_uploader(workspace)
        st.caption(f"{FORMATS} Earlier results stay until the next run.")
        st.markdown("**Or run an example**")
        with st.container(horizontal=True):
            for example in EXAMPLES.values():
                if st.button(example.title, key=f"example.{example.key}"):
                    _run(workspace, example)


def provenance(workspace: Workspace, source: Source) -> None:
    """An example's question and credit, and where the results are."""
    if example := source.example:
        credit = f"[{example.credit}]({example.source})" if example.source else example.credit
        st.caption(f"{example.description} {credit}; {example.licence}.")
    if workspace.job and workspace.job.started_on == "data":
        st.info(
            "The models are being fitted. The results will open by themselves.",
            icon=":material/hourglass_top:",
        )
    elif workspace.result and not workspace.is_stale:
        st.page_link(
            "pages/compare.py", label="See the results for this table", icon=":material/leaderboard:"
        )


def uploader(workspace: Workspace, label: str, name: str, use: Callable[["UploadedFile"], None]) -> None:
    """Hands a file to `use` once, and is then empty again."""
    if (file := widgets.new_upload(label, f"data.{name}")) is None:
        return
    try:
        with st.spinner("Reading the file…"):
            session.keeper().check_room(workspace)
            use(file)
    except InputError as error:
        st.session_state["data.refusal.upload"] = f"{file.name} cannot be opened. {error}"
    st.rerun()


def settle_waiting(workspace: Workspace) -> None:
    """Say why the waiting file is not in use, and offer what could mend it."""
    upload = changes.waiting(workspace)
    assert upload is not None
    with st.container(border=True, key="waiting"):
        stage = "cannot be read" if upload.source is None else "cannot be used yet"
        st.error(literal(upload.problem), icon=":material/error:", title=literal(f"{upload.name} {stage}"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if upload.source is not None and upload.is_test:
                st.button("Try again", on_click=changes.take, args=(workspace, upload))
            elif upload.source is not None and upload.outcome is not None:
                _choose_another_outcome(workspace, upload, list(upload.source.frame.columns))
            st.button(
                "Discard this file", icon=":material/close:", on_click=changes.discard, args=(workspace,)
            )
        if workspace.source is not None:
            st.caption(literal(f"Your work on {workspace.source.name} is kept, and still in use."))
        if upload.source is not None:
            show_rows(upload.source.frame, most=5)
        with st.expander(
            "Read it another way",
            expanded=upload.source is not None and not (upload.outcome or upload.is_test),
        ):
            reading.overrides(
                upload,
                "waiting",
                lambda options: changes.take(
                    workspace, Upload(upload.name, upload.content, options, upload.is_test)
                ),
            )


def _choose_another_outcome(workspace: Workspace, upload: Upload, columns: list[str]) -> None:
    key = "data.waiting.outcome"
    st.session_state[key] = upload.outcome
    st.selectbox(
        "Outcome in this file",
        columns,
        key=key,
        width=320,
        on_change=lambda: changes.take(workspace, replace(upload, outcome=st.session_state[key])),
    )


def _table_uploader(workspace: Workspace) -> None:
    def use(file: "UploadedFile") -> None:
        if file.name.lower().endswith(".assess"):
            from assess_app.deliver.reopen import open_study

            open_study(workspace, file)
            st.switch_page("pages/compare.py")
        else:
            changes.take(workspace, Upload(file.name, file.getvalue(), ReadOptions()))

    uploader(workspace, "A table or a saved study", "table", use)


def _card(workspace: Workspace, example: Example) -> None:
    st.markdown(f"**{example.title}** &nbsp; :gray[:small[{_TASKS.get(example.key, '')}]]")
    st.caption(example.description)
    with st.container(horizontal=True, vertical_alignment="center"):
        run = st.button(
            "See the results",
            key=f"example.{example.key}",
            icon=":material/play_arrow:",
            type="primary" if example.key == "credit" else "secondary",
        )
        st.button(
            "Look at the data",
            key=f"look.{example.key}",
            type="tertiary",
            on_click=running.load_example,
            args=(workspace, example),
        )
    if run:
        _run(workspace, example)


def _run(workspace: Workspace, example: Example) -> None:
    running.load_example(workspace, example)
    running.start_assessment(workspace)
